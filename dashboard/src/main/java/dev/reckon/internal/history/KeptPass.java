package dev.reckon.internal.history;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.support.Interner;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A pass as the history keeps it. Most passes differ only in their numbers and their resource's name, so the rest is
 * held once.
 *
 * @param shape the other parts in a row, with a mark in place of the name. Such a list is quick to hash and compare.
 * @param versions those before and after each write, separated by spaces
 */
record KeptPass(
        List<?> shape,
        long number,
        long startedAtMicros,
        double durationMillis,
        String versions,
        long generation,
        int repeats) {
    // No name or text that is kept has this character.
    private static final String NAME = "\0";
    private static final Interner<List<?>> SHAPES = new Interner<>();

    static KeptPass of(PassView pass, String name) {
        List<@Nullable Object> shape =
                new ArrayList<>(7 + 5 * pass.causes().size() + 8 * pass.writes().size());
        shape.add(pass.causes().size());
        for (Cause cause : pass.causes()) {
            String object = replace(cause.object(), name, NAME);
            Collections.addAll(shape, cause.type(), object, cause.fields(), cause.manager(), cause.note());
        }
        StringJoiner versions = new StringJoiner(" ");
        shape.add(pass.writes().size());
        for (Write write : pass.writes()) {
            Collections.addAll(
                    shape,
                    write.verb(),
                    write.kind(),
                    write.namespace(),
                    write.name().replace(name, NAME),
                    write.outcome(),
                    write.fields(),
                    write.warnings(),
                    write.cluster());
            versions.add(requireNonNullElse(write.versionBefore(), ""))
                    .add(requireNonNullElse(write.versionAfter(), ""));
        }
        Collections.addAll(
                shape, pass.result(), pass.message(), pass.droppedFields(), pass.totalWrites(), pass.thrown());
        return new KeptPass(
                SHAPES.intern(shape),
                pass.number(),
                ChronoUnit.MICROS.between(Instant.EPOCH, pass.startedAt()),
                pass.durationMillis(),
                versions.toString(),
                pass.generation(),
                pass.repeats());
    }

    /** Returns some passes with this one in front, and at most so many. Newest first. */
    List<KeptPass> before(List<KeptPass> earlier, int most) {
        List<KeptPass> all = new ArrayList<>(earlier);
        KeptPass last = earlier.isEmpty() ? null : earlier.get(0);
        if (last != null
                && last.generation == generation
                && last.shape.equals(shape)
                && last.versions.equals(versions)
                && isRequeue()) {
            all.set(
                    0,
                    new KeptPass(
                            shape, number, startedAtMicros, durationMillis, versions, generation, last.repeats + 1));
            return List.copyOf(all);
        }
        all.add(0, this);
        return all.size() > most ? withOneLess(all) : List.copyOf(all);
    }

    /** Drops the oldest of some passes, but not the one that has met the latest edit while others can go. */
    static List<KeptPass> withOneLess(List<KeptPass> passes) {
        List<KeptPass> rest = new ArrayList<>(passes);
        int oldest = rest.size() - 1;
        if (oldest >= 0) {
            boolean metTheEdit = oldest > 1
                    && rest.get(oldest).generation == rest.get(0).generation
                    && rest.get(oldest - 1).isRequeue()
                    && !rest.get(oldest).isRequeue();
            rest.remove(metTheEdit ? oldest - 1 : oldest);
        }
        return List.copyOf(rest);
    }

    private boolean isRequeue() {
        return shape.get(0).equals(1)
                && shape.get(1) instanceof Trigger.Type cause
                && cause.compareTo(Trigger.Type.TIMER) >= 0;
    }

    PassView view(String name) {
        Iterator<?> parts = shape.iterator();
        List<Cause> causes = new ArrayList<>();
        for (int left = next(parts); left > 0; left--) {
            causes.add(new Cause(next(parts), replace(next(parts), NAME, name), next(parts), next(parts), next(parts)));
        }
        Iterator<String> version = List.of(versions.split(" ", -1)).iterator();
        List<Write> writes = new ArrayList<>();
        for (int left = next(parts); left > 0; left--) {
            writes.add(new Write(
                    next(parts),
                    next(parts),
                    next(parts),
                    KeptPass.<String>next(parts).replace(NAME, name),
                    next(parts),
                    orNull(version.next()),
                    orNull(version.next()),
                    next(parts),
                    next(parts),
                    next(parts)));
        }
        Instant startedAt = Instant.EPOCH.plus(startedAtMicros, ChronoUnit.MICROS);
        return new PassView(
                number,
                startedAt,
                durationMillis,
                next(parts),
                next(parts),
                causes,
                writes,
                next(parts),
                next(parts),
                next(parts),
                generation,
                repeats);
    }

    // The parts are read in the order in which they were added.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T> T next(Iterator<?> parts) {
        return (T) parts.next();
    }

    private static @Nullable String replace(@Nullable String text, String from, String to) {
        return text == null ? null : text.replace(from, to);
    }

    private static @Nullable String orNull(String version) {
        return version.isEmpty() ? null : version;
    }
}
