package dev.reckon.internal.plan;

import com.google.gson.JsonObject;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.plan.PlannedChange.Action;
import dev.reckon.internal.support.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The planned writes of one resource, folded into one change for each object. */
final class Journal {
    // Reckon's bookkeeping, which changes nothing that an object does.
    private static final Set<String> BOOKKEEPING = Set.of(
            Marks.DIGEST,
            Marks.ROLL,
            Marks.REVISION,
            Marks.SELF,
            Marks.ORDER,
            Marks.OWNER,
            Marks.OWNER_API_VERSION,
            Marks.AFTER,
            Marks.WAS_AFTER,
            Marks.LAST_APPLIED);

    /** An object before the first write and after the last; null where it does not exist. */
    private record Ends(
            @Nullable StoredObject before, @Nullable StoredObject after) {}

    private final Map<ObjectKey, Ends> objects = new LinkedHashMap<>();
    private final Map<ObjectKey, JsonObject> declared = new HashMap<>();
    private final Map<ObjectKey, String> refusals = new LinkedHashMap<>();
    private final Set<Note> notes = new LinkedHashSet<>();
    private final Set<String> generated = new HashSet<>();
    private final List<Redactor> redactors = new ArrayList<>();
    private final Redactor ofWrites;

    Journal(Set<String> harmlessSecretKeys) {
        ofWrites = new Redactor(harmlessSecretKeys);
        redactors.add(ofWrites);
    }

    synchronized void wrote(WriteResult write) {
        if (write.isChange()) {
            JsonObject created = declared.get(write.key());
            StoredObject before = write.before();
            StoredObject after = write.after();
            if (created != null && before != null && after != null) {
                // A later pass has changed what an earlier one would create.
                MergePatch.apply(created, MergePatch.between(before.tree(), after.tree()));
            }
            objects.merge(
                    write.key(),
                    new Ends(write.before(), write.after()),
                    (first, last) -> new Ends(first.before(), last.after()));
            refusals.remove(write.key());
            Stream.of(write.before(), write.after()).filter(Objects::nonNull).forEach(ofWrites::note);
        }
    }

    /** Notes the fields that an object is created with, as opposed to those that the server adds. */
    synchronized void declares(ObjectKey key, JsonObject body) {
        declared.put(key, body.deepCopy());
    }

    /** A later write to the object that succeeds takes the refusal back. */
    synchronized void refused(ObjectKey key, String why) {
        refusals.put(key, why);
    }

    synchronized void generated(String value) {
        generated.add(value);
    }

    synchronized void note(Note.Type type, String text, Set<Concern> hides) {
        notes.add(new Note(type, text, hides));
    }

    /** Keeps the values of an object out of the text, if it is a Secret. */
    synchronized void redact(StoredObject object) {
        ofWrites.note(object);
    }

    /** Keeps the secrets that a pass has seen out of the text. */
    synchronized void redactWith(Redactor redactor) {
        redactors.add(redactor);
    }

    synchronized boolean isRefused(ObjectKey key) {
        return refusals.containsKey(key);
    }

    synchronized boolean changesStatusOf(ObjectKey key) {
        Ends ends = objects.get(key);
        return ends != null
                && (ends.before() == null
                        || ends.after() == null
                        || ends.before().statusDigest() != ends.after().statusDigest());
    }

