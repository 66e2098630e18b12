package dev.reckon.autoconfigure;

import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Turns on the probes and the Prometheus endpoint, below every property that the application sets. */
final class ReckonDefaults implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    @Override
    public void initialize(ConfigurableApplicationContext context) {
        ConfigurableEnvironment environment = context.getEnvironment();
        if (!"false".equalsIgnoreCase(environment.getProperty("reckon.enabled"))) {
            Map<String, Object> defaults = Map.of(
                    "management.endpoints.web.exposure.include", "health,prometheus",
                    "management.endpoint.health.probes.enabled", "true");
            environment.getPropertySources().addLast(new MapPropertySource("reckonDefaults", defaults));
        }
    }
}
