package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.Remote;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.removal.ChildTeardown;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.reconcile.removal.OtherClusters;
import dev.reckon.internal.reconcile.removal.PassFacts;
import dev.reckon.internal.reconcile.removal.Removal;
import dev.reckon.internal.reconcile.removal.Survivors;
import dev.reckon.internal.support.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * The children of a primary in its own cluster and in others. Each cluster has a set of its own, and this keeps them in
 * step.
 */
final class Fleet extends Family {
    // The Secrets that have been named beside all clusters of the inventory, and have never led anywhere.
    private static final NoteId STRANGERS = new NoteId("children", "unreached");
    // The clusters in which a teardown has left data.
    private static final NoteId DATA_LEFT = new NoteId("children", "data-left");
    private static final String NAMES = "names";
    private static final int MOST_NAMED = 3;

    private final Spokes spokes;
    private final Factory factory;
    private final Ref primary;
    private List<Spokes.Lost> lost = List.of();
    private boolean ranToItsEnd;

    Fleet(Site site, Owner owner, Caller caller, Start start, RemoteClusters clusters, Controller controller) {
        super(site, owner, caller, start);
        this.spokes = new Spokes(site, owner, caller, start, clusters, controller);
        this.factory = clusters.factory(controller);
        this.primary = site.ownership().owner().ref();
    }

    @Override
    public Factory factory() {
        return factory;
    }

    @Override
    protected List<ChildSet> sets() {
        return Stream.concat(Stream.of(home), spokes.all().stream().map(Spoke::children))
                .toList();
    }

    @Override
    public Remote cluster(Ref secret, String key, Runnable checkWritable, Consumer<StoredObject> onUnfit) {
        Access access = Access.of(site.cluster().locate(KindId.SECRET, secret, primary.namespace()), key);
        return new RemoteView(spokes.name(access), caller, checkWritable, onUnfit);
    }

    @Override
    public boolean mayHaveFailedElsewhere() {
        return !spokes.all().isEmpty() && !site.cluster().health().isUnsettled();
    }

    @Override
    public void gather() {
        super.gather();
        spokes.prepare();
    }

    @Override
    public Leftovers.Result prune(PassFacts pass) {
        ranToItsEnd = pass.ranToItsEnd();
        lost = spokes.reachTheRest();
        spokes.all().forEach(this::noteNeeds);
        List<FleetRules.Unreached> unreached = unreached();
        Function<ChildSet, FleetRules.Fates> fates = set -> FleetRules.whileAlive(set.existing());
        AtomicReference<Leftovers.Result> all = new AtomicReference<>(new Leftovers.Result(null, null));
        Consumer<Leftovers.Result> add = one -> all.updateAndGet(known -> known.and(one.obstacle(), one.lookAgain()));
        boolean dropped = false;
        for (Spoke spoke : usersFirst()) {
            PassFacts facts = aliasOf(spoke, unreached)
                    .map(alias -> pass.awaiting("the cluster " + alias.nameFor(primary) + ", which may be this one"))
                    .orElse(pass);
            if (spoke.attempt(() -> add.accept(spoke.children().prune(facts, around(spoke, fates))))
                    && facts.isWhole()) {
                dropped |= tidy(spoke);
            }
        }
        add.accept(home.prune(pass, around(null, fates)));
        if (pass.isWhole()) {
            noteStrangers(unreached);
        }
        spokes.entries().values().forEach(entry -> entry.accesses().forEach(spokes::hold));
        // Our own deletions cause no pass, and a connection stays open until a pass has done without it.
        boolean freed = sets().stream().anyMatch(ChildSet::waitsForAnotherCluster)
                && sets().stream().anyMatch(ChildSet::hasDeleted);
        return requireNonNull(all.get()).and(null, dropped || freed ? ChildSet.AT_ONCE : null);
    }

