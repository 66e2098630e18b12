package dev.reckon.internal.reconcile.entries;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Backoff;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes and removes single entries. What goes wrong with one is noted, and holds up no other. */
final class EntryWriter {
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(8));
    // A policy can refuse thousands, which would take each pass seconds to ask about again.
    private static final int MOST_RETRIES = 20;
    private static final int MOST_REWRITES = 100;

    /** One primary's entry on one object. */
    record Place(EntryKey key, Ref ref) {
        @Override
        public String toString() {
            return "status." + key.list() + " of " + key.kind().describe(ref);
        }
    }

    /**
     * @param request a digest of the entry and of the object's content, since a change of either calls for a new try
     */
    record Refusal(String why, long request, int count, long due) {}

    private final KubeCluster cluster;
    private final ObjectWriter writer;
    private final Map<Place, Refusal> earlier;
    private final Map<Place, Refusal> refused = new LinkedHashMap<>(0);
    // What the server has been seen to make of entries: its defaults, and the fields that its schema drops.
    private final Set<Difference> rewrites;
    private int retries;

    EntryWriter(KubeCluster cluster, ObjectWriter writer, Map<Place, Refusal> earlier, Set<Difference> rewrites) {
        this.cluster = cluster;
        this.writer = writer;
        this.earlier = earlier;
        this.rewrites = new HashSet<>(rewrites);
    }

    Map<Place, Refusal> refused() {
        return refused;
    }

    Set<Difference> rewrites() {
        return rewrites;
    }

    /**
     * Brings an object's entry to a state, unless the object is gone or has been replaced.
     *
     * @param uid null for whichever object has the name
     */
    void write(Place place, @Nullable String uid, JsonObject entry, List<EntryKey> spared) {
        change(place, uid, entry, spared);
    }

    /** Removes an object's entry, but no item that also has one of the spared keys. */
    void remove(Place place, List<EntryKey> spared) {
        change(place, null, null, spared);
    }

    private void change(Place place, @Nullable String uid, @Nullable JsonObject entry, List<EntryKey> spared) {
        KindId kind = place.key().kind();
        StoredObject cached = cluster.caches().newest(kind, place.ref());
        long request =
                Digest.combine(entry == null ? 0 : Digest.of(entry), cached == null ? 0 : cached.digestWithoutStatus());
        Refusal known = earlier.get(place);
        boolean repeated = known != null && known.request() == request;
        if (known != null && repeated && (cluster.clocks().timerNanos() < known.due() || ++retries > MOST_RETRIES)) {
            refused.put(place, known);
            return;
        }
        try {
            Attempts.untilDone(place, lost -> {
                StoredObject state = lost == null && cached != null
                        ? cached
                        : cluster.caches().readLive(kind, place.ref());
                if (state != null && (uid == null || uid.equals(state.uid()))) {
                    bring(state, place.key(), entry, spared);
                }
                return place;
            });
        } catch (ApiFailure | Superseded failure) {
            if (failure.code() == 0 || failure.code() == 401 || failure.code() == 429) {
                // That says nothing of this entry, and the others would fare no better.
                throw failure;
            }
            int count = known != null && repeated ? known.count() + 1 : 1;
            refused.put(
                    place,
                    new Refusal(
                            failure instanceof ApiFailure api ? api.explanation() : "others keep changing it.",
                            request,
                            count,
                            cluster.clocks().timerNanos() + RETRY.after(count).toNanos()));
        }
    }

    private void bring(StoredObject state, EntryKey key, @Nullable JsonObject entry, List<EntryKey> spared) {
        JsonArray items = key.itemsOf(state);
        List<JsonElement> ours = key.oursAmong(items, spared);
        JsonObject item = entry == null
                ? null
                : key.complete(entry, ours, cluster.clocks().timestamp());
        if (item != null && ours.size() == 1 && rewrites.containsAll(between(item, ours.get(0)))) {
            return;
        }
        JsonObject patch = key.patch(items, item, spared);
        if (item == null && patch.equals(key.patchTo(items))) {
            return;
        }
        boolean toStatus = cluster.discovery().resource(key.kind()).hasStatus();
        StoredObject after = writer.patch(state, patch, toStatus);
        List<JsonElement> stored = key.oursAmong(key.itemsOf(after), spared);
        if (item != null && stored.isEmpty()) {
            // No pass could find that item again, and each would add another to a list that others need too.
            writer.patch(after, key.patchTo(items), toStatus);
            throw new TerminalException(
                    "The API server drops the key " + key.fields().keySet() + " of an entry in status." + key.list()
                            + " of " + state + ". Name a list and fields that its CRD has.");
        } else if (item != null && rewrites.size() < MOST_REWRITES) {
            rewrites.addAll(between(item, stored.get(0)));
        }
    }

    private static List<Difference> between(JsonObject declared, JsonElement stored) {
        return Difference.between(declared, Trees.object(stored), Difference.Depth.PLACES);
    }
}
