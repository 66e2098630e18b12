package dev.reckon.autoconfigure;

import java.io.PrintStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

/** Makes a command of an application that plans: no port, no banner, and nothing but the plan on standard output. */
final class PlanConsole implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {
    private static final String SOURCE = "reckonPlan";
    private static final String OUTPUT = "reckon-plan-standard-output";

    /** Returns standard output, or null if no {@code SpringApplication} was started for a plan. */
    static @Nullable PrintStream outputOf(ConfigurableEnvironment environment) {
        PropertySource<?> source = environment.getPropertySources().get(SOURCE);
        return source == null ? null : (PrintStream) source.getProperty(OUTPUT);
    }

    /** After the configuration files are read, and before anything is logged. */
    @Override
    public int getOrder() {
        return LoggingApplicationListener.DEFAULT_ORDER - 1;
    }

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        ConfigurableEnvironment environment = event.getEnvironment();
        if (PlanSwitch.isOn(environment)) {
            // The process ends during the start, for which a shutdown hook would wait.
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource(
                            SOURCE,
                            Map.of(
                                    "server.port",
                                    -1,
                                    "management.server.port",
                                    -1,
                                    "spring.main.banner-mode",
                                    "off",
                                    "spring.main.register-shutdown-hook",
                                    false,
                                    OUTPUT,
                                    System.out)));
            Fallbacks.add(environment, "reckonPlanLogging", Map.of("logging.level.root", "warn"));
            System.setOut(System.err);
        }
    }
}
