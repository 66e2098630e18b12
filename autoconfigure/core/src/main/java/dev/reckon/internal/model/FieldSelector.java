package dev.reckon.internal.model;

import dev.reckon.internal.codec.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A field selector in kubectl's syntax. The server evaluates it for watches, and this class for our own writes. */
public record FieldSelector(List<Term> terms) {
    public static final FieldSelector ALL = new FieldSelector(List.of());

    private static final Pattern TERM =
            Pattern.compile("\\s*([\\w.-]+)\\s*(==?|!=)((?:[^\\\\,=]|\\\\[\\\\,=])*)(?:,|$)");
    // The two selectable fields that are not named by their paths.
    private static final Map<String, String> PATHS =
            Map.of("Job status.successful", "status.succeeded", "Event source", "source.component");

    /** One comparison. Its value is escaped as it was written. */
    public record Term(String field, boolean negated, String value) {
        boolean matches(StoredObject object) {
            String path = PATHS.getOrDefault(object.kind().name() + " " + field, field);
            String found = Trees.text(object.tree(), path.split("\\.", -1));
            // Go leaves out a built-in kind's zeros, and the server compares with them.
            boolean zero = found.isEmpty() && object.kind().isBuiltIn() && value.matches("false|0");
            return negated != (zero || found.equals(value.replaceAll("\\\\(.)", "$1")));
        }

        @Override
        public String toString() {
            return field + (negated ? "!=" : "=") + value;
        }
    }

    /** Sorts the terms, so that selectors that mean the same share a watch. */
    public FieldSelector {
        terms = terms.stream()
                .distinct()
                .sorted(Comparator.comparing(Term::toString))
                .toList();
    }

    public static FieldSelector parse(String text) {
        List<Term> terms = new ArrayList<>();
        Matcher term = TERM.matcher(text);
        for (int from = 0; !text.substring(from).isBlank(); from = term.end()) {
            if (!term.region(from, text.length()).lookingAt()) {
                throw new IllegalArgumentException(
                        "\"" + text
                                + "\" is not a field selector. Write it as for kubectl, such as type=Opaque,metadata.name!=old.");
            }
            terms.add(new Term(
                    term.group(1), term.group(2).equals("!="), term.group(3).strip()));
        }
        return new FieldSelector(terms);
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::toString).collect(Collectors.joining(","));
    }
}
