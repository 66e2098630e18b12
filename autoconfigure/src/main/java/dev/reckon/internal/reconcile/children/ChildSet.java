package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.ChildRecord;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ChildView;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The children of one pass: those that it declares, and those that exist. */
public final class ChildSet {
    // The ledger lists this many children that are not declared, such as the Pods of a pool.
    private static final int MOST_UNDECLARED = 100;

    private final Family family;
    private final Checks checks;
    private final Ownership ownership;
    private final ChildFinder finder;
    private final Map<ObjectKey, DeclaredChild<?>> declared = new LinkedHashMap<>();
    private boolean finalizerNeeded;
    private boolean complete;
    private @Nullable ObjectKey blocking;

    public ChildSet(Family family, Checks checks) {
        this.family = family;
        this.checks = checks;
        this.ownership = new Ownership(
                family.spec().name(), family.sources().shard(), family.primary().current());
        this.finder = new ChildFinder(family, ownership);
    }

    public Children declarer() {
        return new ChildDeclarer(this, List.of(), Set.of());
    }

    /** Brings children back into sight before the reconciler counts them. */
    public void gather(List<StoredObject> vanished) {
        vanished.forEach(finder::recover);
        family.memory().rehomed &= !family.resync();
        if (!family.sources().shard().isEmpty()
                && (family.resync() || finder.all().isEmpty())) {
            finder.rehome();
        }
    }

    public List<StoredObject> owned(Class<?> type) {
        return finder.of(family.spec().owned(type, KindId.of(type)));
    }

    /** Marks an object that is about to be created as a child. */
    public void enrol(KindId kind, Ref ref, JsonObject body) {
        // The reconciler creates because it has counted, so the count must have missed no one.
        for (StoredObject child = checks.vanished().poll();
                child != null;
                child = checks.vanished().poll()) {
            if (!family.cluster().caches().isBuried(child) && finder.recover(child)) {
                throw new Superseded(child + " lost its label during the pass.");
            }
        }
        finder.rehome();
        finder.searchUnlabelled(kind, ref.namespace());
        ownership.mark(body, ref, Placement.CREATED);
        guard(ref, Placement.CREATED);
    }

    public Ref locate(Class<?> type, KindId kind, Ref given) {
        checks.open().run();
        family.spec().owned(type, kind);
        Ref ref = family.cluster()
                .locate(kind, given, family.primary().current().ref().namespace());
        if (!requireNonNull(family.sources().owned().get(kind)).covers(ref)) {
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
            retryAfter = retryAfter == null || Duration.ZERO.equals(child.retryAfter) ? child.retryAfter : retryAfter;
            if (!child.isReady() && (worst == null || (isFailed(child) && !isFailed(worst)))) {
                worst = child;
            }
        }
        if (worst == null) {
            return null;
        }
        blocking = worst.key;
        String message = (isFailed(worst) ? "" : "Waiting for ") + worst.key + ": "
                + worst.status().why() + ".";
        return new NotReadyReason(
                isFailed(worst), isFailed(worst) ? worst.reason : "ChildNotReady", message, retryAfter);
    }

    /** Deletes the children that are no longer declared and may be pruned. */
    public void prune() {
        List<StoredObject> surplus = undeclared();
        if (surplus.isEmpty()) {
            return;
        }
        surplus.removeIf(child -> !Boolean.TRUE.equals(Placement.storedOn(child).prune()));
        for (DeclaredChild<?> child : declared.values()) {
            // A failed child may have been meant to replace one of them, though hardly one in another namespace.
            String namespace = child.declaration.ref().namespace();
            if (isFailed(child)) {
                surplus.removeIf(old -> namespace.isEmpty()
                        || old.ref().namespace().isEmpty()
                        || old.ref().namespace().equals(namespace));
            }
        }
        if (surplus.stream().anyMatch(ownership::isStripped)) {
            family.primary().confirmAlive();
        }
        new ChildRemover(family, ownership).remove(surplus);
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
        if (!family.memory().listedForTeardown) {
            // The watches may not show yet that the collector has stripped the references.
            finder.listLive().forEach(finder::relabel);
            family.memory().listedForTeardown = true;
        }
        declared.clear();
        complete = true;
        List<StoredObject> children = finder.all();
        if (orphaning || children.stream().anyMatch(ownership::isStripped)) {
            return null;
        }
        children.removeIf(child -> Placement.storedOn(child).retain());
        StoredObject lingering = new ChildRemover(family, ownership).remove(children);
        if (lingering == null) {
            return null;
        }
        blocking = lingering.key();
        return "Waiting for " + lingering + ": "
                + ChildStatus.terminating(lingering).why() + ".";
    }

