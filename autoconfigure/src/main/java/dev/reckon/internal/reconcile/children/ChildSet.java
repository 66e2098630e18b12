package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ChildView;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The children of one pass: those that it declares, and those that exist. */
public final class ChildSet {
    // A report lists this many children that are not declared, such as the Pods of a pool.
    private static final int MOST_UNDECLARED = 100;

    private final OperatorSpec spec;
    private final KubeCluster cluster;
    private final ReconcilerFeeds feeds;
    private final PrimaryWriter primary;
    private final PassGuard guard;
    private final Ownership ownership;
    private final ChildContext context;
    private final ApplyMemo memo;
    private final ChildFinder finder;
    private final ChildApplier applier;
    private final ChildRemover remover;
    private final Map<ObjectKey, DeclaredChild<?>> declared = new LinkedHashMap<>();
    private boolean finalizerNeeded;
    private boolean complete;
    private @Nullable ObjectKey blocking;

    public ChildSet(
            KubeCluster cluster,
            TrackedReads reads,
            ObjectWriter writer,
            PrimaryWriter primary,
            Redactor redactor,
            PassGuard guard,
            ChildMemo previous,
            boolean resync) {
        this.feeds = reads.feeds();
        this.spec = feeds.spec();
        this.cluster = cluster;
        this.primary = primary;
        this.guard = guard;
        this.ownership = new Ownership(spec.name(), feeds.shard(), primary.current());
        this.context = new ChildContext(cluster.discovery(), reads, ownership, redactor);
        this.memo = new ApplyMemo(cluster.clocks(), previous, resync);
        this.finder = new ChildFinder(cluster, reads, writer, ownership, previous.searches());
        this.applier = new ChildApplier(cluster, reads, writer, primary, ownership, finder, memo);
        this.remover = new ChildRemover(cluster.caches(), writer, ownership);
    }

    public Children declarer() {
        return new ChildDeclarer(this, List.of(), Set.of());
    }

    /**
     * Brings children back into sight before the reconciler counts them.
     *
     * @param unwatched whether they may have lost their labels while no watch was running
     */
    public void gather(List<StoredObject> vanished, boolean unwatched) {
        if (unwatched) {
            finder.suspectUnlabelled();
        }
        finder.gather(vanished, memo.isResync());
    }

    /** Returns what the next pass should know. */
    public ChildMemo memo() {
        if (complete) {
            memo.keepOnly(declared.keySet());
        }
        return memo.toMemo(finder.searches());
    }

    public List<StoredObject> owned(Class<?> type) {
        return finder.of(spec.owned(type, KindId.of(type)));
    }

    /** Marks an object that is about to be created as a child. */
    public void enrol(KindId kind, Ref ref, JsonObject body) {
        // A reconciler creates after counting its children. If one was out of sight then, this would be one too many.
        for (StoredObject child = guard.pollVanished(); child != null; child = guard.pollVanished()) {
            if (!cluster.caches().isBuried(child) && finder.recover(child)) {
                throw new Superseded(child + " lost its label during the pass.");
            }
        }
        finder.rehome();
        finder.searchUnlabelled(kind, ref.namespace());
        ownership.mark(body, ref, Placement.CREATED);
        addFinalizerFor(ref, Placement.CREATED);
    }

    public Ref locate(Class<?> type, KindId kind, Ref given) {
        guard.checkCurrent();
        spec.owned(type, kind);
        Ref ref = cluster.locate(kind, given, primary.current().ref().namespace());
        if (!requireNonNull(feeds.owned().get(kind)).covers(ref)) {
            throw new TerminalException("The child " + kind.describe(ref)
                    + " is outside the operator's scope. Add its namespace to reckon.namespaces.");
        }
        return ref;
    }

    /** Returns what keeps the primary from being ready, or null. Call it once the reconciler has returned. */
    public @Nullable NotReadyReason notReadyReason() {
        complete = true;
        DeclaredChild<?> worst = null;
        Duration retryAfter = null;
        for (DeclaredChild<?> child : declared.values()) {
            retryAfter =
                    retryAfter == null || Duration.ZERO.equals(child.retryAfter()) ? child.retryAfter() : retryAfter;
            if (!child.isReady() && (worst == null || (child.isFailed() && !worst.isFailed()))) {
                worst = child;
            }
        }
        if (worst == null) {
            return null;
        }
        blocking = worst.key;
        String message = (worst.isFailed() ? "" : "Waiting for ") + worst.key + ": "
                + worst.status().why() + ".";
        return new NotReadyReason(
                worst.isFailed(), worst.isFailed() ? worst.reason() : "ChildNotReady", message, retryAfter);
    }

