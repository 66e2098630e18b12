package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Remote;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.NoteId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The other clusters that one pass has turned to, and the inventory's entries for them. */
final class Spokes {
    private static final Duration IN_A_PLAN = Duration.ofSeconds(30);

    /**
     * A cluster of the inventory that the pass cannot reach.
     *
     * @param standing of the first Secret that has led there
     */
    record Lost(ClusterEntry entry, String name, Standing standing) {}

    private final Site home;
    private final Owner owner;
    private final Caller caller;
    private final Family.Start start;
    private final RemoteClusters clusters;
    private final Controller controller;
    private final StoredObject primary;
    private final Map<Access, Optional<Usage>> usages = new HashMap<>();
    // A primary is woken if what it saw last is outdated, so a pass looks only once.
    private final Map<Usage, Standing> seen = new HashMap<>();
    private final Map<Access, Spoke> named = new LinkedHashMap<>();
    private final List<Spoke> all = new ArrayList<>();
    private final Map<String, Spoke> reached = new HashMap<>();

    Spokes(Site home, Owner owner, Caller caller, Family.Start start, RemoteClusters clusters, Controller controller) {
        this.home = home;
        this.owner = owner;
        this.caller = caller;
        this.start = start;
        this.clusters = clusters;
        this.controller = controller;
        this.primary = home.ownership().owner();
    }

    /** Returns them in the order in which the pass has turned to them, whether or not it has reached them. */
    List<Spoke> all() {
        return all;
    }

    Set<Access> named() {
        return named.keySet();
    }

    /** Returns the inventory's entries by their names. */
    Map<String, ClusterEntry> entries() {
        Map<String, ClusterEntry> entries = new TreeMap<>();
        owner.record().all(NoteId.CLUSTER).forEach((name, note) -> entries.put(name, ClusterEntry.parse(note)));
        return entries;
    }

    @Nullable
    ClusterEntry entryOf(Spoke spoke) {
        JsonObject note = owner.record().get(new NoteId(NoteId.CLUSTER, spoke.id()));
        return note == null ? null : ClusterEntry.parse(note);
    }

    /**
     * Opens the connections of the inventory all at once, and drops the notes of the clusters that have been given up.
     */
    void prepare() {
        Map<String, ClusterEntry> entries = entries();
        entries.values().forEach(entry -> entry.accesses().forEach(this::use));
        owner.record()
                .remove(owner.record().ids().stream()
                        .filter(id -> !id.cluster().isEmpty() && !entries.containsKey(id.cluster()))
                        .toList());
    }

    /** Returns the cluster that the reconciler asks for. */
    Spoke name(Access access) {
        Spoke spoke = named.get(access);
        if (spoke == null) {
            // A cluster that has been in use is worth a moment, or every restart would report it as connecting.
            Standing standing = look(
                    access, usages.containsKey(access) || owner.writer().reportedGeneration() == primary.generation());
            spoke = standing.session() == null ? null : reached.get(ClusterEntry.nameOf(standing.uid()));
            spoke = spoke != null ? spoke : open(access, standing);
            named.put(access, spoke);
        }
        if (!spoke.named.isEmpty()) {
            spoke.children().declarations().allowRepeats();
        }
        spoke.named.add(access);
        ClusterEntry entry = entryOf(spoke);
        if (entry != null && entry.accesses().add(access)) {
            hold(access);
            store(entry);
        }
        return spoke;
    }

    /** Turns to the clusters of the inventory that the pass has not named, and returns all that it cannot reach. */
    List<Lost> reachTheRest() {
        List<Lost> lost = new ArrayList<>();
        entries().forEach((id, entry) -> {
            Lost first = null;
            for (Access access : entry.accesses()) {
                if (!reached.containsKey(id)) {
                    Standing standing = named.containsKey(access)
                            ? requireNonNull(named.get(access)).standing()
                            : look(access, true);
                    if (standing.session() == null) {
                        first = first != null ? first : new Lost(entry, access.nameFor(primary.ref()), standing);
                    } else if (standing.uid().equals(entry.uid())) {
                        open(access, standing);
                    } else if (first == null) {
                        first = new Lost(
                                entry,
                                "that " + access.nameFor(primary.ref()) + " once led to",
                                new Standing(
                                        Remote.State.UNREACHABLE,
                                        "That Secret now leads to another. Name one that leads there.",
                                        entry.uid(),
                                        null));
                    }
                }
            }
            if (!reached.containsKey(id) && first != null) {
                lost.add(first);
            }
        });
        return lost;
    }

