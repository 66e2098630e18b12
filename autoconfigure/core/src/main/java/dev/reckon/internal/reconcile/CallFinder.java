package dev.reckon.internal.reconcile;

import dev.reckon.ClusterException;
import dev.reckon.Pass;
import dev.reckon.RetryAfter;
import dev.reckon.internal.reconcile.record.Remembered;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Repeats the calls of {@code remember} that have no result when their primary is deleted. Each is a lambda inside
 * {@code reconcile}, so that method is replayed up to it.
 */
final class CallFinder {
    private final Replay replay;
    private final Remembered remembered;

    CallFinder(Replay replay) {
        this.replay = replay;
        this.remembered = replay.remembered();
    }

    /** Returns why some call still has no result, or null if all have one. */
    @Nullable
    RuntimeException settleAll() {
        // Each replay gets past the calls that are settled by then, and so reaches one more.
        for (List<String> open = remembered.unsettled(); !open.isEmpty(); open = remembered.unsettled()) {
            Map<String, Pass.IdempotentCall<?>> found = new HashMap<>(remembered.openCalls());
            String obstacle = "";
            if (open.stream().noneMatch(found::containsKey)) {
                Replay.Result replayed = replay.run(true);
                found.putAll(replayed.calls());
                obstacle = replayed.ending();
            }
            String name = open.stream().filter(found::containsKey).findFirst().orElse(open.get(0));
            Pass.IdempotentCall<?> call = found.get(name);
            if (call == null) {
                return new IllegalStateException("The call for \"" + name
                        + "\" has no result, so what it makes may exist. To repeat it, reconcile has to reach it, but "
                        + obstacle.replaceFirst("\\.$", "")
                        + ". Restore what reconcile needs, or remove the annotation "
                        + remembered.annotation(name) + " and clean up by hand.");
            }
            try {
                remembered.remember(name, call);
            } catch (RetryAfter | ClusterException e) {
                return e;
            } catch (Exception e) {
                return new IllegalStateException(
                        "The call for \"" + name + "\" has no result, so the clean-up repeats it, and it fails with "
                                + e + ". If it has made nothing, remove the annotation " + remembered.annotation(name)
                                + ".",
                        e);
            }
        }
        return null;
    }
}
