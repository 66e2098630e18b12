package dev.reckon.internal.reconcile;

import dev.reckon.ClusterException;
import dev.reckon.Pass;
import dev.reckon.RetryAfter;
import dev.reckon.internal.cluster.CurrentPass;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.PretendWriter;
import dev.reckon.internal.reconcile.children.Announcer;
import dev.reckon.internal.reconcile.children.ChildMemo;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the call that a clean-up has to repeat. It is a lambda inside {@code reconcile}, so that method is run up to
 * it, with writes that go nowhere.
 */
final class CallFinder {
    private static final Logger LOG = LoggerFactory.getLogger(CallFinder.class);

    /** Ends the run. */
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Stop() {
            super("A clean-up has run reconcile as far as it needs to.", null, false, false);
        }
    }

    private final TypedReconciler<?> reconciler;
    private final PassScope real;
    private final Remembered remembered;

    CallFinder(TypedReconciler<?> reconciler, PassScope real, Remembered remembered) {
        this.reconciler = reconciler;
        this.real = real;
        this.remembered = remembered;
    }

    /** Repeats a call that has no result. */
    void settle(String name) {
        Map<String, Pass.IdempotentCall<?>> found = new HashMap<>(remembered.openCalls());

        PassScope scope = pretending();
        Pass pass = new DefaultPass(scope, new ChildSet(scope, ChildMemo.NONE, false), remembered) {
            @Override
            public <E extends Exception> String remember(String other, Pass.IdempotentCall<E> call) {
                found.put(other, call);
                return remembered.value(other).orElseThrow(Stop::new);
            }

            @Override
            public void forget(String other) {
                throw new Stop();
            }
        };
        String obstacle = new CurrentPass(real.guard(), true, unfit -> {}).during(() -> {
            try {
                reconciler.reconcile(reconciler.draft(scope, scope.primary().current()), pass);
                return "it returns before that call";
            } catch (Stop stop) {
                return "it comes to another call first";
            } catch (Exception e) {
                LOG.debug(
                        "The search for the call \"{}\" ended early.",
                        name,
                        real.redactor().clean(e));
                return "it ends with: " + e.getMessage();
            }
        });
        Pass.IdempotentCall<?> call = found.get(name);
        if (call == null) {
            throw new IllegalStateException("The call for \"" + name
                    + "\" has no result, so what it makes may exist. To repeat it, reconcile has to reach it, but "
                    + obstacle.replaceFirst("\\.$", "") + ". Restore what reconcile needs, or remove the annotation "
                    + remembered.annotation(name) + " and clean up by hand.");
        }
        try {
            remembered.remember(name, call);
        } catch (RetryAfter | ClusterException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(
                    "The call for \"" + name + "\" has no result, so the clean-up repeats it, and it fails with " + e
                            + ". If it has made nothing, remove the annotation " + remembered.annotation(name) + ".",
                    e);
        }
    }

    private PassScope pretending() {
        ObjectWriter writer = PretendWriter.toNowhere(real.cluster().clocks());
        PrimaryWriter primary = new PrimaryWriter(
                real.cluster(),
                writer,
                real.reads().feeds().spec(),
                PrimaryWriter.NoOps.NONE,
                real.primary().current());
        return new PassScope(
                real.cluster(),
                real.reconcilers(),
                new Announcer((subject, warning, reason, message) -> {}, primary.current(), real.redactor()),
                real.guard(),
                real.reads(),
                writer,
                primary,
                real.redactor(),
                new LentParts(),
                failure -> {});
    }
}
