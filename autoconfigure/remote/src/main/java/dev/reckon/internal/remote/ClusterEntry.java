package dev.reckon.internal.remote;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.reconcile.record.NoteId;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The inventory's entry for another cluster in which a primary has children. It is signed, since it makes the operator
 * use a Secret.
 *
 * @param uid that of the cluster's {@code kube-system}
 * @param accesses those that have led there
 * @param owners the UIDs under which the primary has had children there. A restore gives it another.
 * @param needs the other clusters in which those children have needs, each by the name of its entry, or as {@link #HUB}
 */
record ClusterEntry(String uid, Set<Access> accesses, Set<String> owners, Set<String> needs) {
    static final String HUB = "hub";

    /** Returns the name of a cluster's entry. */
    static String nameOf(String uid) {
        return DigestUtils.sha256Hex(uid).substring(0, 16);
    }

    static ClusterEntry parse(JsonObject note) {
        Set<Access> accesses = new LinkedHashSet<>();
        Trees.texts(note, "secrets").forEach(text -> accesses.add(Access.parse(text)));
        return new ClusterEntry(
                Trees.text(note, "uid"), accesses, Trees.texts(note, "owners"), Trees.texts(note, "needs"));
    }

    NoteId id() {
        return new NoteId(NoteId.CLUSTER, nameOf(uid));
    }

    JsonObject toJson() {
        JsonObject note = Trees.of("uid", uid);
        note.add(
                "secrets",
                Trees.strings(accesses.stream().map(Access::stored).sorted().toList()));
        note.add("owners", Trees.strings(new TreeSet<>(owners)));
        if (!needs.isEmpty()) {
            note.add("needs", Trees.strings(new TreeSet<>(needs)));
        }
        return note;
    }
}
