package dev.reckon.internal.plan;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A finished plan. */
public final class PlanReport {
    /** How it is written. */
    public enum Format {
        TEXT,
        JSON,
        MARKDOWN
    }

    /** What it says of some concerns. */
    public enum Answer {
        NONE(0),
        UNKNOWN(1),
        SOME(2);

        private final int exitCode;

        Answer(int exitCode) {
            this.exitCode = exitCode;
        }

        public int exitCode() {
            return exitCode;
        }
    }

    final List<ResourcePlan> resources;
    // What the manifests themselves change.
    final List<PlannedChange> given;
    // Those that belong to no resource.
    final List<Note> notes;

    PlanReport(List<ResourcePlan> resources, List<PlannedChange> given, List<Note> notes) {
        this.resources = resources;
        this.given = given;
        this.notes = notes;
    }

    public Answer answer(Collection<Concern> concerns) {
        if (changes().anyMatch(change -> concerns.stream().anyMatch(change::touches))
                || allNotes().anyMatch(note -> note.isCertain() && !Collections.disjoint(note.hides(), concerns))) {
            return Answer.SOME;
        }
        return allNotes().allMatch(note -> Collections.disjoint(note.hides(), concerns)) ? Answer.NONE : Answer.UNKNOWN;
    }

    public String write(Format format, boolean colour) {
        return switch (format) {
            case TEXT -> new PlanText(this).plain(colour);
            case MARKDOWN -> new PlanText(this).markdown();
            case JSON -> PlanJson.of(this);
        };
    }

    /** Returns how many resources would wait for their turn to restart. */
    long stagedRestarts() {
        return resources.stream()
                .filter(resource -> resource.notes().stream().anyMatch(note -> note.type() == Note.Type.STAGED))
                .count();
    }

    long outsideChanges() {
        return allNotes().filter(note -> note.type() == Note.Type.OUTSIDE).count();
    }

    private Stream<Note> allNotes() {
        return Stream.concat(notes.stream(), resources.stream().flatMap(resource -> resource.notes().stream()));
    }

    boolean breaksCrds() {
        return notes.stream().anyMatch(note -> note.type() == Note.Type.BREAKING);
    }

    Stream<PlannedChange> changes() {
        return resources.stream().flatMap(resource -> resource.changes().stream());
    }
}
