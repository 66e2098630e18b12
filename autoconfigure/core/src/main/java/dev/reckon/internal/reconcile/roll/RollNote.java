package dev.reckon.internal.reconcile.roll;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import java.time.Instant;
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
 * @param tests by Pod name; only for those that have failed {@code readyWhen} alone
 */
record RollNote(String group, Map<Ref, Set<String>> members, Map<String, Integer> failures, Map<String, Tested> tests) {
    /** When a Pod that Kubernetes finds ready last began to fail the reconciler's own test, or to pass it again. */
    record Tested(String uid, boolean passes, Instant since) {}

    static RollNote of(String group, @Nullable JsonObject note) {
        RollNote parsed = new RollNote(group, new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        JsonObject members = Trees.object(note, "members");
        members.keySet()
                .forEach(name -> parsed.members.put(
                        new Ref(name.replaceFirst("/.*", ""), name.replaceFirst(".*/", "")),
                        Trees.texts(members, name)));
        JsonObject failures = Trees.object(note, "failures");
        failures.keySet()
                .forEach(name ->
                        parsed.failures.put(name, (int) Math.max(0, Math.min(1000, Trees.number(failures, 0, name)))));
        JsonObject tests = Trees.object(note, "tests");
        tests.keySet()
                .forEach(name -> parsed.tests.put(
                        name,
                        new Tested(
                                Trees.text(tests, name, "uid"),
                                Trees.text(tests, name, "result").equals("passes"),
                                Instant.ofEpochMilli(Trees.number(tests, 0, name, "since")))));
        return parsed;
    }

    static NoteId id(String group, Ref primary) {
        return NoteId.of(NoteId.ROLL, "", new Ref(primary.namespace(), group), primary);
    }

    /** Takes in how a member is doing now. No Pod's status says when the result of {@code readyWhen} has changed. */
    void observe(RollMember member, @Nullable StoredObject pod, Instant now) {
        tests.compute(member.key().name(), (name, before) -> {
            if (pod == null) {
                return null;
            }
            Tested known = before != null && before.uid().equals(pod.uid()) ? before : null;
            boolean passed = known == null || known.passes();
            return member.health() == (passed ? RollMember.Health.UNSETTLED : RollMember.Health.READY)
                    ? new Tested(pod.uid(), !passed, now)
                    : known;
        });
    }

    /** Returns a member with the time of its own test, if that is the later one. */
    RollMember dated(RollMember member) {
        Tested test = tests.get(member.key().name());
        return test == null
                        || member.health() == RollMember.Health.NOT_READY
                        || test.since().isBefore(member.since())
                ? member
                : new RollMember(
                        member.key(),
                        member.wish(),
                        member.health(),
                        member.createdAt(),
                        test.since(),
                        member.failures());
    }

    void storeIn(Notes record, Ref primary) {
        JsonObject note = Trees.of("group", group);
        members.forEach((pod, claims) -> Trees.ensure(note, "members").add(Marks.name(pod), Trees.strings(claims)));
        failures.forEach((name, count) -> Trees.ensure(note, "failures").addProperty(name, count));
        tests.forEach((name, test) -> {
            JsonObject stored = Trees.of("uid", test.uid(), "result", test.passes() ? "passes" : "fails");
            stored.addProperty("since", test.since().toEpochMilli());
            Trees.ensure(note, "tests").add(name, stored);
        });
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
