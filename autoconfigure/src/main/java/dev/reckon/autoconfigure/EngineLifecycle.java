package dev.reckon.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.reckon.Reconciler;
import dev.reckon.internal.plan.DryRunGuard;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.openapi.ApiClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.Map;
import java.util.function.Function;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.ConfigurableEnvironment;

/** Starts the engine once every bean exists, and stops it before any is destroyed. */
final class EngineLifecycle implements SmartLifecycle {
    private final Engine engine;
    private final ListableBeanFactory beans;
    private final ConfigurableEnvironment environment;

    EngineLifecycle(Engine engine, ListableBeanFactory beans, ConfigurableEnvironment environment) {
        this.environment = environment;
        this.engine = engine;
        this.beans = beans;
    }

    @Override
    public void start() {
        Map<OperatorSpec, String> names = OperatorBeans.in(beans);
        Function<OperatorSpec, Reconciler<?>> reconcilers =
                spec -> beans.getBean(requireNonNull(names.get(spec)), Reconciler.class);
        if (PlanSwitch.isOn(environment)) {
            // Some may have been registered ready-made, or created before any post-processor.
            beans.getBeansOfType(ApiClient.class).values().forEach(DryRunGuard::on);
            PlanCommand.run(engine, reconcilers, beans.getBean(ReckonProperties.class), environment);
            return;
        }
        engine.start(
                reconcilers,
                hook -> beans.getBean(requireNonNull(WebhookBeans.in(beans).get(hook))),
                () -> WebhookBeans.fromBundle(
                        beans, beans.getBean(ReckonProperties.class).webhooks().sslBundle()),
                beans.getBeanProvider(MeterRegistry.class).getIfUnique(),
                beans.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP));
    }

    @Override
    public void stop() {
        engine.stop();
    }

    @Override
    public boolean isRunning() {
        return engine.isRunning();
    }

    /** Before the web server starts and after it has drained, so that every request can use the Cluster bean. */
    @Override
    public int getPhase() {
        return DEFAULT_PHASE - 4096;
    }

    /** Spring's test framework pauses cached contexts, and the engine cannot start twice. */
    @Override
    public boolean isPauseable() {
        return false;
    }
}
