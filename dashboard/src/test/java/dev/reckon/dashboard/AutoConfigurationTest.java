package dev.reckon.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.web.servlet.function.RouterFunction;

class AutoConfigurationTest {
    private static final String ROUTES = "reckonDashboardRoutes";
    private static final AutoConfigurations DASHBOARD = AutoConfigurations.of(ReckonDashboardAutoConfiguration.class);

    private final WebApplicationContextRunner noEngine = new WebApplicationContextRunner().withConfiguration(DASHBOARD);
    private final WebApplicationContextRunner web = noEngine.withBean(FilledLedger.class, FilledLedger::new);

    @Test
    void isOnByDefault() {
        web.run(context -> assertThat(context).hasBean(ROUTES));
    }

    @Test
    void backsOffWhenDisabled() {
        web.withPropertyValues("reckon.dashboard.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(ROUTES));
    }

    @Test
    void backsOffWithoutTheEngine() {
        noEngine.run(context -> assertThat(context).doesNotHaveBean(ROUTES));
    }

    @Test
    void backsOffWithoutAWebStack() {
        web.withClassLoader(new FilteredClassLoader(RouterFunction.class))
                .run(context -> assertThat(context).doesNotHaveBean(ROUTES));
        new ApplicationContextRunner()
                .withConfiguration(DASHBOARD)
                .withBean(FilledLedger.class, FilledLedger::new)
                .run(context -> assertThat(context).doesNotHaveBean(ROUTES));
    }

    @Test
    void propertiesHaveMetadataForEditors() throws IOException {
        assertThat(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json"), UTF_8))
                .contains("reckon.dashboard.enabled", "reckon.dashboard.allow-remote", "reckon.dashboard.allow-actions")
                .contains("Whether to answer clients other than those on loopback");
    }
}
