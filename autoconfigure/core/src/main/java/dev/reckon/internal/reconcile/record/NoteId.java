package dev.reckon.internal.reconcile.record;

import dev.reckon.Ref;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.Marks;
import java.util.Set;

/**
 * Names one note in the record of a primary.
 *
 * @param topic what sort of thing it is about
 */
public record NoteId(String topic, String name) implements Comparable<NoteId> {
    /** The run of a Job. */
    public static final String JOB = "job";

    /** A {@code once} child. */
    public static final String ONCE = "once";

    /** The members of a roll. */
    public static final String ROLL = "roll";

    /** A claim on a thing outside the cluster. */
    public static final String CLAIM = "claim";

    /** A call of {@code remember}. */
    public static final String REMEMBERED = "remembered";

    /** Another cluster in which the primary has children. */
    public static final String CLUSTER = "cluster";

    public static final NoteId LAST_READY_SPEC = new NoteId("spec", "last-ready");
    public static final NoteId ENTRIES = new NoteId("entries", "keys");
    public static final NoteId CREDENTIALS = new NoteId("credential", "installed");
    public static final NoteId HELD = new NoteId("held", "objects");
    public static final NoteId ROUND = new NoteId("record", "round");
    public static final NoteId OTHER_NAMESPACES = new NoteId("children", "other-namespaces");
    public static final NoteId KINDS = new NoteId("children", "kinds");

    /** As {@link #KINDS}, where the reconciler names no kinds, so that nothing else could tell them. */
    public static final NoteId ANY_KINDS = new NoteId("kinds", "used");

    /** Those of {@link #ANY_KINDS} that cannot be looked for. They stand apart, so that they can be given up alone. */
    public static final NoteId UNSEEN_KINDS = new NoteId("kinds", "unseen");

    public static final NoteId REPLICAS = new NoteId("children", "replicas");
    public static final NoteId GROWING = new NoteId("children", "growing");
    public static final NoteId RESTARTING = new NoteId("children", "restarting");
    public static final NoteId UNFOLLOWED_EDIT = new NoteId("children", "unfollowed-edit");
    public static final NoteId CLEANED_UP = new NoteId("children", "cleaned-up");
    public static final NoteId SHARD = new NoteId("children", "shard");

    /** Returns the note of a child. Where its name will not do, as in another namespace, a digest stands for it. */
    public static NoteId of(String topic, String prefix, Ref child, Ref primary) {
        boolean plain = child.namespace().equals(primary.namespace()) && isValidName(prefix + child.name());
        return new NoteId(
                topic, plain ? prefix + child.name() : Long.toHexString(Digest.of(prefix + Marks.name(child))));
    }

    public static boolean isValidName(String name) {
        return name.matches("[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");
    }

    static NoteId parse(String text) {
        int slash = text.indexOf('/');
        return new NoteId(text.substring(0, Math.max(0, slash)), text.substring(slash + 1));
    }

    public String annotation(String reconciler) {
        return Marks.note(reconciler, topic, name);
    }

    /** Returns the same note for the children in another cluster, which is given as its entry is named. */
    public NoteId in(String cluster) {
        return new NoteId(topic + "-" + cluster, name);
    }

    /** Returns what was given to {@link #in}, or an empty text. */
    public String cluster() {
        return topic.contains("-") ? topic.substring(topic.indexOf('-') + 1) : "";
    }

    /** Returns whether it is signed. The inventory is not, since it only says where to look or what not to repeat. */
    public boolean isSigned() {
        return isCopied()
                && !Set.of(JOB, ONCE, ROLL, CREDENTIALS.topic, HELD.topic).contains(topic)
                && !topic.equals(ANY_KINDS.topic)
                && cluster().isEmpty();
    }

    /**
     * Returns whether it is copied to the status, and listed beside the signatures. The others can be found out again.
     */
    boolean isCopied() {
        return !topic.equals(KINDS.topic);
    }

    @Override
    public int compareTo(NoteId other) {
        return toString().compareTo(other.toString());
    }

    /** As the signatures and the copy in the status name it. */
    @Override
    public String toString() {
        return topic + "/" + name;
    }
}
