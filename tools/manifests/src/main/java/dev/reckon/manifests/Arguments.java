package dev.reckon.manifests;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.SimpleCommandLinePropertySource;

/** The settings of a goal, as {@code --name=value}. */
final class Arguments {
    private final SimpleCommandLinePropertySource given;

    /** Refuses all but the known settings, since a misspelt one would be passed over. */
    Arguments(List<String> arguments, Set<String> known) {
        for (String argument : arguments) {
            if (known.stream().noneMatch(name -> argument.startsWith("--" + name + "="))) {
                throw new ManifestException(
                        "\"" + argument + "\" is no setting. Write --name=value, with one of the names "
                                + String.join(", ", new TreeSet<>(known)) + ".");
            }
        }
        this.given = new SimpleCommandLinePropertySource(arguments.toArray(String[]::new));
    }

    /** An empty value counts as none, as it does in a POM. */
    @Nullable
    String optional(String name) {
        String value = given.getProperty(name);
        return value == null || value.isEmpty() ? null : value;
    }

    String required(String name) {
        String value = optional(name);
        if (value == null) {
            throw new ManifestException("The setting " + name + " is missing. Add --" + name + "=value.");
        }
        return value;
    }

    /** Returns the parts between commas. */
    List<String> list(String name) {
        return Stream.ofNullable(optional(name))
                .flatMap(value -> Stream.of(value.split(",")))
                .toList();
    }

    boolean flag(String name) {
        String value = optional(name);
        if (value != null && !value.matches("true|false")) {
            throw new ManifestException("The setting " + name + " is \"" + value + "\". Set it to true or false.");
        }
        return "true".equals(value);
    }
}
