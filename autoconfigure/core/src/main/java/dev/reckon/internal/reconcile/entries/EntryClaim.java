package dev.reckon.internal.reconcile.entries;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says that a primary may have status entries with some key in a namespace. Claims are kept in the primary's record, so
 * that an entry which no pass declares any more is found even after a restart. The objects themselves are not recorded,
 * as there may be thousands.
 */
public record EntryClaim(EntryKey key, String namespace) {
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

    /** Returns it as one text, under which an index finds its objects. */
    public String id() {
        return namespace + " " + key.values();
    }
}
