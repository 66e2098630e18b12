package dev.reckon.internal.decide;

import dev.reckon.internal.model.Marks;

/**
 * Names one note in the record of a primary.
 *
 * @param topic what sort of thing it is about
 */
public record NoteId(String topic, String name) implements Comparable<NoteId> {
    /** The run of a Job. */
    public static final String JOB = "job";

    /** A call of {@code remember}. */
    public static final String REMEMBERED = "remembered";

    public static final NoteId LAST_READY_SPEC = new NoteId("spec", "last-ready");
    public static final NoteId ENTRIES = new NoteId("entries", "keys");
    public static final NoteId OTHER_NAMESPACES = new NoteId("children", "other-namespaces");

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

    /**
     * Returns whether this note is signed and copied to the status. The list of other namespaces is not, since its
     * author gains nothing by forging it.
     */
    public boolean isSigned() {
        return !topic.equals(OTHER_NAMESPACES.topic);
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
