package dev.reckon.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.plan.PlannedChange.Action;
import dev.reckon.internal.support.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan for people: the summary, then what many resources share, and then the rest by resource. */
final class PlanText {
    private static final int MOST_LISTED = 20;
    private static final int MOST_NAMED = 3;
    private static final int MOST_FIELDS_OF_NEW = 12;

    /** The first character of a line, by which a diff is coloured. */
    private enum Mark {
        NONE(' ', "0"),
        HEADING(' ', "1"),
        CREATE('+', "32"),
        UPDATE('~', "33"),
        DELETE('-', "31"),
        TROUBLE('!', "31"),
        UNKNOWN('?', "36");

        private final char sign;
        private final String colour;

        Mark(char sign, String colour) {
            this.sign = sign;
            this.colour = colour;
        }
    }

    private record Line(Mark mark, String text) {
        @Override
        public String toString() {
            return mark == Mark.HEADING || text.isEmpty() ? text : mark.sign + " " + text;
        }
    }

    /** A change, less the name of its object. */
    private record Shape(Action action, String kind, List<PlannedChange.Field> fields, boolean restartsPods) {
        static Shape of(PlannedChange change) {
            return new Shape(change.action(), change.kind(), change.fields(), change.restartsPods());
        }
    }

    private final PlanReport report;
    private final List<Line> lines = new ArrayList<>();

    PlanText(PlanReport report) {
        this.report = report;
        list("Would be deleted", Concern.DELETIONS);
        list("Pods would restart", Concern.RESTARTS);
        if (!report.given.isEmpty()) {
            heading("Taken as applied");
            report.given.forEach(change -> add(change, change.object()));
        }
        addAdoptions();
        Map<Shape, List<PlannedChange>> changes = shared(PlanText::detailed, Shape::of);
        changes.values().forEach(this::addGroup);
        Map<Note, List<Note>> notes = shared(ResourcePlan::notes, Function.identity());
        notes.forEach((note, all) -> {
            heading(all.size() + " resources: "
                    + Texts.few(
                            report.resources.stream()
                                    .filter(resource -> resource.notes().contains(note))
                                    .map(ResourcePlan::object)
                                    .toList(),
                            MOST_NAMED));
            add(note);
        });
        report.resources.forEach(resource -> addRest(resource, changes.keySet(), notes.keySet()));
        if (!report.notes.isEmpty()) {
            heading("Besides");
            report.notes.forEach(this::add);
        }
    }

    String plain(boolean colour) {
        return Stream.concat(Stream.of(new Line(Mark.HEADING, summary())), lines.stream())
                .map(line -> colour && line.mark() != Mark.NONE
                        ? "\033[" + line.mark().colour + "m" + line + "\033[0m"
                        : line.toString())
                .collect(Collectors.joining("\n", "", "\n"));
    }

    String markdown() {
        String body = lines.stream().skip(1).map(Line::toString).collect(Collectors.joining("\n"));
        // Longer than any run in a value, which could otherwise end the block.
        String fence = "`"
                .repeat(Pattern.compile("`+")
                                .matcher(body)
                                .results()
                                .mapToInt(run -> run.group().length())
                                .max()
                                .orElse(0)
                        + 3);
        return "**" + summary() + "**\n" + (body.isEmpty() ? "" : "\n" + fence + "diff\n" + body + "\n" + fence + "\n");
    }

    private String summary() {
        String planned = count(report.resources.size(), "resource");
        return switch (report.answer(Set.of(Concern.CHANGES))) {
            case NONE -> "No changes to " + planned + ".";
            case UNKNOWN -> "Could not tell: no changes were found for " + planned + ", but the plan is incomplete.";
            case SOME ->
                "Plan: %d to delete, %d to recreate, %d to restart; %d to create, %d to update. It covers %s."
                                .formatted(
                                        total(Action.DELETE),
                                        total(Action.RECREATE),
                                        report.changes()
                                                .filter(PlannedChange::restartsPods)
                                                .count(),
                                        total(Action.CREATE),
                                        total(Action.UPDATE),
                                        planned)
                        + (report.stagedRestarts() == 0
                                ? ""
                                : " The restarts of " + count(report.stagedRestarts(), "resource")
                                        + " would be staged.")
                        + (report.outsideChanges() == 0
                                ? ""
                                : " It has " + count(report.outsideChanges(), "change") + " outside the cluster.")
                        + (report.breaksCrds() ? " A new CRD breaks with the installed one." : "");
        };
    }

    private long total(Action action) {
        return report.changes().filter(change -> change.action() == action).count();
    }

    private void list(String title, Concern concern) {
        List<PlannedChange> found =
                report.changes().filter(change -> change.touches(concern)).toList();
        if (!found.isEmpty()) {
            heading(title);
            found.stream()
                    .limit(MOST_LISTED)
                    .forEach(change -> line(
                            mark(change),
                            change.object() + (change.action() == Action.RECREATE ? ", and created anew" : "")));
            more(found.size() - MOST_LISTED, "");
        }
    }

