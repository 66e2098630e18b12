package dev.reckon.internal.reconcile.children;

import dev.reckon.Ref;
import dev.reckon.Remote;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.UnconfirmedWrite;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.outside.HeldObject;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.removal.ChildTeardown;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.reconcile.removal.OtherClusters;
import dev.reckon.internal.reconcile.removal.PassFacts;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All children of one primary during a pass. This class knows those in its own cluster, and a subclass adds other
 * clusters.
 */
public class Family {
    /** Makes the family of each pass of one reconciler. */
    @FunctionalInterface
    public interface Factory {
        Factory AT_HOME = Family::new;

        Family create(Site site, Owner owner, Caller caller, Start start);
    }

    /** Makes a pass's writer for another cluster, given what the primary calls that. */
    @FunctionalInterface
    public interface Writers {
        ObjectWriter create(KubeCluster cluster, String name, List<UnconfirmedWrite> unconfirmed);
    }

    /** What one pass has learnt of another cluster, for the next. */
    public record Memo(ChildMemo children, List<UnconfirmedWrite> unconfirmed) {
        public static final Memo NONE = new Memo(ChildMemo.NONE, List.of());
    }

    /**
     * What the children of a pass start from.
     *
     * @param elsewhere by the names of the clusters' entries in the inventory
     * @param vanished the children that left their watch, and may only have lost their label
     */
    public record Start(
            ChildMemo home, Map<String, Memo> elsewhere, boolean resync, List<Change> vanished, Writers writers) {}

    protected final Site site;
    protected final Owner owner;
    protected final Caller caller;
    protected final Start start;
    protected final ChildSet home;

    protected Family(Site site, Owner owner, Caller caller, Start start) {
        this.site = site;
        this.owner = owner;
        this.caller = caller;
        this.start = start;
        this.home = new ChildSet(site, owner, caller, start.home(), start.resync());
    }

    /** Returns one of the same sort for another pass. */
    public Factory factory() {
        return Factory.AT_HOME;
    }

    public final ChildSet home() {
        return home;
    }

    /** Returns the children in each cluster that the pass has turned to so far. */
    protected List<ChildSet> sets() {
        return List.of(home);
    }

    /**
     * Serves {@link Pass#cluster(String, String)}.
     *
     * @param checkWritable throws unless the reconciler may write
     * @param onUnfit hears of each object that a list leaves out
     */
    public Remote cluster(Ref secret, String key, Runnable checkWritable, Consumer<StoredObject> onUnfit) {
        OperatorSpec spec = site.reads().feeds().spec();
        throw new TerminalException(
                spec.ownsRemotely().isEmpty()
                        ? spec.type().getSimpleName()
                                + " calls cluster(...). Add the kinds of its children there to ownsRemotely in its @Operator."
                        : "A pass with no API server cannot reach another cluster. Test it with @ReckonTest and a second control plane.");
    }

    /**
     * Returns whether a request that got no answer may have gone to another cluster, while the primary's own answers.
     */
    public boolean mayHaveFailedElsewhere() {
        return false;
    }

    /** Brings children back into sight before the reconciler counts them. */
    public void gather() {
        home.gather(start.vanished());
    }

    /** Puts what must outlive the primary out of the garbage collector's reach, and brings the inventory up to date. */
    public final void secure() {
        sets().forEach(ChildSet::secure);
    }

    /** Lets the rolls take their steps, and deletes the undeclared children that the rules let go. */
    public Leftovers.Result prune(PassFacts pass) {
        return home.prune(pass, OtherClusters.NONE).and(abandoned(), null);
    }

    /** Returns what keeps the primary from being ready, or null. Call it once the reconciler has returned. */
    public @Nullable NotReadyReason notReadyReason() {
        return NotReadyReason.worstOf(sets().stream().map(ChildSet::notReadyReason));
    }

    /** Returns why a server did not take a child, if it did not. */
    public final @Nullable NotReadyReason refusal() {
        return NotReadyReason.worstOf(sets().stream().map(ChildSet::refusal));
    }

