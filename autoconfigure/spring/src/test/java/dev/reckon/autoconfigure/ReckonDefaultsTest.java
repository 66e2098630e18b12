package dev.reckon.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.PropertySource;

class ReckonDefaultsTest {
    private static final String EXPOSURE = "management.endpoints.web.exposure.include";

    static class Plain {}

    @PropertySource("classpath:only-info.properties")
    static class WithPropertySource {}

    private static List<String> exposed(Class<?> source, String... defaultProperties) {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(source)
                .web(WebApplicationType.NONE)
                .properties(defaultProperties)
                .run()) {
            return Binder.get(context.getEnvironment())
                    .bind(EXPOSURE, Bindable.listOf(String.class))
                    .orElse(List.of());
        }
    }

    @Test
    void applyWhenTheApplicationSaysNothing() {
        assertThat(exposed(Plain.class)).containsExactly("health", "prometheus");
        assertThat(exposed(Plain.class, "reckon.enabled=false")).isEmpty();
    }

    @Test
    void yieldToAPropertySource() {
        assertThat(exposed(WithPropertySource.class)).containsExactly("info");
    }

    @ParameterizedTest
    @ValueSource(strings = {EXPOSURE + "=info", EXPOSURE + "[0]=info"})
    void yieldToDefaultProperties(String property) {
        assertThat(exposed(Plain.class, property)).containsExactly("info");
    }
}
