package dev.reckon.internal.reconcile.restarts;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The places under {@code reckon.restarts.max-concurrent}, which all reconcilers of an application share. */
public class RestartPlaces {
    /** A primary, and since when it has been in its stage. */
    public record Entry(OperatorSpec spec, StoredObject primary, Instant since) {}

    private record Source(OperatorSpec spec, Feed primaries, Index stages, Consumer<Ref> wake) {
        List<StoredObject> in(RestartStage stage) {
            return primaries.peekByIndex(stages, stage.name());
        }
    }

    private final int limit;
    private final Queue<String> gone = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean due = new AtomicBoolean();
    private final Clocks clocks;
    private final List<Source> sources = new CopyOnWriteArrayList<>();
    // Places that are given, and perhaps not stored yet.
    private final Set<String> promised = new HashSet<>();

    /** With a limit of 0, nothing is staged. */
    public RestartPlaces(int limit, Clocks clocks) {
        this.limit = limit;
        this.clocks = clocks;
    }

    public boolean isOn() {
        return limit > 0;
    }

    /** Counts the primaries of a reconciler, and wakes those that wait when a place may have come free. */
    public void follow(OperatorSpec spec, Feed primaries, Consumer<Ref> wake) {
        if (!isOn() || !spec.stagesRestarts()) {
            return;
        }
        sources.add(new Source(
                spec,
                primaries,
                new Index(primary -> List.of(stageOf(primary, spec).name())),
                wake));
        primaries.listen((change, origin) -> {
            RestartStage before = stageOf(change.before(), spec);
            RestartStage after = stageOf(change.after(), spec);
            if (before != after
                    && (before == RestartStage.RESTARTING
                            || (before == RestartStage.QUEUED && after != RestartStage.RESTARTING))) {
                due.set(true);
            }
            if (change.after() == null) {
                gone.add(change.latest().uid());
            }
        });
    }

    /** Wakes as many of those that wait as there are places, if one may have come free. Called by one thread, often. */
    public void tick() {
        for (String uid = gone.poll(); uid != null; uid = gone.poll()) {
            settled(uid);
        }
        if (due.getAndSet(false)) {
            for (Source source : sources) {
                source.in(RestartStage.QUEUED).stream()
                        .filter(primary -> !Conditions.isTrue(
                                primary.tree("status"), source.spec().conditionBeside("Paused")))
                        .limit(limit)
                        .forEach(primary -> source.wake().accept(primary.ref()));
            }
        }
    }

    /**
     * Gives a primary a place if one is free, and returns whether it has.
     *
     * @param store notes the place in its status
     */
    public boolean take(String uid, Runnable store) {
        // Outside the lock, as it may wait. The watch of another reconciler may be behind after a failover.
        if (!sources.stream().allMatch(source -> source.primaries().catchUp())) {
            return false;
        }
        synchronized (this) {
            Set<String> holders = new HashSet<>(promised);
            sources.forEach(source -> source.in(RestartStage.RESTARTING).forEach(each -> holders.add(each.uid())));
            holders.remove(uid);
            if (holders.size() >= limit) {
                return false;
            }
            promised.add(uid);
        }
        // If this throws, the write may have landed all the same, so the promise stands until a later pass knows.
        store.run();
        settled(uid);
        return true;
    }

    /** Takes in that the caches show whether a primary holds a place. */
    synchronized void settled(String uid) {
        promised.remove(uid);
    }

    public int limit() {
        return limit;
    }

    public int count(RestartStage stage) {
        return sources.stream().mapToInt(source -> source.in(stage).size()).sum();
    }

    /** Returns the first so many of each reconciler's primaries in a stage. */
    public Stream<Entry> in(RestartStage stage, int most) {
        return sources.stream()
                .flatMap(source -> source.in(stage).stream()
                        .sorted(Comparator.comparing(StoredObject::ref))
                        .limit(most)
                        .map(primary -> new Entry(source.spec(), primary, since(conditionOf(primary, source.spec())))));
    }

    /** Returns for how long the oldest place has been held. */
    public long oldestSeconds() {
        return in(RestartStage.RESTARTING, Integer.MAX_VALUE)
                .mapToLong(
                        place -> Duration.between(place.since(), clocks.now()).toSeconds())
                .max()
                .orElse(0);
    }

    static RestartStage stageOf(@Nullable StoredObject primary, OperatorSpec spec) {
        return primary == null || primary.isDeleting()
                ? RestartStage.NONE
                : RestartStage.of(conditionOf(primary, spec));
    }

    private static @Nullable JsonObject conditionOf(StoredObject primary, OperatorSpec spec) {
        try {
            return Conditions.find(primary.tree("status"), spec.conditionBeside(RestartStage.CONDITION));
        } catch (UnfitObjectException unreadable) {
            return null;
        }
    }

    private Instant since(@Nullable JsonObject condition) {
        try {
            return Instant.parse(Trees.text(condition, "lastTransitionTime"));
        } catch (DateTimeParseException edited) {
            return clocks.now();
        }
    }
}
