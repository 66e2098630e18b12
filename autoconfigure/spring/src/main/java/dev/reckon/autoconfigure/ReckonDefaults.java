package dev.reckon.autoconfigure;

import java.util.Map;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Turns on the probes and the Prometheus endpoint, below every property that the application sets. */
final class ReckonDefaults implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final String VALIDATOR =
            "org.springframework.validation.beanvalidation.OptionalValidatorFactoryBean";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        // Reckon brings the validation annotations for schemas. Spring MVC then looks for a provider, and complains.
        if (!context.getEnvironment().containsProperty("logging.level." + VALIDATOR)) {
            LoggingSystem.get(getClass().getClassLoader()).setLogLevel(VALIDATOR, LogLevel.WARN);
        }
        Fallbacks.add(
                context.getEnvironment(),
                "reckonDefaults",
                Map.of(
                        "management.endpoints.web.exposure.include",
                        "health,prometheus",
                        "management.endpoint.health.probes.enabled",
                        "true"));
    }
}
