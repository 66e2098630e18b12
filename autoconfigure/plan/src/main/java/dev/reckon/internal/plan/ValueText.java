package dev.reckon.internal.plan;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the values of a difference into text that is short and gives no secret away. */
final class ValueText {
    private static final String SECRET = "(secret)";
    private static final int LONGEST = 160;

    private final UnaryOperator<String> redactor;
    private final Collection<String> generated;

    /** The generated values are those that a dry run made up, and that a real run would not repeat. */
    ValueText(UnaryOperator<String> redactor, Collection<String> generated) {
        this.redactor = redactor;
        this.generated = generated;
    }

    PlannedChange.Field of(KindId kind, Difference difference) {
        String path = redactor.apply(difference.field());
        String before = difference.before() == null ? null : difference.before().toString();
        String after = difference.after() == null ? null : difference.after().toString();
        boolean ofSecret = kind.equals(KindId.SECRET)
                && !difference.field().matches("type|immutable|metadata\\.(labels|finalizers|ownerReferences).*");
        // Where one value holds a secret, the other may hold an earlier one that the redactor has never seen.
        if (ofSecret || isSensitive(difference.before()) || isSensitive(difference.after())) {
            return new PlannedChange.Field(path, before == null ? null : SECRET, after == null ? null : SECRET);
        } else if (after != null && holdsGenerated(after)) {
            return new PlannedChange.Field(path, before == null ? null : excerpt(before, 0), "(generated)");
        }
        int from = before == null || after == null ? 0 : Arrays.mismatch(before.toCharArray(), after.toCharArray());
        return new PlannedChange.Field(
                path, before == null ? null : excerpt(before, from), after == null ? null : excerpt(after, from));
    }

    private boolean holdsGenerated(String text) {
        return generated.stream()
                .anyMatch(value -> text.contains(value)
                        && Pattern.compile("(?<![\\w.])" + Pattern.quote(value) + "(?!\\w)")
                                .matcher(text)
                                .find());
    }

    private boolean isSensitive(@Nullable JsonElement value) {
        if (value instanceof JsonObject object) {
            return object.asMap().values().stream().anyMatch(this::isSensitive);
        } else if (value instanceof JsonArray list) {
            return list.asList().stream().anyMatch(this::isSensitive);
        }
        return !redactor.apply(Trees.text(value)).equals(Trees.text(value));
    }

    /** A long value is shown from a little before the place where it starts to differ. */
    private static String excerpt(String text, int differsAt) {
        int start = differsAt < LONGEST / 2 ? 0 : differsAt - LONGEST / 4;
        int end = Math.min(text.length(), start + LONGEST);
        return (start > 0 ? "…" : "") + text.substring(start, end) + (end < text.length() ? "…" : "");
    }
}
