package dev.reckon.internal.history;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the caches know now of one resource, against which its history is checked before it is shown. */
public interface Present {
    /** Returns since when its watch has been unable to follow it, or null if it is current. */
    @Nullable
    Instant staleSince();

    /** Returns the feed of its children of a kind in its own cluster, if one is open. */
    @Nullable
    Feed feedOf(KindId kind);

    /** Returns a reconciler whose primary an object is. */
    @Nullable
    String reconcilerOf(KindId kind, Ref ref);

    /** Returns it as the watch has it; null if it has gone. */
    @Nullable
    StoredObject primary();

    /** Returns the objects that are marked as its children. */
    List<StoredObject> children();

    /** Returns the writes to it that this replica's webhooks have refused. */
    List<WebhooksView.Refusal> refusals();

    ResourceDetail.@Nullable Owner owner();

    List<String> heldBy();

    List<ResourceDetail.Call> remembered();

    /** Returns the credentials, claims, holds and clusters in its record, for people. */
    List<String> record();
}
