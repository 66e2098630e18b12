package dev.reckon.internal.reconcile;

import dev.reckon.ClusterException;
import dev.reckon.Pass;
import dev.reckon.RetryAfter;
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

/**
 * Repeats the calls of {@code remember} that have no result when their primary is deleted. Each is a lambda inside
 * {@code reconcile}, so that method is replayed up to it, with writes that go nowhere.
 */
final class CallFinder {
    private static final Logger LOG = LoggerFactory.getLogger(CallFinder.class);

    /** Ends a replay. */
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Stop() {
            super("A clean-up has run reconcile as far as it needs to.", null, false, false);
        }
    }

    private final TypedReconciler<?> reconciler;
    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final Family.Factory families;
    private final Remembered remembered;

    CallFinder(
            TypedReconciler<?> reconciler,
            Site site,
            Owner owner,
            Caller caller,
            Family.Factory families,
            Remembered remembered) {
        this.families = families;
        this.reconciler = reconciler;
        this.site = site;
        this.owner = owner;
        this.caller = caller;
        this.remembered = remembered;
    }

    /** Returns why some call still has no result, or null if all have one. */
    @Nullable
    RuntimeException settleAll() {
        // Each replay gets past the calls that are settled by then, and so reaches one more.
        for (List<String> open = remembered.unsettled(); !open.isEmpty(); open = remembered.unsettled()) {
            Map<String, Pass.IdempotentCall<?>> found = new HashMap<>(remembered.openCalls());
            String obstacle = open.stream().anyMatch(found::containsKey) ? "" : replay(found);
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

    /** Collects the calls that {@code reconcile} reaches, and returns what ended it. */
    private String replay(Map<String, Pass.IdempotentCall<?>> found) {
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
                        Effects.SKIP,
                        caller.guard(),
                        caller.outside().claims().onlyLooking(record, unwritten.finalizer())),
                new Announcer((subject, warning, reason, message) -> {}, seen, caller.redactor(), ""),
                new LentParts(),
                failure -> {});
        DefaultPass pass =
                new DefaultPass(
                        nowhere,
                        unwritten,
                        unheard,
                        families.create(
                                nowhere,
                                unwritten,
                                unheard,
                                new Family.Start(
                                        ChildMemo.NONE,
                                        Map.of(),
                                        false,
                                        List.of(),
                                        (other, name, open) -> PretendWriter.toNowhere(cluster.clocks()))),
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
                        throw new Stop();
                    }
                };
        return new CurrentPass(caller.guard(), true, unfit -> {}).during(() -> {
            try {
                reconciler.reconcile(pass.handOut(reconciler.draft(unheard.lent(), seen)), pass);
                return "it returns before that call";
            } catch (Stop stop) {
                return "it comes to another call first";
            } catch (Exception e) {
                LOG.debug(
                        "The replay of reconcile ended early.",
                        caller.redactor().clean(e));
                return "it ends with: " + e.getMessage();
            }
        });
    }
}