    /** Returns the message of a primary that waits for a deleted child to go, if it does. */
    public final @Nullable String lingering() {
        return sets().stream()
                .map(ChildSet::lingering)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    public final boolean hasRolls() {
        return sets().stream().anyMatch(ChildSet::hasRolls);
    }

    /** Returns the condition that names the leftovers, or nothing if the pass ended too early to know. */
    public final Optional<WantedCondition> condition() {
        return sets().stream()
                .flatMap(set -> set.condition().stream())
                .reduce((one, other) -> one.message().isEmpty()
                        ? other
                        : one.withMessage(Texts.shorten((one.message() + "\n" + other.message()).strip())));
    }

    /** Returns whether the primary may have children that its own cluster does not show. */
    public final boolean isAbroad() {
        return !owner.record().all(NoteId.CLUSTER).isEmpty();
    }

    /**
     * Deletes what it can of a deleted primary's children, and returns null once nothing more is to go.
     *
     * @param withKind whether the primary's CRD is being deleted
     */
    public ChildTeardown.@Nullable Wait tearDown(boolean withKind) {
        String abandoned = abandoned();
        return abandoned != null
                ? new ChildTeardown.Wait(abandoned, false)
                : tearDownAtHome(withKind, OtherClusters.NONE, Set.of());
    }

    /**
     * Really takes from the children the consent to lose them that a replay of the reconciler has taken from its
     * copies.
     *
     * @param doubtful whether the replay has ended early, and might have gone on to take more
     */
    public final void withdrawConsentLike(Family replayed, boolean doubtful) {
        List<String> inDoubt = new ArrayList<>();
        replayed.sets().forEach(set -> inDoubt.addAll(set.storeWithdrawnConsent(start.writers(), doubtful)));
        if (!inDoubt.isEmpty()) {
            caller.announcer().leftInDoubt(inDoubt);
        }
    }

    /** Returns whether the pass could use each cluster that has children, as far as it has turned to them. */
    public boolean sawAll() {
        return true;
    }

    /** Turns to all clusters that have children, and returns why one of them cannot be reached, or null. */
    public @Nullable String outOfSight() {
        return null;
    }

    /** Leaves all children of a deleted primary as they are. */
    public void orphan() {
        home.undeclareAll();
    }

    /**
     * Tears down the children in the primary's own cluster.
     *
     * @param needed the objects that have to stay held
     */
    protected final ChildTeardown.@Nullable Wait tearDownAtHome(
            boolean withKind, OtherClusters others, Set<HeldObject> needed) {
        // A child that the primary holds would wait for the teardown, which waits for it.
        owner.holds().release(held -> {
            StoredObject object = site.cluster().caches().newest(held.kind(), held.ref());
            return object != null && home.isChild(object) && !needed.contains(held);
        });
        return home.undeclareAll().run(withKind, others);
    }

    /** Returns the children that are declared so far, and those that exist. It never waits. */
    public final Stream<ObjectKey> known() {
        return sets().stream().flatMap(ChildSet::known);
    }

    public final ChildReport.All report() {
        List<ChildReport.All> all = sets().stream().map(ChildSet::report).toList();
        return all.size() == 1
                ? all.get(0)
                : new ChildReport.All(
                        all.stream().flatMap(each -> each.children().stream()).toList(),
                        all.get(0).complete(),
                        all.stream().mapToInt(ChildReport.All::omitted).sum());
    }

    /** Returns what the next pass should know of the other clusters. */
    public Map<String, Memo> memos() {
        return Map.of();
    }

    /**
     * Returns why the children that an earlier version of the reconciler has made in other clusters cannot be looked
     * after.
     */
    private @Nullable String abandoned() {
        return owner.record().all(NoteId.CLUSTER).keySet().stream()
                .findFirst()
                .map(name ->
                        "It has children in another cluster, and the reconciler no longer has ownsRemotely. Put that back. To leave them where they are, remove the annotation "
                                + owner.record().annotation(new NoteId(NoteId.CLUSTER, name)) + ".")
                .orElse(null);
    }
}
