package dev.reckon.testkit;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.runtime.Engine;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.DeferredImportSelector;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/** One life of the operator under exploration: a Spring application behind a proxy of its own. */
final class Incarnation implements AutoCloseable {
    static final String ENGINE = "dev.reckon.autoconfigure.ReckonAutoConfiguration";
    // Spring Boot sets up logging for the whole JVM as it starts, which is not safe to do twice at once.
    private static final Object BOOT = new Object();

    final FaultProxy proxy;
    private volatile @Nullable ConfigurableApplicationContext context;

    Incarnation(ControlPlane plane, Consumer<Request> onCommit) {
        proxy = FaultProxy.start(plane);
        proxy.onCommit(onCommit);
    }

    /** @param fixed the properties that nothing may override */
    void start(Setting setting, Map<String, Object> fixed, List<String> properties, String namespaces) {
        SpringApplication application =
                new SpringApplication(Stream.concat(setting.sources.stream(), Stream.of(WithEngine.class))
                        .toArray(Class<?>[]::new));
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setBannerMode(Banner.Mode.OFF);
        application.setLogStartupInfo(false);
        application.setRegisterShutdownHook(false);
        // Otherwise the first run alone would create the key's Secret, and so differ from all others.
        application.setDefaultProperties(Map.of("reckon.record-key", "the key of every fault exploration"));
        application.addInitializers(starting -> {
            starting.getEnvironment().getPropertySources().addFirst(new MapPropertySource("reckonExploration", fixed));
            Wiring.connect(starting, proxy, namespaces);
            Wiring.restrict(starting, proxy);
        });
        ConfigurableApplicationContext started;
        synchronized (BOOT) {
            started = application.run(
                    properties.stream().map(property -> "--" + property).toArray(String[]::new));
            context = started;
        }
        Wiring.awaitReadiness(started, proxy, setting.timeout);
    }

    Engine engine() {
        return requireNonNull(context).getBean(Engine.class);
    }

    /** Returns whether a pass is running or queued, which may take long without a request. */
    boolean isAtWork() {
        return engine().controllers().values().stream().anyMatch(each -> each.busyWorkers() + each.queueDepth() > 0);
    }

    boolean hasBeanOf(String type) {
        ConfigurableApplicationContext started = requireNonNull(context);
        return started.getBeanNamesForType(ClassUtils.resolveClassName(type, started.getClassLoader())).length > 0;
    }

    @Override
    public void close() {
        try (proxy) {
            ConfigurableApplicationContext started = context;
            if (started != null) {
                started.close();
            }
        }
    }

    @Import(EngineImport.class)
    static final class WithEngine {}

    /** Deferred as auto-configuration is, so that the engine backs off for the user's beans. */
    static final class EngineImport implements DeferredImportSelector {
        @Override
        public String[] selectImports(AnnotationMetadata importer) {
            return new String[] {ENGINE, ApplicationAvailabilityAutoConfiguration.class.getName()};
        }
    }
}
