package dev.reckon.internal.cluster;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import org.jspecify.annotations.Nullable;

/**
 * A write that may or may not have been stored.
 *
 * @param creation the object to send again, if its name was generated; otherwise a read settles the doubt
 */
public record UnconfirmedWrite(
        KindId kind, Ref ref, @Nullable JsonObject creation) {}
