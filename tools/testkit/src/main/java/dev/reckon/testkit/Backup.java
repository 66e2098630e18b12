package dev.reckon.testkit;

import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Objects as a backup tool keeps them: with no UID, owner reference, field managers or status. */
final class Backup {
    private static final Set<String> KEPT =
            Set.of("name", "generateName", "namespace", "labels", "annotations", "finalizers");
    private static final Set<String> LEFT_IN_PLACE = Set.of("Namespace", "CustomResourceDefinition");

    private final Map<String, Json> objects = new LinkedHashMap<>();

    /** Takes objects by their paths, in the order in which they are to be restored. */
    Backup(Map<String, Json> all) {
        all.forEach((path, object) -> {
            if (!LEFT_IN_PLACE.contains(object.text("kind")) && !object.has("metadata.deletionTimestamp")) {
                objects.put(path, object);
            }
        });
    }

    Set<String> paths() {
        return objects.keySet();
    }

    void restore(Kube kube) {
        objects.forEach((path, object) -> {
            JsonObject tree = object.tree().getAsJsonObject().deepCopy();
            tree.remove("status");
            tree.getAsJsonObject("metadata").keySet().retainAll(KEPT);
            if (object.text("kind").equals("Job")
                    && !object.text("spec.manualSelector").equals("true")) {
                // These name its old UID, and the server makes them anew.
                JsonObject spec = tree.getAsJsonObject("spec");
                spec.remove("selector");
                spec.getAsJsonObject("template")
                        .getAsJsonObject("metadata")
                        .getAsJsonObject("labels")
                        .keySet()
                        .removeIf(key -> key.endsWith("controller-uid"));
            } else if (object.text("kind").equals("Service")
                    && !object.text("spec.clusterIP").equals("None")) {
                tree.getAsJsonObject("spec").keySet().removeIf(key -> key.startsWith("clusterIP"));
            }
            kube.request("POST", path.substring(0, path.lastIndexOf('/')) + "?fieldManager=restore", tree.toString());
        });
    }
}
