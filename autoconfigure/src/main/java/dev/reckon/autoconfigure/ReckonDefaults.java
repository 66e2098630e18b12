package dev.reckon.autoconfigure;

import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Turns on the probes and the Prometheus endpoint, below every property that the application sets. */
final class ReckonDefaults implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    @Override
    public void initialize(ConfigurableApplicationContext context) {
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
