package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;

/** Tells which changes end running Pods. */
public final class Workloads {
    private Workloads() {}

    /** Returns whether an object is a Pod or runs some. A CronJob's template is only for those to come. */
    public static boolean runsPods(StoredObject object) {
        return object.kind().is("", "Pod") || Trees.at(object.tree("spec"), "template", "spec", "containers") != null;
    }

    public static boolean restarts(StoredObject before, StoredObject after) {
        JsonObject old = before.tree("spec");
        JsonObject spec = after.tree("spec");
        if (before.kind().is("", "Pod")) {
            return !Trees.same(old.get("containers"), spec.get("containers"));
        }
        boolean rollsOut = !before.kind().is("apps", "ReplicaSet")
                && !before.kind().is("", "ReplicationController")
                && !Trees.text(spec, "updateStrategy", "type").equals("OnDelete");
        return runsPods(before) && rollsOut && !Trees.same(old.get("template"), spec.get("template"));
    }
}
