package dev.reckon.internal.decide;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the rules for removal know of a child that exists.
 *
 * @param mark its name in the {@link Needs} of other children
 * @param provides what others can live in or mount, as {@code uses} names it; empty for most kinds
 * @param uses the claims, volume, namespace and kind without which it cannot exist, whatever was declared
 * @param referenced whether the garbage collector would delete it with its primary
 */
public record Existing(
        ObjectKey key,
        String mark,
        Placement placement,
        Needs needs,
        Stake stake,
        String provides,
        Set<String> uses,
        String createdAt,
        boolean referenced,
        boolean deleting) {

    public static Existing of(StoredObject child, Ref primary) {
        ObjectKey key = child.key();
        JsonObject spec = specOf(child);
        Set<String> uses =
                new HashSet<>(List.of("namespace " + key.namespace(), "kind " + key.group() + "/" + key.kind()));
        String provides = switch (key.group() + "/" + key.kind()) {
            case "/Namespace" -> "namespace " + key.name();
            case "/PersistentVolume" -> "volume " + key.name();
            case "/PersistentVolumeClaim" -> {
                uses.add("volume " + Trees.text(spec, "volumeName"));
                yield "claim " + key.ref();
            }
            case "apiextensions.k8s.io/CustomResourceDefinition" ->
                "kind " + Trees.text(spec, "group") + "/" + Trees.text(spec, "names", "kind");
            default -> {
                addClaims(spec, key.namespace(), uses);
                yield "";
            }
        };
        return new Existing(
                key,
                Needs.mark(key, primary),
                Placement.storedOn(child),
                Needs.storedOn(child),
                Stake.of(child, spec),
                provides,
                uses,
                child.metadataText("creationTimestamp"),
                child.hasController(),
                child.isDeleting());
    }

    Existing retained() {
        return new Existing(
                key, mark, placement.retained(), needs, stake, provides, uses, createdAt, referenced, deleting);
    }

    // At any depth, because workloads and custom resources all embed the volumes of a Pod, each in its own place.
    private static void addClaims(JsonElement part, String namespace, Set<String> uses) {
        if (part instanceof JsonArray list) {
            list.forEach(element -> addClaims(element, namespace, uses));
        } else if (part instanceof JsonObject object) {
            if (object.get("claimName") instanceof JsonPrimitive name) {
                uses.add("claim " + new Ref(namespace, name.getAsString()));
            }
            object.asMap().values().forEach(member -> addClaims(member, namespace, uses));
        }
    }

    // An object that someone has nested too deep to be read must not hold up its primary's deletion.
    private static JsonObject specOf(StoredObject child) {
        try {
            return child.tree("spec");
        } catch (UnfitObjectException e) {
            return new JsonObject();
        }
    }
}
