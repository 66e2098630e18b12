package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.NoteId;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.RollRules;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The inventory's entry for one roll. A former member stays in it until {@code beforeRemoval} has agreed, since a drain
 * may take its Pod before that.
 *
 * @param members the claims that each mounts; empty for a roll with no such hook
 * @param failures how many Pods of each name have failed in a row
 */
record RollNote(String group, Map<Ref, Set<String>> members, Map<String, Integer> failures) {
    static RollNote of(String group, @Nullable JsonObject note) {
        RollNote parsed = new RollNote(group, new TreeMap<>(), new TreeMap<>());
        JsonObject members = Trees.object(note, "members");
        members.keySet()
                .forEach(name -> parsed.members.put(
                        new Ref(name.replaceFirst("/.*", ""), name.replaceFirst(".*/", "")),
                        Trees.texts(members, name)));
        JsonObject failures = Trees.object(note, "failures");
        failures.keySet()
                .forEach(name ->
                        parsed.failures.put(name, (int) Math.max(0, Math.min(1000, Trees.number(failures, 0, name)))));
        return parsed;
    }

    static NoteId id(String group, Ref primary) {
        return NoteId.of(NoteId.ROLL, "", new Ref(primary.namespace(), group), primary);
    }

    void storeIn(PrimaryRecord record, Ref primary) {
        JsonObject note = Trees.of("group", group);
        members.forEach((pod, claims) -> Trees.ensure(note, "members").add(Marks.name(pod), Trees.strings(claims)));
        failures.forEach((name, count) -> Trees.ensure(note, "failures").addProperty(name, count));
        if (note.size() > 1) {
            record.put(id(group, primary), note);
        } else {
            record.remove(List.of(id(group, primary)));
        }
    }

    /** Adds why the claims of its members stay, other than those of some Pods. */
    void holdClaims(Predicate<Ref> exempt, Map<ObjectKey, Optional<Reason>> holds) {
        members.forEach((pod, claims) -> {
            if (!exempt.test(pod)) {
                claims.forEach(claim -> holds.put(
                        new ObjectKey("", "PersistentVolumeClaim", pod.namespace(), claim),
                        Optional.of(RollRules.Wait.MEMBER_HAS_NOT_LEFT.of(RollMembers.POD.describe(pod)))));
            }
        });
    }
}
