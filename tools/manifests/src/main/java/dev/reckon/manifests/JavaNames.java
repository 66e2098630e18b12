package dev.reckon.manifests;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.springframework.util.StringUtils;

/** Makes Java names from those of a CRD, which may be any text. One instance hands out no name twice. */
final class JavaNames {
    // A record cannot have a component with one of these names.
    static final Set<String> OF_OBJECT =
            Set.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");
    private static final int LONGEST = 80;

    // Without case, since each nested type is a file, and some file systems ignore it.
    private final Set<String> taken = new HashSet<>();

    JavaNames(Collection<String> reserved) {
        reserved.forEach(this::take);
    }

    /** Returns the first of some names that is free, or else the first with a number. */
    String unique(List<String> choices) {
        return Stream.concat(choices.stream(), Stream.iterate(2, n -> n + 1).map(n -> choices.get(0) + n))
                .filter(this::take)
                .findFirst()
                .orElseThrow();
    }

    static String ofMember(String text) {
        String name = SourceVersion.isIdentifier(text) && text.matches("\\w+")
                ? text
                : StringUtils.uncapitalize(ofType(text));
        return SourceVersion.isKeyword(name) || OF_OBJECT.contains(name) ? name + "_" : name;
    }

    static String ofType(String text) {
        String name = Stream.of(text.split("[^A-Za-z0-9]+", -1))
                .map(StringUtils::capitalize)
                .collect(Collectors.joining());
        name = name.matches("[A-Z].*") ? name : "X" + name;
        return name.substring(0, Math.min(name.length(), LONGEST));
    }

    static String ofPackage(String prefix, String group, String version) {
        List<String> parts = new ArrayList<>(List.of(group.split("\\.", -1)));
        Collections.reverse(parts);
        parts.add(version);
        parts.replaceAll(part -> part.replaceAll("\\W", "_"));
        parts.replaceAll(part -> SourceVersion.isName(part) ? part : "_" + part);
        return (prefix.isEmpty() ? "" : prefix + ".") + String.join(".", parts);
    }

    /** Returns a description as Javadoc in which it can neither end the comment nor be markup or a Unicode escape. */
    static String javadoc(String description) {
        return description
                .strip()
                .lines()
                .map(line -> line.codePoints()
                        .mapToObj(c -> c < ' '
                                ? " "
                                : c > '~' || "&<>@*\\".indexOf(c) >= 0 ? "&#" + c + ";" : Character.toString(c))
                        .collect(Collectors.joining()))
                .collect(Collectors.joining("\n"));
    }

    private boolean take(String name) {
        return taken.add(name.toLowerCase(Locale.ROOT));
    }
}
