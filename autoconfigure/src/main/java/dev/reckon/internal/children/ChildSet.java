package dev.reckon.internal.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.json.KindId;
import dev.reckon.internal.json.Raw;
import dev.reckon.internal.ledger.ChildRecord;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ChildView;
import dev.reckon.internal.write.Receipt;
import dev.reckon.internal.write.Superseded;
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
    private final Roster roster;
    private final Map<String, DeclaredChild<?>> declared = new LinkedHashMap<>();
    private boolean finalizerNeeded;
    private boolean complete;
    private String blocking = "";

    public ChildSet(Family family, Checks checks) {
        this.family = family;
        this.checks = checks;
        this.ownership = new Ownership(
                family.spec().name(), family.sources().shard(), family.primary().current());
        this.roster = new Roster(family, ownership);
    }

    public Children declarer() {
        return new Declarer(this, List.of(), Set.of());
    }

    /** Brings children back into sight before the reconciler counts them. */
    public void gather(List<Raw> vanished) {
        vanished.forEach(roster::recover);
        family.memory().rehomed &= !family.resync();
        if (!family.sources().shard().isEmpty()
                && (family.resync() || roster.all().isEmpty())) {
            roster.rehome();
        }
    }

    public List<Raw> owned(Class<?> type) {
        return roster.of(family.spec().owned(type, KindId.of(type)));
    }

    /** Marks an object that is about to be created as a child. */
    public void enrol(KindId kind, Ref ref, JsonObject body) {
        // The reconciler creates because it has counted, so the count must have missed no one.
        for (Raw child = checks.vanished().poll();
                child != null;
                child = checks.vanished().poll()) {
            if (!family.access().caches().isBuried(child) && roster.recover(child)) {
                throw new Superseded(child + " lost its label during the pass.");
            }
        }
        roster.rehome();
        roster.searchUnlabelled(kind, ref.namespace());
        ownership.mark(body, ref, Placement.CREATED);
        guard(ref, Placement.CREATED);
    }

    public Ref locate(Class<?> type, KindId kind, Ref given) {
        checks.open().run();
        family.spec().owned(type, kind);
        Ref ref = family.access()
                .locate(kind, given, family.primary().current().ref().namespace());
        if (!requireNonNull(family.sources().owned().get(kind)).covers(ref)) {
            throw new TerminalException("The child " + kind.describe(ref)
                    + " is outside the operator's scope. Add its namespace to reckon.namespaces.");
        }
        return ref;
    }

    /** Returns what keeps the primary from being ready, or null. Call it once the reconciler has returned. */
    public @Nullable Shortfall shortfall() {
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
        blocking = worst.id;
        String message = (isFailed(worst) ? "" : "Waiting for ") + worst.id + ": "
                + worst.standing().why() + ".";
        return new Shortfall(isFailed(worst), isFailed(worst) ? worst.reason : "ChildNotReady", message, retryAfter);
    }

    /** Deletes the children that are no longer declared and may be pruned. */
    public void prune() {
        List<Raw> surplus = undeclared();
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
        new Removal(family, ownership).remove(surplus);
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
            roster.listLive().forEach(roster::relabel);
            family.memory().listedForTeardown = true;
        }
        declared.clear();
        complete = true;
        List<Raw> children = roster.all();
        if (orphaning || children.stream().anyMatch(ownership::isStripped)) {
            return null;
        }
        children.removeIf(child -> Placement.storedOn(child).retain());
        Raw lingering = new Removal(family, ownership).remove(children);
        if (lingering == null) {
            return null;
        }
        blocking = lingering.toString();
        return "Waiting for " + lingering + ": "
                + Standing.terminating(lingering).why() + ".";
    }

    /** Returns the children for the ledger. A pass that ended early leaves the rest as they were. */
    public List<ChildRecord> records(List<Receipt> receipts) {
        Map<String, String> written = new HashMap<>();
        for (Receipt receipt : receipts) {
            if (receipt.isChange() && receipt.after() != null) {
                written.put(
                        receipt.kind().describe(receipt.ref()), receipt.after().version());
            }
        }
        Map<String, ChildRecord> records = new LinkedHashMap<>();
        if (!complete) {
            family.previous().forEach(child -> records.put(child.kind().describe(child.ref()), child));
        }
        for (DeclaredChild<?> child : declared.values()) {
            List<String> after =
                    child.declaration.needs().stream().map(need -> need.id).toList();
            records.put(
                    child.id,
                    record(
                            child.declaration.kind(),
                            child.declaration.ref(),
                            child.lastStanding(),
                            after,
                            child.placement.order(),
                            written,
                            child.answer));
        }
        if (complete) {
            undeclared().stream()
                    .sorted(Comparator.comparing(Raw::ref))
                    .limit(MOST_UNDECLARED)
                    .forEach(child -> {
                        ChildRecord before = roster.previous(child.kind(), child.ref());
                        Placement placement = Placement.storedOn(child);
                        List<String> after = before == null ? List.of() : before.after();
                        records.put(
                                child.toString(),
                                record(
                                        child.kind(),
                                        child.ref(),
                                        undeclaredStanding(child, placement),
                                        after,
                                        placement.order(),
                                        written,
                                        0));
                    });
        }
        return List.copyOf(records.values());
    }

    boolean contains(DeclaredChild<?> child) {
        return child.equals(declared.get(child.id));
    }

    <T extends KubernetesObject> Child<T> declare(Declaration<T> declaration) {
        DeclaredChild<T> child = new DeclaredChild<>(family, declaration);
        if (declaration.ref().name().isEmpty()) {
            throw new TerminalException("A declared " + declaration.kind().name()
                    + " has no name. Give it one, or use create for a generated name.");
        } else if (declared.putIfAbsent(child.id, child) != null) {
            throw new TerminalException(
                    child.id + " is declared twice in one pass. Declare it once, with all its fields.");
        }
        guard(declaration.ref(), child.placement);
        new Keeper(family, ownership, roster, child).keep();
        return child;
    }

    private void guard(Ref ref, Placement placement) {
        if (!finalizerNeeded && ownership.needsFinalizer(ref, placement)) {
            family.primary().finalizer(true);
            finalizerNeeded = true;
        }
    }

    private List<Raw> undeclared() {
        return roster.all(child -> !declared.containsKey(child.toString()));
    }

    private Standing undeclaredStanding(Raw child, Placement placement) {
        if (child.isDeleting()) {
            return Standing.terminating(child);
        } else if (family.primary().current().isDeleting() && !placement.retain()) {
            return Standing.waiting("it is deleted once the children after it are gone");
        } else if (placement.prune() == null) {
            return new Standing(ChildView.Status.CREATED, "");
        }
        return new Standing(
                ChildView.Status.LEFT_OVER,
                placement.prune()
                        ? "it is no longer declared"
                        : "it is no longer declared, and is kept because it may hold data");
    }

    private ChildRecord record(
            KindId kind,
            Ref ref,
            Standing standing,
            List<String> after,
            int order,
            Map<String, String> written,
            long answer) {
        String id = kind.describe(ref);
        ChildRecord before = roster.previous(kind, ref);
        String lastWritten = written.getOrDefault(id, before == null ? null : before.lastWritten());
        String message = Texts.shorten(family.redactor().clean(standing.why()));
        return new ChildRecord(
                kind,
                ref,
                standing.status(),
                message,
                after.isEmpty() ? List.of() : after,
                order,
                id.equals(blocking),
                lastWritten,
                answer);
    }

    private static boolean isFailed(DeclaredChild<?> child) {
        return child.standing().status() == ChildView.Status.FAILED;
    }
}