    @Override
    public @Nullable NotReadyReason notReadyReason() {
        return NotReadyReason.worstOf(Stream.of(trouble(ranToItsEnd), super.notReadyReason()));
    }

    @Override
    public ChildTeardown.@Nullable Wait tearDown(boolean withKind) {
        // An entry that is in doubt does not show, and its children would be left in silence.
        owner.record().requireTrusted();
        lost = spokes.reachTheRest();
        Function<ChildSet, FleetRules.Fates> fates =
                set -> FleetRules.atTeardown(set.undeclareAll().foresee(withKind));
        List<ChildTeardown.Wait> waits = new ArrayList<>();
        for (Spoke spoke : usersFirst()) {
            if (spokes.entryOf(spoke) != null) {
                spoke.attempt(() -> Optional.ofNullable(
                                spoke.children().beginTeardown().run(withKind, around(spoke, fates)))
                        .ifPresentOrElse(waits::add, () -> finish(spoke, fates.apply(spoke.children()))));
            }
        }
        Collection<ClusterEntry> left = spokes.entries().values();
        OtherClusters around = around(null, fates);
        int waitsBelow =
                left.isEmpty() ? 0 : FleetRules.hubWaitsBelow(fates.apply(home).passing());
        Optional.ofNullable(tearDownAtHome(
                        withKind,
                        child -> child.placement().order() < waitsBelow
                                ? Removal.Wait.OTHER_CLUSTER.of("a child in another cluster")
                                : around.keep(child),
                        left.stream()
                                .flatMap(entry -> entry.accesses().stream())
                                .map(Access::held)
                                .collect(Collectors.toSet())))
                .ifPresent(waits::add);
        NotReadyReason trouble = left.isEmpty() ? null : trouble(true);
        return trouble != null
                ? new ChildTeardown.Wait(trouble.message(), true)
                : waits.stream()
                        .min(Comparator.comparing(ChildTeardown.Wait::polls))
                        .map(first -> new ChildTeardown.Wait(
                                first.message(), waits.stream().anyMatch(ChildTeardown.Wait::polls)))
                        .orElse(null);
    }

    @Override
    public boolean sawAll() {
        return lost.isEmpty()
                && spokes.all().stream().allMatch(spoke -> spoke.isUsable() || spokes.entryOf(spoke) == null);
    }

    @Override
    public @Nullable String outOfSight() {
        lost = spokes.reachTheRest();
        return sawAll() ? null : requireNonNull(trouble(true)).message();
    }

    @Override
    public void orphan() {
        super.orphan();
        spokes.reachTheRest();
        spokes.all().forEach(spoke -> spoke.attempt(spoke.children()::leave));
    }

    @Override
    public Map<String, Memo> memos() {
        Map<String, Memo> memos = new HashMap<>(start.elsewhere());
        memos.keySet().retainAll(owner.record().all(NoteId.CLUSTER).keySet());
        spokes.all().stream()
                .filter(spoke -> !spoke.id().isEmpty())
                .forEach(spoke -> memos.put(
                        spoke.id(),
                        new Memo(spoke.children().memo(), spoke.site().writer().unconfirmed())));
        return Map.copyOf(memos);
    }

    /** A need is declared before its user, so this is the order in which one round gets furthest. */
    private List<Spoke> usersFirst() {
        List<Spoke> order = new ArrayList<>(spokes.all());
        Collections.reverse(order);
        return order;
    }

    /** Returns what the children in the other clusters mean for those in one, or with null, for those at home. */
    private OtherClusters around(@Nullable Spoke target, Function<ChildSet, FleetRules.Fates> fates) {
        Supplier<List<FleetRules.Neighbour>> neighbours = SingletonSupplier.of(() -> neighboursOf(target, fates));
        return child -> {
            Reason reason = FleetRules.keep(child, primary, neighbours.get());
            Set<String> left = reason == null && child.isOnce()
                    ? Trees.texts(owner.record().get(DATA_LEFT), NAMES)
                    : Set.of();
            return left.isEmpty()
                    ? reason
                    : Survivors.Rule.BESIDE_DATA.of(
                            "the data" + ObjectKey.place(left.iterator().next()));
        };
    }

