package dev.reckon.manifests;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A pass that fails writes only its condition. No rule may refuse that for the fields that it lacks. */
final class StatusRules {
    private static final Set<String> RESERVED = Set.of(
            "true",
            "false",
            "null",
            "in",
            "as",
            "break",
            "const",
            "continue",
            "else",
            "for",
            "function",
            "if",
            "import",
            "let",
            "loop",
            "package",
            "namespace",
            "return",
            "var",
            "void",
            "while");

    private StatusRules() {}

    static void spareBareStatus(ObjectNode root, ObjectNode status, Collection<String> keptByReckon) {
        // A field with a default is there in a bare status too.
        List<String> own = status.path("properties")
                .propertyStream()
                .filter(field -> !keptByReckon.contains(field.getKey())
                        && !field.getValue().has("default"))
                .map(field -> escaped(field.getKey()))
                .toList();
        if (own.isEmpty()) {
            return;
        }
        status.path(Hints.RULES).forEach(rule -> guard((ObjectNode) rule, "", own));
        root.path(Hints.RULES).forEach(rule -> guard((ObjectNode) rule, ".status", own));
    }

    private static void guard(ObjectNode rule, String path, List<String> fields) {
        String text = rule.path("rule").asString();
        String bare = Stream.of("self", "oldSelf")
                .map(subject -> subject + path)
                .filter(text::contains)
                .map(subject -> "(" + (path.isEmpty() ? "" : "has(" + subject + ") && ")
                        + fields.stream()
                                .map(field -> "!has(" + subject + "." + field + ")")
                                .collect(Collectors.joining(" && "))
                        + ") || ")
                .collect(Collectors.joining());
        if (!bare.isEmpty()) {
            rule.put("message", rule.path("message").asString("failed rule: " + text.replaceAll("\\s+", " ")));
            rule.put("rule", bare + "(" + text + ")");
        }
    }

    private static String escaped(String field) {
        return RESERVED.contains(field)
                ? "__" + field + "__"
                : field.replace("__", "__underscores__")
                        .replace(".", "__dot__")
                        .replace("-", "__dash__")
                        .replace("/", "__slash__");
    }
}
