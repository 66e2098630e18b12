package dev.reckon.internal.plan;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.support.Texts;
import java.util.List;

/** A plan for programs. Its fields are API. */
final class PlanJson {
    private PlanJson() {}

    static String of(PlanReport report) {
        JsonArray resources = new JsonArray();
        JsonArray notes = new JsonArray();
        report.notes.forEach(note -> notes.add(with(new JsonObject(), note)));
        for (ResourcePlan resource : report.resources) {
            resource.notes().forEach(note -> notes.add(with(named(resource), note)));
            if (!resource.changes().isEmpty()) {
                JsonObject entry = named(resource);
                entry.add("changes", changes(resource.changes()));
                resources.add(entry);
            }
        }
        JsonObject plan = new JsonObject();
        plan.addProperty("planned", report.resources.size());
        plan.addProperty("stagedRestarts", report.stagedRestarts());
        plan.add("resources", resources);
        plan.add("given", changes(report.given));
        plan.add("notes", notes);
        return new GsonBuilder()
                        .setPrettyPrinting()
                        .disableHtmlEscaping()
                        .serializeNulls()
                        .create()
                        .toJson(plan) + "\n";
    }

    private static JsonObject named(ResourcePlan resource) {
        return Trees.of(
                "reconciler",
                resource.reconciler(),
                "kind",
                resource.kind(),
                "namespace",
                resource.ref().namespace(),
                "name",
                resource.ref().name());
    }

    private static JsonObject with(JsonObject entry, Note note) {
        entry.addProperty("type", Texts.lower(note.type()));
        entry.addProperty("message", note.text());
        entry.add(
                "hides",
                Trees.strings(note.hides().stream().sorted().map(Texts::lower).toList()));
        return entry;
    }

    private static JsonArray changes(List<PlannedChange> changes) {
        JsonArray list = new JsonArray();
        for (PlannedChange change : changes) {
            JsonObject entry = Trees.of(
                    "action",
                    Texts.lower(change.action()),
                    "kind",
                    change.kind(),
                    "namespace",
                    change.ref().namespace(),
                    "name",
                    change.ref().name());
            if (!change.cluster().isEmpty()) {
                entry.addProperty("cluster", change.cluster());
            }
            entry.add(
                    "fields",
                    Trees.strings(change.fields().stream()
                            .map(PlannedChange.Field::path)
                            .toList()));
            JsonObject values = new JsonObject();
            for (PlannedChange.Field field : change.fields()) {
                Trees.ensure(values, field.path()).addProperty("before", field.before());
                Trees.ensure(values, field.path()).addProperty("after", field.after());
            }
            entry.add("values", values);
            entry.addProperty("restartsPods", change.restartsPods());
            list.add(entry);
        }
        return list;
    }
}
