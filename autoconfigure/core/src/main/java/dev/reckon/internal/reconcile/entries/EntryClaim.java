package dev.reckon.internal.reconcile.entries;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says that a primary may have status entries with some key in a namespace. Claims are kept in the primary's record, so
 * that an entry which no pass declares any more is found even after a restart. The objects themselves are not recorded,
 * as there may be thousands. Nor are more than a few namespaces: one claim then stands for all.
 */
public record EntryClaim(EntryKey key, String namespace) {
    private static final String ANYWHERE = "*";
    // The record is written again for each.
    private static final int MOST_NAMESPACES = 8;
    private static final String CLAIMS = "claims";
    private static final String NAMESPACES = "namespaces";

    /** Reads a note. A kind that the reconciler may no longer write is left out, and its entries stay. */
    public static Set<EntryClaim> parse(@Nullable JsonObject note, OperatorSpec spec) {
        Set<EntryClaim> claims = new LinkedHashSet<>();
        for (JsonElement claim : Trees.array(note, CLAIMS)) {
            spec.classes().stream()
                    .map(KindId::of)
                    .filter(kind -> kind.is(Trees.text(claim, "group"), Trees.text(claim, "kind"))
                            && spec.isStatusWritable(kind))
                    .findFirst()
                    .map(kind -> EntryKey.of(kind, Trees.text(claim, "list"), Trees.object(claim, "key")))
                    .ifPresent(key -> Trees.array(claim, NAMESPACES)
                            .forEach(namespace -> claims.add(new EntryClaim(key, Trees.text(namespace)))));
        }
        return claims;
    }

    public static JsonObject note(Collection<EntryClaim> claims) {
        Map<EntryKey, JsonObject> byKey = new LinkedHashMap<>();
        JsonArray list = new JsonArray();
        for (EntryClaim claim : claims) {
            JsonObject shared = byKey.computeIfAbsent(claim.key, key -> {
                JsonObject made =
                        Trees.of("group", key.kind().group(), "kind", key.kind().name(), "list", key.list());
                made.add("key", key.toJson());
                made.add(NAMESPACES, new JsonArray());
                list.add(made);
                return made;
            });
            Trees.array(shared, NAMESPACES).add(claim.namespace);
        }
        return Trees.holding(CLAIMS, list);
    }

    /** Returns some claims together with this one, which none of them covers. */
    List<EntryClaim> addedTo(Collection<EntryClaim> claims) {
        List<EntryClaim> all = new ArrayList<>(claims);
        if (all.stream().filter(each -> each.key.equals(key)).count() < MOST_NAMESPACES) {
            all.add(this);
        } else {
            all.removeIf(each -> each.key.equals(key));
            all.add(anywhere());
        }
        return all;
    }

    /** Returns the claim to its key in all namespaces. */
    EntryClaim anywhere() {
        return new EntryClaim(key, ANYWHERE);
    }

    boolean isAnywhere() {
        return namespace.equals(ANYWHERE);
    }

    boolean covers(EntryWriter.Place place) {
        return key.equals(place.key())
                && (isAnywhere() || namespace.equals(place.ref().namespace()));
    }

    /** Returns the claims that cover one namespace's: itself, and that to all. */
    List<EntryClaim> covering() {
        return List.of(this, anywhere());
    }

    /** Returns it as one text, under which an index finds its objects. */
    public String id() {
        return (isAnywhere() ? "" : namespace + " ") + key.values();
    }
}
