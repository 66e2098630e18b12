package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.support.Interner;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.PassView;
import dev.reckon.internal.view.Write;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A pass as the history keeps it. Most passes differ only in their numbers and their resource's name, so the rest is
 * held once.
 *
 * @param shape the pass with no numbers, and with a mark in place of the name
 * @param versions those before and after each write, separated by spaces
 */
record KeptPass(PassView shape, long number, long startedAtMicros, double durationMillis, String versions) {
    // No name or text that is kept has this character.
    private static final String NAME = "\0";
    private static final Interner<PassView> SHAPES = new Interner<>();

    static KeptPass of(PassView pass, String name) {
        PassView shape = with(pass, 0, Instant.EPOCH, 0, text -> text.replace(name, NAME), () -> "");
        StringJoiner versions = new StringJoiner(" ");
        for (Write write : pass.writes()) {
            versions.add(requireNonNullElse(write.versionBefore(), ""))
                    .add(requireNonNullElse(write.versionAfter(), ""));
        }
        return new KeptPass(
                SHAPES.intern(shape),
                pass.number(),
                ChronoUnit.MICROS.between(Instant.EPOCH, pass.startedAt()),
                pass.durationMillis(),
                versions.toString());
    }

    PassView view(String name) {
        Iterator<String> each = List.of(versions.split(" ", -1)).iterator();
        return with(
                shape,
                number,
                Instant.EPOCH.plus(startedAtMicros, ChronoUnit.MICROS),
                durationMillis,
                text -> text.replace(NAME, name),
                each::next);
    }

    private static PassView with(
            PassView pass,
            long number,
            Instant startedAt,
            double millis,
            UnaryOperator<String> names,
            Supplier<String> versions) {
        List<Cause> causes = new ArrayList<>();
        for (Cause cause : pass.causes()) {
            causes.add(new Cause(
                    cause.type(),
                    cause.object() == null ? null : names.apply(cause.object()),
                    cause.fields(),
                    cause.manager(),
                    cause.note()));
        }
        List<Write> writes = new ArrayList<>();
        for (Write write : pass.writes()) {
            writes.add(new Write(
                    write.verb(),
                    write.kind(),
                    write.namespace(),
                    names.apply(write.name()),
                    write.outcome(),
                    orNull(versions.get()),
                    orNull(versions.get()),
                    write.fields(),
                    write.warnings()));
        }
        return new PassView(
                number,
                startedAt,
                millis,
                pass.result(),
                pass.message(),
                causes,
                writes,
                pass.droppedFields(),
                pass.totalWrites(),
                pass.thrown());
    }

    private static @Nullable String orNull(String version) {
        return version.isEmpty() ? null : version;
    }
}
