package dev.reckon.internal.cluster;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.ObjectGraph;
import io.kubernetes.client.common.KubernetesObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The parts of a primary's spec that a pass hands to other objects, such as a Pod template. A reconciler changes such a
 * part for the sake of the other object, so the change is not written back.
 */
public final class LentParts {
    private static final Set<String> NOT_SPEC = Set.of("metadata", "status");

    private final IdentityHashMap<Object, Optional<JsonElement>> originals = new IdentityHashMap<>(8);
    private final List<KubernetesObject> borrowers = new ArrayList<>();

    /** Notes an object that is written, or declared. */
    public void lendTo(KubernetesObject object) {
        borrowers.add(object);
    }

    /** Notes the parts of the primary as it was read. One that the reconciler puts there is a deliberate change. */
    void read(KubernetesObject primary, JsonObject json) {
        ObjectGraph.walk(primary, json, NOT_SPEC, (part, encoded, replace) -> {
            originals.put(part, Optional.ofNullable(encoded));
            return true;
        });
    }

    /** Undoes the changes to lent parts in the primary's JSON. */
    void takeBack(KubernetesObject primary, JsonObject json) {
        Set<Object> lent = Collections.newSetFromMap(new IdentityHashMap<>());
        borrowers.forEach(borrower ->
                ObjectGraph.walk(borrower, new JsonObject(), Set.of(), (part, encoded, replace) -> lent.add(part)));
        ObjectGraph.walk(primary, json, NOT_SPEC, (part, encoded, replace) -> {
            Optional<JsonElement> original = lent.contains(part) ? originals.get(part) : null;
            if (original != null) {
                replace.accept(original.orElse(null));
            }
            return original == null;
        });
    }
}
