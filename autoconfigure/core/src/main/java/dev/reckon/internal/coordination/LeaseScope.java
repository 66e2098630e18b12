package dev.reckon.internal.coordination;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the holder of a Lease reconciles.
 *
 * @param reconcilers each as its name, a slash, and its primary kind with the group
 * @param namespaces empty for all, and if a selector chooses them
 * @param namespaceSelector empty for none, as is the label selector
 */
public record LeaseScope(
        Set<String> reconcilers, Set<String> namespaces, String namespaceSelector, String labelSelector) {
    public static LeaseScope of(Settings settings) {
        Set<OperatorSpec> specs = settings.reconcilers().keySet();
        // A kind with no namespace is reconciled whatever the namespaces are.
        boolean everywhere =
                specs.stream().anyMatch(spec -> !KindId.info(spec.primary()).namespaced());
        LabelSelector chosen = settings.namespaceSelector();
        return new LeaseScope(
                specs.stream()
                        .flatMap(spec -> spec.names().stream()
                                .map(name -> name + "/" + spec.primaryKind().name() + "."
                                        + spec.primaryKind().group()))
                        .collect(Collectors.toSet()),
                everywhere ? Set.of() : Set.copyOf(settings.namespaces()),
                everywhere || chosen == null ? "" : chosen.toString(),
                settings.shard().toString());
    }

    /** Returns null if the Lease does not say. */
    public static @Nullable LeaseScope storedOn(StoredObject lease) {
        try {
            JsonObject scope = Trees.object(Trees.parse(lease.annotations().getOrDefault(Marks.SCOPE, "{}")));
            return scope.isEmpty()
                    ? null
                    : new LeaseScope(
                            texts(scope, "reconcilers"),
                            texts(scope, "namespaces"),
                            Trees.text(scope, "namespaceSelector"),
                            Trees.text(scope, "labelSelector"));
        } catch (JsonParseException | UnfitObjectException edited) {
            return null;
        }
    }

    public String stored() {
        JsonObject scope = new JsonObject();
        scope.add("reconcilers", Trees.strings(reconcilers.stream().sorted().toList()));
        scope.add("namespaces", Trees.strings(namespaces.stream().sorted().toList()));
        scope.addProperty("namespaceSelector", namespaceSelector);
        scope.addProperty("labelSelector", labelSelector);
        return scope.toString();
    }

    /** Returns whether both may reconcile one resource. Two different selectors are taken to be shards. */
    public boolean overlaps(LeaseScope other) {
        return !Collections.disjoint(reconcilers, other.reconcilers)
                && (namespaces.isEmpty()
                        || other.namespaces.isEmpty()
                        || !Collections.disjoint(namespaces, other.namespaces))
                && overlap(namespaceSelector, other.namespaceSelector)
                && overlap(labelSelector, other.labelSelector);
    }

    private static boolean overlap(String selector, String other) {
        return selector.isEmpty() || other.isEmpty() || selector.equals(other);
    }

    private static Set<String> texts(JsonObject scope, String list) {
        return Trees.array(scope, list).asList().stream().map(Trees::text).collect(Collectors.toSet());
    }
}