    /** Returns the states before and after of all that was written. */
    synchronized List<StoredObject> states() {
        return objects.values().stream()
                .flatMap(ends -> Stream.of(ends.before(), ends.after()))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The primary's status is left out. */
    synchronized List<PlannedChange> changes(@Nullable ObjectKey primary) {
        List<PlannedChange> changes = new ArrayList<>();
        objects.forEach((key, ends) -> {
            PlannedChange change = change(key, ends.before(), ends.after(), key.equals(primary));
            if (change != null) {
                changes.add(change);
            }
        });
        return changes;
    }

    synchronized List<Note> notes() {
        Stream<Note> refused = refusals.entrySet().stream()
                .map(each -> new Note(Note.Type.REFUSED, shown(each.getKey()) + ": " + each.getValue(), Note.ANYTHING));
        return Stream.concat(refused, notes.stream())
                .map(note -> new Note(note.type(), Texts.shorten(clean(note.text())), note.hides()))
                .distinct()
                .toList();
    }

    /** Returns the key with a star in place of the generated part of its name. */
    synchronized ObjectKey shown(ObjectKey key) {
        String prefix = Trees.text(declared.get(key), "metadata", "generateName");
        return prefix.isEmpty() || !key.name().startsWith(prefix)
                ? key
                : new ObjectKey(key.group(), key.kind(), key.namespace(), prefix + "*", key.cluster());
    }

    private @Nullable PlannedChange change(
            ObjectKey key, @Nullable StoredObject before, @Nullable StoredObject after, boolean isPrimary) {
        if (after == null) {
            return before == null
                    ? null
                    : new PlannedChange(Action.DELETE, key.kind(), key.ref(), key.cluster(), List.of(), false);
        } else if (before == null) {
            JsonObject body = content(declared.getOrDefault(key, after.tree()), false);
            Trees.object(body, "metadata").remove("ownerReferences");
            Stream.of("labels", "annotations")
                    .forEach(member -> Trees.object(body, "metadata", member)
                            .keySet()
                            .removeIf(name -> name.startsWith("reckon.dev/")));
            return new PlannedChange(
                    Action.CREATE,
                    key.kind(),
                    shown(key).ref(),
                    key.cluster(),
                    fields(after.kind(), Difference.between(new JsonObject(), tidied(body), Difference.Depth.NAMES)),
                    false);
        }
        List<Difference> differences = Difference.between(
                tidied(content(before.tree(), !isPrimary)),
                tidied(content(after.tree(), !isPrimary)),
                Difference.Depth.NAMES);
        if (!before.uid().equals(after.uid())) {
            // While the old one exists, the server fills in no defaults for the new one, so what seems removed may not
            // be.
            differences.removeIf(difference -> difference.after() == null);
            return new PlannedChange(
                    Action.RECREATE,
                    key.kind(),
                    key.ref(),
                    key.cluster(),
                    fields(after.kind(), differences),
                    Workloads.canKeepPods(before, after.tree("spec"))
                            ? Workloads.restarts(before, after)
                            : Workloads.runsPods(before));
        }
        return differences.isEmpty()
                ? null
                : new PlannedChange(
                        Action.UPDATE,
                        key.kind(),
                        key.ref(),
                        key.cluster(),
                        fields(after.kind(), differences),
                        Workloads.restarts(before, after));
    }

    private List<PlannedChange.Field> fields(KindId kind, List<Difference> differences) {
        ValueText text = new ValueText(this::clean, generated);
        return differences.stream()
                .sorted(Comparator.comparing(difference -> difference.field().startsWith("metadata")))
                .map(difference -> text.of(kind, difference))
                .toList();
    }

    private String clean(String text) {
        String clean = text;
        for (Redactor redactor : redactors) {
            clean = redactor.clean(clean);
        }
        return clean;
    }

    private static JsonObject content(JsonObject object, boolean withStatus) {
        JsonObject content = object.deepCopy();
        content.keySet().removeAll(withStatus ? Set.of("apiVersion", "kind") : Set.of("apiVersion", "kind", "status"));
        Trees.object(content, "metadata")
                .keySet()
                .retainAll(Set.of("labels", "annotations", "finalizers", "ownerReferences"));
        Trees.object(content, "metadata", "annotations")
                .keySet()
                .removeIf(key -> BOOKKEEPING.contains(key) || Marks.isSeal(key));
        return content;
    }

    private static JsonObject tidied(JsonObject content) {
        Trees.object(content, "metadata")
                .asMap()
                .values()
                .removeIf(value -> value instanceof JsonObject object && object.isEmpty());
        if (Trees.object(content, "metadata").isEmpty()) {
            content.remove("metadata");
        }
        return content;
    }
}