    private List<FleetRules.Neighbour> neighboursOf(
            @Nullable Spoke target, Function<ChildSet, FleetRules.Fates> fates) {
        String id = target == null ? ClusterEntry.HUB : target.id();
        List<FleetRules.Neighbour> neighbours = new ArrayList<>();
        if (target != null) {
            neighbours.add(
                    new FleetRules.Neighbour(ObjectKey.HUB, true, SingletonSupplier.of(() -> fates.apply(home))));
        }
        lost.forEach(each -> neighbours.add(
                new FleetRules.Neighbour(each.name(), each.entry().needs().contains(id), null)));
        for (Spoke other : spokes.all()) {
            ClusterEntry entry = other.equals(target) ? null : spokes.entryOf(other);
            if (entry != null) {
                neighbours.add(new FleetRules.Neighbour(
                        other.name(),
                        entry.needs().contains(id),
                        other.isUsable() ? SingletonSupplier.of(() -> fates.apply(other.children())) : null));
            }
        }
        return neighbours;
    }

    /**
     * Notes in which clusters the children of one have needs, since that has to be known while it cannot be reached.
     */
    private void noteNeeds(Spoke spoke) {
        ClusterEntry entry = spokes.entryOf(spoke);
        Set<String> names = spoke.children().neededClusters();
        if (entry != null && !(names.isEmpty() && entry.needs().isEmpty())) {
            spoke.attempt(() -> {
                if (spoke.children().existing().stream()
                        .allMatch(child ->
                                Needs.storedOn(child.state()).elsewhere().isEmpty())) {
                    entry.needs().clear();
                }
                if (names.contains("")) {
                    entry.needs().add(ClusterEntry.HUB);
                }
                spokes.all().stream()
                        .filter(other ->
                                names.contains(other.name()) && !other.id().isEmpty())
                        .forEach(other -> entry.needs().add(other.id()));
                spokes.store(entry);
            });
        }
    }

    private List<FleetRules.Unreached> unreached() {
        Set<String> strangers = Trees.texts(owner.record().get(STRANGERS), NAMES);
        return spokes.all().stream()
                .filter(spoke -> spoke.id().isEmpty())
                .map(spoke -> new FleetRules.Unreached(
                        spoke.access,
                        addressOf(spoke),
                        strangers.contains(spoke.access.stored()),
                        spoke.standing().state() == Remote.State.CONNECTING))
                .toList();
    }

    private Optional<Access> aliasOf(Spoke spoke, List<FleetRules.Unreached> unreached) {
        ClusterEntry entry = unreached.isEmpty() ? null : spokes.entryOf(spoke);
        return entry == null
                ? Optional.empty()
                : FleetRules.alias(
                        entry,
                        addressOf(spoke),
                        spokes.named(),
                        unreached,
                        lost.stream()
                                .flatMap(each -> each.entry().accesses().stream())
                                .collect(Collectors.toSet()));
    }

    private void noteStrangers(List<FleetRules.Unreached> unreached) {
        Collection<ClusterEntry> entries = spokes.entries().values();
        boolean besideAll = !entries.isEmpty()
                && entries.stream().allMatch(entry -> spokes.named().containsAll(entry.accesses()));
        // One that is only just connecting would cost two writes for nothing.
        owner.record()
                .putTexts(
                        STRANGERS,
                        NAMES,
                        unreached.stream()
                                .filter(each -> each.stranger()
                                        || (besideAll
                                                && !each.connecting()
                                                && entries.stream()
                                                        .noneMatch(entry ->
                                                                entry.accesses().contains(each.access()))))
                                .map(each -> each.access().stored())
                                .collect(Collectors.toCollection(TreeSet::new)));
    }

