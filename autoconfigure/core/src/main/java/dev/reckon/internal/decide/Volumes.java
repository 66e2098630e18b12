package dev.reckon.internal.decide;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.custom.Quantity;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the rules have to know of claims that grow. */
public final class Volumes {
    private static final String PENDING = "FileSystemResizePending";

    private Volumes() {}

    /**
     * Returns whether one size is above another. A malformed one is not, since the server's refusal explains that fault
     * best.
     */
    public static boolean isLarger(String size, String other) {
        try {
            return Quantity.fromString(size)
                            .getNumber()
                            .compareTo(Quantity.fromString(other).getNumber())
                    > 0;
        } catch (RuntimeException malformed) {
            return false;
        }
    }

    /** Returns the size that a claim or a template of claims asks for. */
    public static String sizeOf(@Nullable JsonElement claim) {
        return Trees.text(claim, "spec", "resources", "requests", "storage");
    }

    /** Returns the claim templates in the body of a StatefulSet, by their names. */
    public static Map<String, JsonObject> templatesOf(JsonObject spec) {
        Map<String, JsonObject> templates = new TreeMap<>();
        Trees.array(spec, "volumeClaimTemplates")
                .forEach(each -> templates.put(Trees.text(each, "metadata", "name"), Trees.object(each)));
        return templates;
    }

    /** Returns why a bound claim does not have the size that it asks for, or null if it has. */
    public static @Nullable String growthOf(StoredObject claim) {
        JsonObject status = claim.tree("status");
        String size = sizeOf(claim.tree());
        String capacity = Trees.text(status, "capacity", "storage");
        if (Conditions.isTrue(status, PENDING)) {
            return "its file system has yet to grow to " + size + " (" + PENDING
                    + "). If that stays so, restart the Pod that mounts it";
        }
        return isLarger(size, capacity) ? "its volume has yet to grow from " + capacity + " to " + size : null;
    }

    /**
     * Returns from when a claim's file system has been waiting for a Pod that was made before then to restart, if it
     * has.
     */
    public static Optional<Instant> awaitsRestartOf(StoredObject pod, StoredObject claim) {
        JsonObject pending = Conditions.find(claim.tree("status"), PENDING);
        String since = Trees.text(pending, "lastTransitionTime");
        if (!Trees.text(pending, "status").equals("True")
                || since.isEmpty()
                || pod.metadataText("creationTimestamp").compareTo(since) > 0) {
            return Optional.empty();
        }
        // Times have whole seconds, and a replacement that was made within that one would look as old as this Pod.
        return Optional.of(Instant.parse(since).plusSeconds(1));
    }
}
