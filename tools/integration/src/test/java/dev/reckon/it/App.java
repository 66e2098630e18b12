package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Cluster;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.Ref;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.Overview;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.ResourceView;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.cache.Lister;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.MapPropertySource;

/** One running application. */
final class App implements AutoCloseable {
    @EnableAutoConfiguration
    static class Defaults {}

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final String namespace;
    final SimpleMeterRegistry meters = new SimpleMeterRegistry();

    /** Each bean is an instance or a class. */
    App(String namespace, Map<String, Object> properties, Object... beans) {
        this.namespace = namespace;
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", properties));
        context.getBeanFactory().registerSingleton("meters", meters);
        for (Object bean : beans) {
            if (bean instanceof Class<?> type) {
                context.register(type);
            } else {
                context.getBeanFactory().registerSingleton(bean.getClass().getName(), bean);
            }
        }
        context.register(Defaults.class);
        context.refresh();
        AvailabilityChangeEvent.publish(context, LivenessState.CORRECT);
        AvailabilityChangeEvent.publish(context, ReadinessState.ACCEPTING_TRAFFIC);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    <T extends KubernetesObject> Lister<T> lister(Class<T> type) {
        return context.<Lister<T>>getBeanProvider(ResolvableType.forClassWithGenerics(Lister.class, type))
                .getObject();
    }

    Cluster cluster() {
        return bean(Cluster.class);
    }

    ReconcilerRegistry registry() {
        return bean(ReconcilerRegistry.class);
    }

    Overview overview() {
        return bean(LedgerView.class).overview();
    }

    boolean isReady() {
        return bean(ApplicationAvailability.class).getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC;
    }

    boolean isLive() {
        return bean(ApplicationAvailability.class).getLivenessState() == LivenessState.CORRECT;
    }

    /** Waits for a resource's entry, in the first reconciler, to meet a condition. */
    ResourceDetail awaitEntry(String name, Predicate<ResourceView> condition) {
        String reconciler = registry().names().iterator().next();
        AtomicReference<ResourceDetail> seen = new AtomicReference<>();
        OnACluster.eventually(() -> {
            seen.set(bean(LedgerView.class)
                    .resource(reconciler, new Ref(namespace, name))
                    .orElse(null));
            assertThat(seen.get()).isNotNull().matches(detail -> condition.test(detail.resource()));
        });
        return seen.get();
    }

    ResourceDetail entry(String name) {
        return awaitEntry(name, view -> view.reconciles() > 0 && !view.running());
    }

    boolean isBusy() {
        return context.isActive() && overview().reconcilers().stream().anyMatch(each -> each.busyWorkers() > 0);
    }

    boolean hasAPassUnderWay(String name) {
        return context.isActive()
                && registry().names().stream()
                        .flatMap(reconciler ->
                                bean(LedgerView.class).resource(reconciler, new Ref(namespace, name)).stream())
                        .anyMatch(detail -> detail.resource().running());
    }

    /** Asks for one more pass, and waits for its end. */
    void nudge(String name) {
        long before = entry(name).resource().reconciles();
        OnACluster.eventually(() -> assertThat(
                        registry().enqueue(registry().names().iterator().next(), new Ref(namespace, name), "a nudge"))
                .isTrue());
        awaitEntry(name, view -> view.reconciles() > before && !view.running());
    }

    double count(String meter, String... tags) {
        return meters.find(meter).tags(tags).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }

    @Override
    public void close() {
        context.close();
    }
}