    /** Returns what at least two resources have in common. */
    private <T, K> Map<K, List<T>> shared(Function<ResourcePlan, List<T>> parts, Function<T, K> key) {
        Map<K, List<T>> groups = new LinkedHashMap<>();
        Map<K, Integer> holders = new HashMap<>();
        for (ResourcePlan resource : report.resources) {
            parts.apply(resource)
                    .forEach(part -> groups.computeIfAbsent(key.apply(part), unused -> new ArrayList<>())
                            .add(part));
            parts.apply(resource).stream().map(key).distinct().forEach(each -> holders.merge(each, 1, Integer::sum));
        }
        groups.keySet().removeIf(each -> holders.getOrDefault(each, 0) < 2);
        return groups;
    }

    private void addAdoptions() {
        Map<String, Long> byKind = report.changes()
                .filter(PlannedChange::adopts)
                .collect(Collectors.groupingBy(PlannedChange::kind, TreeMap::new, Collectors.counting()));
        if (!byKind.isEmpty()) {
            heading("Would be taken over as children");
            line(
                    Mark.UPDATE,
                    byKind.entrySet().stream()
                            .map(each -> count(each.getValue(), each.getKey()))
                            .collect(Collectors.joining(", ")));
        }
    }

    /** Returns the changes of which there is more to say than that an object is taken over. */
    private static List<PlannedChange> detailed(ResourcePlan resource) {
        return resource.changes().stream()
                .map(PlannedChange::withoutAdoption)
                .filter(change ->
                        change.action() != Action.UPDATE || !change.fields().isEmpty())
                .toList();
    }

    private void addGroup(List<PlannedChange> group) {
        String kinds = count(group.size(), group.get(0).kind());
        heading(kinds + ": " + Texts.few(group.stream().map(PlannedChange::ref).toList(), MOST_NAMED));
        add(group.get(0), kinds);
    }

    private void addRest(ResourcePlan resource, Set<Shape> sharedChanges, Set<Note> sharedNotes) {
        Map<PlannedChange, Long> changes = detailed(resource).stream()
                .filter(change -> !sharedChanges.contains(Shape.of(change)))
                .collect(Collectors.groupingBy(Function.identity(), LinkedHashMap::new, Collectors.counting()));
        List<Note> notes = resource.notes().stream()
                .filter(note -> !sharedNotes.contains(note))
                .toList();
        if (!changes.isEmpty() || !notes.isEmpty()) {
            heading(resource.object() + " (" + resource.reconciler() + ")");
            changes.forEach((change, times) ->
                    add(change, times == 1 ? change.object() : count(times, change.kind()) + " " + change.ref()));
            notes.forEach(this::add);
        }
    }

    private void add(PlannedChange change, String subject) {
        line(
                mark(change),
                Texts.lower(change.action()) + " " + subject + (change.restartsPods() ? " (restarts Pods)" : ""));
        boolean isNew = change.action() == Action.CREATE;
        int shown = isNew ? MOST_FIELDS_OF_NEW : change.fields().size();
        change.fields().stream()
                .limit(shown)
                .forEach(field -> line(
                        Mark.NONE,
                        "    " + field.path() + ": "
                                + (isNew ? "" : requireNonNullElse(field.before(), "(none)") + " → ")
                                + requireNonNullElse(field.after(), "(none)")));
        more(change.fields().size() - shown, "    ");
    }

    private void add(Note note) {
        line(
                note.type() == Note.Type.BREAKING || note.type() == Note.Type.REFUSED || note.type() == Note.Type.FAILED
                        ? Mark.TROUBLE
                        : note.type() == Note.Type.OUTSIDE ? Mark.UPDATE : Mark.UNKNOWN,
                Texts.lower(note.type()) + ": " + note.text());
    }

    private void more(int left, String indent) {
        if (left > 0) {
            line(Mark.NONE, indent + "and " + left + " more");
        }
    }

    private void heading(String text) {
        line(Mark.NONE, "");
        line(Mark.HEADING, text);
    }

    /** Text from the cluster must not steer the terminal. */
    private void line(Mark mark, String text) {
        lines.add(new Line(mark, Texts.printable(text).replaceAll("[\r\n]", " ")));
    }

    private static Mark mark(PlannedChange change) {
        return switch (change.action()) {
            case CREATE -> Mark.CREATE;
            case UPDATE -> Mark.UPDATE;
            case RECREATE, DELETE -> Mark.DELETE;
        };
    }

    private static String count(long number, String noun) {
        return number + " " + (number == 1 ? noun : plural(noun));
    }

    private static String plural(String noun) {
        return noun.substring(0, noun.length() - 1) + KindId.plural(noun).substring(noun.length() - 1);
    }
}
