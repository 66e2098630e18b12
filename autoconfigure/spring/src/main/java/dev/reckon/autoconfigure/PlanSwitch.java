package dev.reckon.autoconfigure;

import dev.reckon.internal.spec.InvalidSetupException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

/**
 * Tells whether this is a plan. Whatever only looks like one stops the start, since the operator would run for real.
 */
final class PlanSwitch {
    private static final String ENABLED = "reckon.plan.enabled";
    private static final List<String> KNOWN = Stream.of(ReckonProperties.Plan.class.getRecordComponents())
            .map(RecordComponent::getName)
            .map(name -> "reckon.plan." + name.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT))
            .toList();

    private PlanSwitch() {}

    static boolean isOn(Environment environment) {
        List<ConfigurationPropertyName> given = new ArrayList<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.stream().filter(PlanSwitch::isAboutPlans).forEach(given::add);
            }
        }
        for (ConfigurationPropertyName name : given) {
            if (KNOWN.stream()
                    .noneMatch(known -> letters(known).equals(letters(name.toString()))
                            && name.toString().startsWith("reckon.plan."))) {
                throw new InvalidSetupException(
                        "There is no property " + name + ", and without it the operator might run for real.",
                        "Use one of " + KNOWN + ".");
            }
        }
        Binder binder = Binder.get(environment);
        Boolean enabled = binder.bind(ENABLED, Boolean.class).orElse(null);
        if (enabled == null && !given.isEmpty()) {
            throw new InvalidSetupException(
                    given.get(0) + " is set, but " + ENABLED + " is neither true nor false.",
                    "Set " + ENABLED + "=true for a plan, or to false to run the operator for real.");
        } else if (Boolean.TRUE.equals(enabled)
                && !binder.bind("reckon.enabled", Boolean.class).orElse(true)) {
            throw new InvalidSetupException(ENABLED + " is true, but reckon.enabled is false.", "Remove one of them.");
        }
        return Boolean.TRUE.equals(enabled);
    }

    private static boolean isAboutPlans(ConfigurationPropertyName name) {
        String first = name.isEmpty() ? "" : name.getElement(0, ConfigurationPropertyName.Form.UNIFORM);
        String second =
                name.getNumberOfElements() < 2 ? "" : name.getElement(1, ConfigurationPropertyName.Form.UNIFORM);
        return (first.equals("reckon") && (second.startsWith("plan") || isNear(second, "plan")))
                || (isNear(first, "reckon") && second.equals("plan"))
                || first.equals("reckonplanenabled");
    }

    /** Returns whether one letter is missing, extra or another, or the same ones are in another order. */
    private static boolean isNear(String word, String meant) {
        StringBuilder extra = new StringBuilder(word);
        int missing = 0;
        for (int i = 0; i < meant.length(); i++) {
            int at = extra.indexOf(meant.substring(i, i + 1));
            if (at < 0) {
                missing++;
            } else {
                extra.deleteCharAt(at);
            }
        }
        return missing <= 1 && extra.length() <= 1;
    }

    /** An environment variable has a dot where the property has a dash, and a list has indexes. */
    private static String letters(String name) {
        return name.replaceAll("\\[\\d+]$|[.-]", "");
    }
}
