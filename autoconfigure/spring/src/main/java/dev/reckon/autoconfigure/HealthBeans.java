package dev.reckon.autoconfigure;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.coordination.Elector;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.runtime.EngineHealth;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;

/**
 * Adds the health indicators that say why a probe fails. Spring Boot 4 moved the health types to another package, so
 * they are reached by reflection, and one jar serves both lines.
 */
final class HealthBeans implements BeanDefinitionRegistryPostProcessor {
    private static final List<String> PACKAGES =
            List.of("org.springframework.boot.health.contributor.", "org.springframework.boot.actuate.health.");

    private record Report(boolean up, Map<String, Object> details) {}

    private final ConfigurableEnvironment environment;

    HealthBeans(ConfigurableEnvironment environment) {
        this.environment = environment;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        if (registry instanceof ConfigurableListableBeanFactory beans) {
            ClassLoader loader = beans.getBeanClassLoader();
            PACKAGES.stream()
                    .filter(prefix -> ClassUtils.isPresent(prefix + "HealthIndicator", loader))
                    .findFirst()
                    .ifPresent(prefix -> {
                        Class<?> indicator = ClassUtils.resolveClassName(prefix + "HealthIndicator", loader);
                        Class<?> health = ClassUtils.resolveClassName(prefix + "Health", loader);
                        define(registry, "Readiness", indicator, health, () -> readiness(beans.getBean(Engine.class)));
                        define(
                                registry,
                                "Liveness",
                                indicator,
                                health,
                                () -> liveness(beans.getBean(Engine.class).health()));
                    });
        }
    }

    static void addHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        PACKAGES.stream()
                .filter(prefix -> ClassUtils.isPresent(prefix + "HealthIndicator", loader))
                .forEach(prefix -> {
                    hints.proxies().registerJdkProxy(TypeReference.of(prefix + "HealthIndicator"));
                    Stream.of("Health", "Health$Builder", "HealthIndicator")
                            .forEach(name -> hints.reflection()
                                    .registerType(
                                            TypeReference.of(prefix + name), MemberCategory.INVOKE_PUBLIC_METHODS));
                });
    }

    private static Report readiness(Engine engine) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("role", engine.isLeader() ? "leader" : "standby");
        Elector elector = engine.elector();
        if (elector != null) {
            details.put("lease", elector.lease().toString());
            details.put("holder", requireNonNullElse(elector.holder(), ""));
        }
        List<String> problems = engine.health().problems();
        details.put("problems", problems);
        return new Report(engine.health().isReady(problems), details);
    }

    private static Report liveness(EngineHealth health) {
        List<String> defects = health.defects();
        return new Report(defects.isEmpty(), Map.of("problems", defects, "stuckPasses", health.stuck()));
    }

    private void define(
            BeanDefinitionRegistry registry,
            String probe,
            Class<?> indicator,
            Class<?> health,
            Supplier<Report> report) {
        String name = "reckon" + probe;
        if (!registry.containsBeanDefinition(name + "HealthIndicator")) {
            RootBeanDefinition definition = new RootBeanDefinition(indicator);
            definition.setInstanceSupplier(() -> Proxy.newProxyInstance(
                    indicator.getClassLoader(),
                    new Class<?>[] {indicator},
                    (proxy, method, arguments) -> switch (method.getName()) {
                        case "equals" -> arguments[0] == proxy;
                        case "hashCode" -> System.identityHashCode(proxy);
                        case "toString" -> name;
                        default ->
                            method.isDefault()
                                    ? InvocationHandler.invokeDefault(proxy, method, arguments)
                                    : toHealth(health, report.get());
                    }));
            // This class runs again in an application that was processed ahead of time.
            definition.setAttribute(BeanRegistrationAotProcessor.IGNORE_REGISTRATION_ATTRIBUTE, true);
            registry.registerBeanDefinition(name + "HealthIndicator", definition);
        }
        // Only this indicator's details show by default, and they hold no secret. A group of the user's own stays as it
        // is.
        String group = "management.endpoint.health.group." + probe.toLowerCase(Locale.ROOT);
        boolean probes = environment.getProperty("management.endpoint.health.probes.enabled", Boolean.class, false);
        if (probes
                && !Binder.get(environment)
                        .bind(group + ".include", String[].class)
                        .isBound()) {
            Map<String, Object> defaults = Map.of(
                    group + ".include",
                    probe.toLowerCase(Locale.ROOT) + "State," + name,
                    group + ".show-details",
                    environment.getProperty("management.endpoint.health.show-details", "always"));
            Fallbacks.add(environment, name, defaults);
        }
    }

    private static Object toHealth(Class<?> health, Report report) throws ReflectiveOperationException {
        Object builder = health.getMethod(report.up() ? "up" : "outOfService").invoke(null);
        builder.getClass().getMethod("withDetails", Map.class).invoke(builder, report.details());
        return builder.getClass().getMethod("build").invoke(builder);
    }
}
