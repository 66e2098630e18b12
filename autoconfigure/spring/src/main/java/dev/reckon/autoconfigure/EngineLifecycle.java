package dev.reckon.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.reckon.Reconciler;
import dev.reckon.internal.crds.CrdInstaller;
import dev.reckon.internal.plan.DryRunGuard;
import dev.reckon.internal.plan.PlanEngine;
import dev.reckon.internal.remote.RemoteClusters;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.runtime.Extension;
import dev.reckon.internal.runtime.SpareBindings;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.webhook.ConversionCheck;
import dev.reckon.internal.webhook.WebhookListener;
import dev.reckon.internal.webhook.WebhookSettings;
import dev.reckon.internal.webhook.Webhooks;
import io.kubernetes.client.openapi.ApiClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.MeterObservationHandler;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.ConfigurableEnvironment;

/** Starts the engine once every bean exists, and stops it before any is destroyed. */
final class EngineLifecycle implements SmartLifecycle, InitializingBean, DisposableBean {
    private final Assembly assembly;
    private final Engine engine;
    private final ListableBeanFactory beans;
    private final ConfigurableEnvironment environment;

    EngineLifecycle(Assembly assembly, ListableBeanFactory beans, ConfigurableEnvironment environment) {
        this.environment = environment;
        this.assembly = assembly;
        this.engine = assembly.engine();
        this.beans = beans;
    }

    @Override
    public void afterPropertiesSet() {
        if (assembly.plan() == null) {
            engine.warmUp();
        }
    }

    @Override
    public void destroy() {
        engine.coolDown();
    }

    @Override
    public void start() {
        Map<OperatorSpec, String> names = OperatorBeans.in(beans);
        Function<OperatorSpec, Reconciler<?>> reconcilers =
                spec -> beans.getBean(requireNonNull(names.get(spec)), Reconciler.class);
        PlanEngine plan = assembly.plan();
        if (plan != null) {
            // Some may have been registered ready-made, or created before any post-processor.
            beans.getBeansOfType(ApiClient.class).values().forEach(DryRunGuard::on);
            PlanCommand.run(plan, reconcilers, otherClusters(), beans.getBean(ReckonProperties.class), environment);
            return;
        }
        ObservationRegistry observations =
                beans.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP);
        if (!onlyMeters()) {
            engine.metrics().observeRequests(observations);
        }
        engine.start(
                reconcilers,
                this::extensions,
                beans.getBeanProvider(MeterRegistry.class).getIfUnique(),
                observations);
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

    /** Returns whether observations only become meters. Requests have theirs already, at a lower cost. */
    private boolean onlyMeters() {
        Collection<?> handlers = beans.getBeansOfType(ObservationHandler.class).values();
        return !handlers.isEmpty() && handlers.stream().allMatch(MeterObservationHandler.class::isInstance);
    }

    private List<Extension> otherClusters() {
        return engine.settings().usesOtherClusters() ? List.of(RemoteClusters.of(engine)) : List.of();
    }

    private List<Extension> extensions() {
        ReckonProperties properties = beans.getBean(ReckonProperties.class);
        WebhookSettings served = assembly.webhooks();
        Webhooks webhooks = served == null ? null : webhooks(served, properties);
        List<Extension> all = new ArrayList<>(otherClusters());
        Optional.ofNullable(webhooks).ifPresent(all::add);
        ReckonProperties.Crds crds = properties.crds();
        if (crds.install()) {
            String namespace = ReckonAutoConfiguration.locator(properties).namespace();
            all.add(new CrdInstaller(
                    engine, new CrdInstaller.Options(crds.takeOver(), crds.annotations(), namespace), webhooks));
        }
        all.add(new ConversionCheck(engine, served == null ? List.of() : served.hooks()));
        if (!properties.roleBinding().isEmpty()) {
            all.add(new SpareBindings(engine, properties.roleBinding()));
        }
        return all;
    }

    private Webhooks webhooks(WebhookSettings served, ReckonProperties properties) {
        return new Webhooks(
                served,
                engine,
                hook -> beans.getBean(requireNonNull(WebhookBeans.in(beans).get(hook))),
                () -> WebhookBeans.fromBundle(beans, properties.webhooks().sslBundle()),
                beans.getBeanProvider(WebhookListener.class).stream().toList());
    }
}