    /** Returns the children for the ledger. A pass that ended early leaves the rest as they were. */
    public List<ChildRecord> records(List<WriteResult> results) {
        Map<ObjectKey, String> written = new HashMap<>();
        for (WriteResult write : results) {
            if (write.isChange() && write.after() != null) {
                written.put(write.key(), write.after().version());
            }
        }
        Map<ObjectKey, ChildRecord> records = new LinkedHashMap<>();
        if (!complete) {
            family.previous().forEach(child -> records.put(child.key(), child));
        }
        for (DeclaredChild<?> child : declared.values()) {
            List<ObjectKey> after =
                    child.declaration.needs().stream().map(need -> need.key).toList();
            records.put(
                    child.key,
                    record(
                            child.declaration.kind(),
                            child.declaration.ref(),
                            child.lastStatus(),
                            after,
                            child.placement.order(),
                            written,
                            child.appliedDigest));
        }
        if (complete) {
            undeclared().stream()
                    .sorted(Comparator.comparing(StoredObject::ref))
                    .limit(MOST_UNDECLARED)
                    .forEach(child -> {
                        ChildRecord before = finder.previous(child.kind(), child.ref());
                        Placement placement = Placement.storedOn(child);
                        List<ObjectKey> after = before == null ? List.of() : before.after();
                        records.put(
                                child.key(),
                                record(
                                        child.kind(),
                                        child.ref(),
                                        undeclaredStatus(child, placement),
                                        after,
                                        placement.order(),
                                        written,
                                        0));
                    });
        }
        return List.copyOf(records.values());
    }

    boolean contains(DeclaredChild<?> child) {
        return child.equals(declared.get(child.key));
    }

    <T extends KubernetesObject> Child<T> declare(Declaration<T> declaration) {
        DeclaredChild<T> child = new DeclaredChild<>(family, declaration);
        if (declaration.ref().name().isEmpty()) {
            throw new TerminalException("A declared " + declaration.kind().name()
                    + " has no name. Give it one, or use create for a generated name.");
        } else if (declared.putIfAbsent(child.key, child) != null) {
            throw new TerminalException(
                    child.key + " is declared twice in one pass. Declare it once, with all its fields.");
        }
        guard(declaration.ref(), child.placement);
        new ChildApplier(family, ownership, finder, child).keep();
        return child;
    }

    private void guard(Ref ref, Placement placement) {
        if (!finalizerNeeded && ownership.needsFinalizer(ref, placement)) {
            family.primary().finalizer(true);
            finalizerNeeded = true;
        }
    }

    private List<StoredObject> undeclared() {
        return finder.all(child -> !declared.containsKey(child.key()));
    }

    private ChildStatus undeclaredStatus(StoredObject child, Placement placement) {
        if (child.isDeleting()) {
            return ChildStatus.terminating(child);
        } else if (family.primary().current().isDeleting() && !placement.retain()) {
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

    private ChildRecord record(
            KindId kind,
            Ref ref,
            ChildStatus status,
            List<ObjectKey> after,
            int order,
            Map<ObjectKey, String> written,
            long appliedDigest) {
        ObjectKey id = ObjectKey.of(kind, ref);
        ChildRecord before = finder.previous(kind, ref);
        String lastWritten = written.getOrDefault(id, before == null ? null : before.lastWritten());
        String message = Texts.shorten(family.redactor().clean(status.why()));
        return new ChildRecord(
                kind,
                ref,
                status.status(),
                message,
                after.isEmpty() ? List.of() : after,
                order,
                id.equals(blocking),
                lastWritten,
                appliedDigest);
    }

    private static boolean isFailed(DeclaredChild<?> child) {
        return child.status().status() == ChildView.Status.FAILED;
    }
}