    /** Deletes the children that are no longer declared and may be pruned. */
    public void prune() {
        List<StoredObject> surplus = undeclared();
        if (surplus.isEmpty()) {
            return;
        }
        surplus.removeIf(child -> !Boolean.TRUE.equals(Placement.storedOn(child).prune()));
        for (DeclaredChild<?> child : declared.values()) {
            // The failed child may be the replacement of an old one, so old ones in its namespace stay.
            String namespace = child.declaration.ref().namespace();
            if (child.isFailed()) {
                surplus.removeIf(old -> namespace.isEmpty()
                        || old.ref().namespace().isEmpty()
                        || old.ref().namespace().equals(namespace));
            }
        }
        if (surplus.stream().anyMatch(ownership::isStripped)) {
            primary.confirmAlive();
        }
        remover.remove(surplus);
    }

    /** Returns whether any child, declared or left, would be mishandled without the finalizer. */
    public boolean needsFinalizer() {
        return finalizerNeeded
                || undeclared().stream()
                        .anyMatch(child -> ownership.needsFinalizer(child.ref(), Placement.storedOn(child)));
    }

    /**
     * Deletes the children of a primary that is being deleted.
     *
     * @param orphaning whether the primary has been seen with the {@code orphan} finalizer
     * @return what it waits for, or null if nothing is left to do
     */
    public @Nullable String tearDown(boolean orphaning) {
        finder.listForTeardown();
        declared.clear();
        complete = true;
        List<StoredObject> children = finder.all();
        if (orphaning || children.stream().anyMatch(ownership::isStripped)) {
            return null;
        }
        children.removeIf(child -> Placement.storedOn(child).retain());
        StoredObject lingering = remover.remove(children);
        if (lingering == null) {
            return null;
        }
        blocking = lingering.key();
        return "Waiting for " + lingering + ": "
                + ChildStatus.terminating(lingering).why() + ".";
    }

    public ChildReport.All report() {
        List<ChildReport> reports = new ArrayList<>();
        for (DeclaredChild<?> child : declared.values()) {
            List<ObjectKey> after =
                    child.declaration.needs().stream().map(need -> need.key).toList();
            reports.add(report(child.kind, child.ref, child.lastStatus(), after, child.placement));
        }
        if (complete) {
            undeclared().stream()
                    .sorted(Comparator.comparing(StoredObject::ref))
                    .limit(MOST_UNDECLARED)
                    .forEach(child -> {
                        Placement placement = Placement.storedOn(child);
                        reports.add(
                                report(child.kind(), child.ref(), undeclaredStatus(child, placement), null, placement));
                    });
        }
        return new ChildReport.All(reports, complete);
    }

    boolean contains(DeclaredChild<?> child) {
        return child.equals(declared.get(child.key));
    }

    <T extends KubernetesObject> Child<T> declare(Declaration<T> declaration) {
        DeclaredChild<T> child = new DeclaredChild<>(context, declaration);
        if (declaration.ref().name().isEmpty()) {
            throw new TerminalException("A declared " + declaration.kind().name()
                    + " has no name. Give it one, or use create for a generated name.");
        } else if (declared.putIfAbsent(child.key, child) != null) {
            throw new TerminalException(
                    child.key + " is declared twice in one pass. Declare it once, with all its fields.");
        }
        addFinalizerFor(declaration.ref(), child.placement);
        applier.reconcile(child);
        return child;
    }

    private void addFinalizerFor(Ref ref, Placement placement) {
        if (!finalizerNeeded && ownership.needsFinalizer(ref, placement)) {
            primary.finalizer(true);
            finalizerNeeded = true;
        }
    }

    private List<StoredObject> undeclared() {
        return finder.all(child -> !declared.containsKey(child.key()));
    }

    private ChildStatus undeclaredStatus(StoredObject child, Placement placement) {
        if (child.isDeleting()) {
            return ChildStatus.terminating(child);
        } else if (primary.current().isDeleting() && !placement.retain()) {
            return ChildStatus.waiting("it is deleted once the children after it are gone");
        } else if (placement.prune() == null) {
            return new ChildStatus(ChildView.Status.CREATED, "");
        }
        return new ChildStatus(
                ChildView.Status.LEFT_OVER,
                placement.prune()
                        ? "it is no longer declared"
                        : "it is no longer declared, and is kept because it may hold data");
    }

    private ChildReport report(
            KindId kind, Ref ref, ChildStatus status, @Nullable List<ObjectKey> after, Placement placement) {
        String message = Texts.shorten(context.redactor().clean(status.why()));
        return new ChildReport(
                kind,
                ref,
                status.status(),
                message,
                after,
                placement.order(),
                ObjectKey.of(kind, ref).equals(blocking));
    }
}
