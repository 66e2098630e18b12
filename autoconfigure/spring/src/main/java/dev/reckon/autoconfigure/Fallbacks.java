package dev.reckon.autoconfigure;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

/**
 * Properties that count only where the application sets nothing. Being the last source is not enough for that, because
 * Spring later puts {@code @PropertySource} files and default properties behind it.
 */
final class Fallbacks extends MapPropertySource {
    private final ConfigurableEnvironment environment;

    private Fallbacks(String name, Map<String, Object> values, ConfigurableEnvironment environment) {
        super(name, values);
        this.environment = environment;
    }

    static void add(ConfigurableEnvironment environment, String name, Map<String, Object> values) {
        environment.getPropertySources().addLast(new Fallbacks(name, values, environment));
    }

    @Override
    public boolean containsProperty(String name) {
        return getProperty(name) != null;
    }

    @Override
    public @Nullable Object getProperty(String name) {
        Object value = super.getProperty(name);
        return value == null
                        || isSetElsewhere(name)
                        || "false".equalsIgnoreCase(environment.getProperty("reckon.enabled"))
                ? null
                : value;
    }

    private boolean isSetElsewhere(String property) {
        ConfigurationPropertyName name = ConfigurationPropertyName.of(property);
        for (PropertySource<?> source : environment.getPropertySources()) {
            boolean ours = source instanceof Fallbacks
                    || ConfigurationPropertySources.isAttachedConfigurationPropertySource(source);
            ConfigurationPropertySource other = ours ? null : ConfigurationPropertySource.from(source);
            if (other != null
                    && (other.getConfigurationProperty(name) != null
                            || other.containsDescendantOf(name) == ConfigurationPropertyState.PRESENT)) {
                return true;
            }
        }
        return false;
    }
}