    /**
     * Drops what a whole pass shows to be of no more use of a cluster's entry, and returns whether that was a Secret.
     */
    private boolean tidy(Spoke spoke) {
        ClusterEntry entry = spokes.entryOf(spoke);
        if (entry == null) {
            return false;
        } else if (spoke.named.isEmpty()
                ? spoke.site().notes().all(NoteId.ANY_KINDS.topic()).isEmpty()
                : spokes.notesOf(spoke).isEmpty()) {
            spokes.drop(spoke);
            return true;
        }
        boolean fewer = !spoke.named.isEmpty() && entry.accesses().retainAll(spoke.named);
        spokes.store(entry);
        return fewer;
    }

    /** Ends the teardown in one cluster for good, since what is deleted next may be that cluster itself. */
    private void finish(Spoke spoke, FleetRules.Fates left) {
        spoke.children().leave();
        if (FleetRules.dataOf(left).findAny().isPresent() || spoke.children().hasLeftClaims()) {
            Set<String> names = Trees.texts(owner.record().get(DATA_LEFT), NAMES);
            names.add(spoke.name());
            owner.record().putTexts(DATA_LEFT, NAMES, names);
        }
        spokes.drop(spoke);
    }

    /** With {@code withUnnamed}, the clusters count too that the pass has not named. */
    private @Nullable NotReadyReason trouble(boolean withUnnamed) {
        Map<String, Standing> troubled = new LinkedHashMap<>();
        for (Spokes.Lost each : lost) {
            boolean named = spokes.all().stream()
                    .anyMatch(spoke ->
                            spoke.id().isEmpty() && each.entry().accesses().contains(spoke.access));
            if (named || withUnnamed) {
                troubled.put(describe(each.name(), each.standing(), each.entry(), named), each.standing());
            }
        }
        for (Spoke spoke : spokes.all()) {
            if (!spoke.isUsable()
                    && lost.stream()
                            .noneMatch(each -> spoke.id().isEmpty()
                                    && each.entry().accesses().contains(spoke.access))) {
                troubled.put(
                        describe(spoke.name(), spoke.standing(), spokes.entryOf(spoke), !spoke.named.isEmpty()),
                        spoke.standing());
            }
        }
        if (troubled.isEmpty()) {
            return null;
        }
        List<String> failed = troubled.keySet().stream()
                .filter(text -> requireNonNull(troubled.get(text)).state() != Remote.State.CONNECTING)
                .toList();
        return failed.isEmpty()
                ? new NotReadyReason(
                        false, "Waiting", troubled.keySet().iterator().next(), null)
                : new NotReadyReason(
                        true,
                        NotReadyReason.CLUSTER_UNAVAILABLE,
                        failed.stream()
                                .limit(MOST_NAMED)
                                .collect(Collectors.joining(
                                        "\n",
                                        "",
                                        failed.size() > MOST_NAMED
                                                ? "\nAnd " + (failed.size() - MOST_NAMED) + " more."
                                                : "")),
                        // A connection tells when its own trouble ends.
                        spokes.all().stream().anyMatch(Spoke::hasFailed) ? Duration.ZERO : null);
    }

    private String describe(String name, Standing standing, @Nullable ClusterEntry entry, boolean named) {
        if (standing.state() == Remote.State.CONNECTING) {
            return "Waiting for the cluster " + name + " to answer.";
        }
        String cause = Texts.shorten(caller.redactor().clean(standing.cause()), 400);
        return "The cluster " + name + " is " + Texts.lower(standing.state()) + ". " + cause
                + (entry == null
                        ? ""
                        : " To give up on the children in it for good, "
                                + (named && !site.ownership().owner().isDeleting() ? "stop naming it and " : "")
                                + "remove the annotation " + owner.record().annotation(entry.id()) + ".");
    }

    private static String addressOf(Spoke spoke) {
        return spoke.usage == null ? "" : spoke.usage.connection.address();
    }
}
