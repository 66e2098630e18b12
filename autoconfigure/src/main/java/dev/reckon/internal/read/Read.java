package dev.reckon.internal.read;

import dev.reckon.internal.cache.Index;
import dev.reckon.internal.json.KindId;
import org.jspecify.annotations.Nullable;

/**
 * Something that a pass depends on.
 *
 * @param index null if the value is a {@link Ref}, or {@link #EVERYTHING}
 */
public record Read(KindId kind, @Nullable Index index, Object value) {
    static final Object EVERYTHING = "";
}
