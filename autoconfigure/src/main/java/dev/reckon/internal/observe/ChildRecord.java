package dev.reckon.internal.observe;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.view.ChildView;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A child as a pass left it.
 *
 * @param answer a digest of the intent and of the state that the server made of it; 0 if unknown
 */
public record ChildRecord(
        KindId kind,
        Ref ref,
        ChildView.Status status,
        String message,
        List<ObjectKey> after,
        int order,
        boolean blocking,
        @Nullable String lastWritten,
        long appliedDigest) {
    public ObjectKey key() {
        return ObjectKey.of(kind, ref);
    }

    ChildView view(@Nullable String observed, Function<ObjectKey, String> ids) {
        boolean expected = status != ChildView.Status.HELD && status != ChildView.Status.FAILED;
        boolean behind = lastWritten != null && (observed == null ? expected : Versions.isNewer(lastWritten, observed));
        return new ChildView(
                ids.apply(key()),
                kind.name(),
                ref.namespace(),
                ref.name(),
                status,
                message,
                after.stream().map(ids).toList(),
                order,
                blocking,
                observed,
                lastWritten,
                behind);
    }
}
