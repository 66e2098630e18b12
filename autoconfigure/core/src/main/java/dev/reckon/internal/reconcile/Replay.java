package dev.reckon.internal.reconcile;

import dev.reckon.Pass;
import dev.reckon.internal.cluster.CurrentPass;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.PretendWriter;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Announcer;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.ChildMemo;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.outside.Effects;
import dev.reckon.internal.reconcile.outside.Outside;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.record.Remembered;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the reconciler for a primary that is being deleted, as a plan would, with writes that go nowhere. */
record Replay(
        TypedReconciler<?> reconciler,
        Site site,
        Owner owner,
        Caller caller,
        Family.Factory families,
        Remembered remembered) {
    private static final Logger LOG = LoggerFactory.getLogger(Replay.class);

    /**
     * How far it got.
     *
     * @param calls those of {@code remember} that it has reached. It ends at the first with no result.
     * @param thrown what ended it; null if it returned
     * @param isWhole whether it has declared all that the reconciler wants
     */
    record Result(
            Family children,
            Map<String, Pass.IdempotentCall<?>> calls,
            @Nullable Exception thrown,
            boolean isWhole) {
        /** Returns a clause that says why it has not reached a call. */
        String ending() {
            return thrown == null
                    ? "it returns before that call"
                    : thrown instanceof Stop
                            ? "it comes to another call first"
                            : "it ends with: " + thrown.getMessage();
        }
    }

    /** Ends a replay. */
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Stop() {
            super("A deletion has run reconcile as far as it needs to.", null, false, false);
        }
    }

    /** @param calls false to only gather the children, as if the reconciler had ended at once */
    Result run(boolean calls) {
        Map<String, Pass.IdempotentCall<?>> found = new HashMap<>();
        KubeCluster cluster = site.cluster();
        StoredObject seen = owner.writer().current();
        ObjectWriter writer = PretendWriter.toNowhere(cluster.clocks());
        PrimaryWriter primary =
                new PrimaryWriter(cluster, writer, site.reads().feeds().spec(), PrimaryWriter.NoOps.NONE, seen);
        PrimaryRecord record = owner.record().writingTo(primary);
        Site nowhere = Site.home(cluster, writer, site.reads(), record, site.ownership());
        Owner unwritten =
                Owner.of(cluster, writer, site.reads(), primary, record, new RestartPlaces(0, cluster.clocks()));
        Caller unheard = new Caller(
                caller.guard(),
                new Outside(
                        Effects.REPLAY,
                        caller.guard(),
                        caller.outside().claims().onlyLooking(record, unwritten.finalizer())),
                new Announcer((subject, warning, reason, message) -> {}, seen, caller.redactor(), ""),
                new LentParts(),
                failure -> {});
        Family children = families.create(
                nowhere,
                unwritten,
                unheard,
                new Family.Start(
                        ChildMemo.NONE,
                        Map.of(),
                        false,
                        List.of(),
                        (other, name, open) -> PretendWriter.toNowhere(cluster.clocks())));
        DefaultPass pass =
                new DefaultPass(
                        nowhere,
                        unwritten,
                        unheard,
                        children,
                        new StatusEntries(nowhere, unwritten, unheard, StatusEntries.Memo.NONE),
                        remembered,
                        new Statements(site.reads().feeds().spec(), caller.redactor())) {
                    @Override
                    public <E extends Exception> String remember(String name, Pass.IdempotentCall<E> call) {
                        found.put(name, call);
                        return remembered.value(name).orElseThrow(Stop::new);
                    }

                    @Override
                    public void forget(String name) {
                        if (remembered.value(name).isPresent()) {
                            throw new Stop();
                        }
                    }
                };
        return new CurrentPass(caller.guard(), true, unfit -> {}).during(() -> {
            try {
                children.gather();
                if (!calls) {
                    throw new Stop();
                }
                reconciler.reconcile(pass.handOut(reconciler.draft(unheard.lent(), seen)), pass);
                return new Result(children, found, null, pass.said.gotToTheEnd());
            } catch (Exception e) {
                LOG.debug(
                        "The replay of reconcile ended early.",
                        caller.redactor().clean(e));
                return new Result(children, found, e, false);
            }
        });
    }
}
