package dev.reckon.dashboard;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.history.Cause;
import dev.reckon.internal.history.Overview;
import dev.reckon.internal.history.PassView;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.history.RestartsView;
import dev.reckon.internal.history.Write;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.view.State;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts values into words, with times relative to one instant. Public methods are for templates. */
final class Wording {
    private static final String NONE = "–";

    // As the alert ReckonRestartStalled has it.
    private static final Duration LONGEST_RESTART = Duration.ofMinutes(30);

    private final Instant now;

    Wording(Instant now) {
        this.now = now;
    }

    public String key(Enum<?> value) {
        return Replies.wireName(value);
    }

    public String label(Enum<?> value) {
        return value.name().charAt(0)
                + key(value).substring(1).replace('_', value == WriteResult.Outcome.NO_OP ? '-' : ' ');
    }

    public String value(@Nullable Object value) {
        return value == null ? NONE : value.toString();
    }

    public String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public String counted(long count, String one, String many) {
        return count(count) + " " + (count == 1 ? one : many);
    }

    public String ago(@Nullable Instant then) {
        if (then == null) {
            return "never";
        }
        Duration age = Duration.between(then, now);
        return age.toSeconds() < 1 ? "just now" : span(age) + " ago";
    }

    public String until(Instant then) {
        Duration wait = Duration.between(now, then);
        return wait.toSeconds() < 1 ? "now" : "in " + span(wait);
    }

    /** Returns a time of day that reads the same wherever the operator and the browser are. */
    public String time(Instant then) {
        return DateTimeFormatter.ofPattern("HH:mm:ss 'UTC'", Locale.ROOT).format(then.atOffset(ZoneOffset.UTC));
    }

    /** As {@link #time}, with the date if that is not today's. */
    public String moment(Instant then) {
        LocalDate day = LocalDate.ofInstant(then, ZoneOffset.UTC);
        return (day.equals(LocalDate.ofInstant(now, ZoneOffset.UTC)) ? "" : day + " ") + time(then);
    }

    /** Returns why an action cannot work, or null. */
    public @Nullable String obstacleTo(String action, ResourceView resource, Overview overview) {
        return Actions.obstacleTo(action, resource, overview.leader());
    }

    public boolean isOverdue(RestartsView.Place place) {
        return Duration.between(place.since(), now).compareTo(LONGEST_RESTART) > 0;
    }

    /** Returns whether every place has been held for too long, so that the rollout does not go on. */
    public boolean hasStalled(RestartsView restarts) {
        return !restarts.restarting().isEmpty()
                && restarts.restarting().stream().allMatch(this::isOverdue)
                && (restarts.restarting().size() >= restarts.limit() || restarts.queued() == 0);
    }

    /** Returns whether the resource's message has stopped saying what its last error was. */
    public boolean hasOtherError(ResourceView resource) {
        return resource.lastError() != null && !resource.message().contains(resource.lastError());
    }

    /** Returns whether a later pass has shown the last error to be over. A pause shows nothing. */
    public boolean hasPastError(ResourceView resource) {
        return hasOtherError(resource) && resource.state() != State.PAUSED && resource.state() != State.PENDING;
    }

    public String pulse(Overview overview) {
        return overview.staleSince() != null ? "Stale" : overview.ready() ? "Live" : "Not ready";
    }

    public long passesIn(List<PassView> passes) {
        return passes.stream().mapToLong(pass -> pass.repeats() + 1L).sum();
    }

    public boolean mayBeCut(List<String> fields) {
        return fields.size() >= FieldPaths.MOST;
    }

    public String millis(double millis) {
        return millis >= 1000
                ? String.format(Locale.ROOT, "%,.1f s", millis / 1000)
                : String.format(Locale.ROOT, millis < 10 ? "%.1f ms" : "%.0f ms", millis);
    }

    /** Returns what follows the cause's object, or stands alone if it has none. */
    public String cause(Cause cause) {
        String subject = cause.object() == null ? "The resource " : "";
        return switch (cause.type()) {
            case CREATED -> subject + "was created";
            case CHANGED -> subject + "was changed";
            case DELETED -> subject + "was deleted";
            case STARTUP -> "This replica started, or became the leader";
            case RESYNC -> "The periodic resync";
            case MANUAL -> "Asked for";
            case MORE -> "Further causes, too many to keep";
            case TIMER -> "A timer that the reconciler set";
            case RETRY -> "A retry after a failure";
            case CONFLICT -> "A requeue after a conflict";
            case WAITING -> "Another look while waiting";
            case PROBE -> "A check whether the writes settle";
        };
    }

    /** Returns either the writes that were skipped or the rest, so that the skipped ones can be folded away. */
    public List<Write> writes(List<Write> writes, boolean skipped) {
        return writes.stream()
                .filter(write -> (write.outcome() == WriteResult.Outcome.SKIPPED) == skipped)
                .toList();
    }

    private static String span(Duration span) {
        if (span.toMinutes() < 1) {
            return span.toSeconds() + " s";
        }
        if (span.toHours() < 1) {
            return span.toMinutes() + " min";
        }
        return span.toDays() < 2 ? span.toHours() + " h" : span.toDays() + " d";
    }
}
