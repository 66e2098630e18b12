package dev.reckon.dashboard;

import dev.reckon.internal.history.Inquiry;
import dev.reckon.internal.history.PassView;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of a resource's timeline: a pass or an Event. */
record Moment(Instant at, @Nullable PassView pass, Inquiry.@Nullable Event event) {
    /** Returns them newest first. An Event's time has no fractions, and a pass comes before its Event. */
    static List<Moment> of(List<PassView> passes, List<Inquiry.Event> events) {
        return Stream.concat(
                        events.stream().map(event -> new Moment(event.at().plusMillis(999), null, event)),
                        passes.stream().map(pass -> new Moment(pass.startedAt(), pass, null)))
                .sorted(Comparator.comparing(Moment::at).reversed())
                .toList();
    }
}
