package dev.reckon.testkit;

import dev.reckon.internal.codec.ManifestFile;
import dev.reckon.internal.runtime.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** Connects a Spring application to a test's control plane, and to no other cluster. */
final class Wiring {
    static final String NAMESPACES = "reckon.namespaces";
    private static final String GENERATED_CRDS = "classpath*:META-INF/reckon/crds*/*.yaml";
    private static final String API_CLIENT = "io.kubernetes.client.openapi.ApiClient";

    private Wiring() {}

    static void installCrds(Kube kube, List<String> locations) {
        var resolver = new PathMatchingResourcePatternResolver();
        for (String location : locations.isEmpty() ? List.of(GENERATED_CRDS) : locations) {
            try {
                Resource[] files = resolver.getResources(location);
                // Having none by default is fine: an operator of built-in kinds needs none.
                if (Stream.of(files).noneMatch(Resource::exists) && !locations.isEmpty()) {
                    throw new IOException("no file matches");
                }
                for (Resource file : files) {
                    ManifestFile.read(file.getDescription(), file)
                            .objects()
                            .forEach(crd -> kube.installCrds(crd.toString()));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(
                        "Cannot read CRDs from " + location + ": " + e.getMessage()
                                + ". Start the location with classpath: or file:.",
                        e);
            }
        }
    }

    /** Empty {@code namespaces} are all of them; null leaves the application's own setting. */
    static void connect(ConfigurableApplicationContext context, FaultProxy proxy, @Nullable String namespaces) {
        Map<String, Object> properties = new HashMap<>();
        properties.put("reckon.kubeconfig", proxy.kubeconfig().toString());
        properties.put("reckon.context", ControlPlane.CONTEXT);
        // Tests share a control plane, on which nothing is installed, and a test that runs in a Pod is no replica.
        properties.put("reckon.leader-election.ignore-holder", true);
        properties.put("spring.main.cloud-platform", "none");
        if (namespaces != null) {
            properties.put(NAMESPACES, namespaces);
        }
        Runnable putFirst = () ->
                context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("reckonTest", properties));
        putFirst.run();
        // Again, as later initializers and @DynamicPropertySource also put themselves first.
        context.addBeanFactoryPostProcessor(beans -> putFirst.run());
        context.getBeanFactory().addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
                    if (type.getName().equals(API_CLIENT)) {
                        redirect(bean, type, proxy);
                    }
                }
                return bean;
            }
        });
    }

    /** Gives an application only the rights that the build generates for it, unless a property says otherwise. */
    static void restrict(ConfigurableApplicationContext context, FaultProxy proxy) {
        context.getBeanFactory().addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof Engine engine
                        && context.getEnvironment().getProperty(OperatorAccount.PROPERTY, Boolean.class, true)) {
                    OperatorAccount.use(proxy, engine.settings(), context);
                }
                return bean;
            }
        });
    }

    static void awaitReadiness(ApplicationContext context, FaultProxy proxy, Duration timeout) {
        context.getBeanProvider(ApplicationAvailability.class)
                .ifAvailable(availability -> Await.until(
                        "the application to be ready",
                        timeout,
                        () -> availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC,
                        () ->
                                "A 404 means that a CRD is not installed: generate it, or name its file in crds. These requests failed:"
                                        + FaultProxy.describe(proxy.requests(request -> request.status() / 100 != 2))));
    }

    /** The engine backs off for an ApiClient of the user's own, which knows nothing of the properties above. */
    private static void redirect(Object client, Class<?> type, FaultProxy proxy) {
        try {
            type.getMethod("setBasePath", String.class)
                    .invoke(client, proxy.url().toString());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot point an ApiClient bean at the test's control plane", e);
        }
    }
}