    void store(ClusterEntry entry) {
        owner.record().put(entry.id(), entry.toJson());
    }

    /** Takes a cluster and all notes on it out of the inventory. */
    void drop(Spoke spoke) {
        List<NoteId> notes = new ArrayList<>(notesOf(spoke));
        notes.add(new NoteId(NoteId.CLUSTER, spoke.id()));
        owner.record().remove(notes);
    }

    List<NoteId> notesOf(Spoke spoke) {
        return owner.record().ids().stream()
                .filter(id -> id.cluster().equals(spoke.id()))
                .toList();
    }

    /** Keeps a Secret, without which the children that it has made could not be removed. */
    void hold(Access access) {
        Optional.ofNullable(home.reads().get(KindId.SECRET, access.secret()))
                .ifPresent(secret -> owner.holds().hold(secret, primary));
    }

    private Optional<Usage> use(Access access) {
        caller.guard().goesAbroad();
        return usages.computeIfAbsent(access, same -> {
            StoredObject secret = access.isValid() ? home.reads().get(KindId.SECRET, access.secret()) : null;
            String encoded = secret == null ? "" : Trees.text(secret.tree("data"), access.key());
            if (secret == null || encoded.isEmpty()) {
                return Optional.empty();
            }
            Usage usage =
                    clusters.use(controller, home, access, Base64.getDecoder().decode(encoded));
            caller.redactor().note(secret);
            Optional.ofNullable(usage.connection.config())
                    .ifPresent(config -> caller.redactor().note(KindId.SECRET, config.secrets()));
            return Optional.of(usage);
        });
    }

    private Standing look(Access access, boolean patiently) {
        Duration longest = caller.outside().isSkipped() ? IN_A_PLAN : patiently ? Connection.PATIENCE : Duration.ZERO;
        return use(access)
                .map(usage -> seen.computeIfAbsent(usage, same -> usage.look(primary.ref(), longest)))
                .orElseGet(() -> Standing.invalid(
                        !access.isValid()
                                ? "That cannot name a Secret, or \"" + access.key()
                                        + "\" one of its keys. Correct the name."
                                : home.reads().get(KindId.SECRET, access.secret()) == null
                                        ? "Its Secret does not exist. Create or restore that."
                                        : "Its Secret has nothing under the key \"" + access.key()
                                                + "\". Put a kubeconfig there."));
    }

    private Spoke open(Access access, Standing standing) {
        String plain = access.nameFor(primary.ref());
        String name = all.stream().anyMatch(other -> other.name().equals(plain)) ? plain + ":" + access.key() : plain;
        Usage usage = use(access).orElse(null);
        Spoke spoke = new Spoke(name, access, usage, standing);
        Session session = standing.session();
        KubeCluster cluster = session == null ? clusters.nowhere() : session.cluster;
        ReconcilerFeeds feeds = session == null
                ? home.reads().feeds().elsewhere(name, cluster.caches(), (change, origin) -> {})
                : requireNonNull(usage).feedsIn(session, primary.ref(), name);
        ClusterEntry entry = entryOf(spoke);
        Family.Memo memo = start.elsewhere().getOrDefault(spoke.id(), Family.Memo.NONE);
        Site site = new Site(
                spoke,
                cluster,
                start.writers().create(cluster, name, memo.unconfirmed()),
                home.reads().elsewhere(feeds),
                new ClusterNotes(owner.record(), spoke.id(), () -> enrol(spoke)),
                new Ownership(feeds.spec(), primary, entry == null ? Set.of() : entry.owners()));
        spoke.attach(site, new ChildSet(site, owner, caller.in(name), memo.children(), start.resync()));
        all.add(spoke);
        if (session != null) {
            reached.put(spoke.id(), spoke);
            if (entry != null) {
                // kubectl replace drops it.
                owner.finalizer().restore();
                entry.owners().add(primary.uid());
                store(entry);
            }
            spoke.attempt(() -> {
                site.writer().confirmWrites(!primary.isDeleting());
                spoke.children().gather(start.vanished());
            });
        }
        return spoke;
    }

    private ClusterEntry enrol(Spoke spoke) {
        Set<Access> accesses = spoke.named.isEmpty() ? Set.of(spoke.access) : spoke.named;
        owner.finalizer().require();
        accesses.forEach(this::hold);
        return new ClusterEntry(spoke.uid(), accesses, Set.of(primary.uid()), Set.of());
    }
}
