package dev.reckon.internal.reconcile.inventory;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.record.NoteId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The inventory's kinds of children: those that no watch shows from the start, and those that the garbage collector
 * would not take, which a later version of the reconciler may no longer own.
 */
public final class ChildKinds {
    private static final String KINDS = "kinds";

    private static final List<NoteId> NOTES = List.of(NoteId.KINDS, NoteId.ANY_KINDS, NoteId.UNSEEN_KINDS);

    private final Site site;
    private final NoteId id;
    // Each entry is an API version and a kind, and is found under its group and kind.
    private final Map<String, String> inUse = new HashMap<>(0);
    private final Set<String> unserved = new HashSet<>(0);
    private final Set<String> unseen = new HashSet<>(0);
    private @Nullable String obstacle;
    private boolean released;

    public ChildKinds(Site site) {
        this.site = site;
        this.id = site.ownership().isRemote() || site.reads().feeds().spec().ownsAnyKind()
                ? NoteId.ANY_KINDS
                : NoteId.KINDS;
    }

    /** Has the noted kinds watched. It costs nothing while the reconciler names them all. */
    public void watch() {
        for (String entry : noted().values()) {
            try {
                if (!isWatchedFromTheStart(entry)) {
                    watch(entry);
                }
            } catch (ApiFailure failure) {
                if (!failure.isAboutItsKind()) {
                    throw failure;
                }
                cannotSee(entry, failure.getMessage());
            }
        }
        if (id.equals(NoteId.ANY_KINDS) && (!unseen.isEmpty() || site.notes().get(NoteId.UNSEEN_KINDS) != null)) {
            store(noted());
        }
    }

    /** Returns why some children cannot be looked for, if that is so. */
    public @Nullable String obstacle() {
        return obstacle;
    }

    /** Returns whether a kind has been dropped, whose watch the next pass no longer keeps open. */
    public boolean hasReleasedAWatch() {
        return released;
    }

    /** Takes in a child that exists or is about to. {@link #store} has to follow. */
    public void add(KindId kind, Ref child, Placement placement) {
        if (!site.reads().feeds().owned().containsKey(kind)
                || (!site.ownership().wantsReference(child, placement)
                        && (!placement.retain() || Stake.canHaveData(kind)))) {
            add(kind);
        }
    }

    public void add(KindId kind) {
        String entry = kind.apiVersion() + " " + kind.name();
        inUse.putIfAbsent(keyOf(entry), entry);
    }

    public void store() {
        // A teardown finds the children of the kinds that the reconciler names.
        if (!inUse.isEmpty() && (!site.ownership().owner().isDeleting() || id.equals(NoteId.ANY_KINDS))) {
            Map<String, String> kinds = noted();
            kinds.putAll(inUse);
            store(kinds);
        }
    }

    /** Drops the kinds that the reconciler no longer owns, and of which no child is left. */
    public void dropDisowned() {
        if (id.equals(NoteId.KINDS) && !site.ownership().owner().isDeleting()) {
            drop(key -> false, key -> true);
        }
    }

    /** Drops all kinds that have no such child any more. Call it after a pass that has declared all its children. */
    void tidy(Set<ObjectKey> declared) {
        drop(
                key -> !inUse.containsKey(key),
                key -> declared.stream().noneMatch(child -> key.equals(child.group() + " " + child.kind())));
    }

    private void drop(Predicate<String> ifWatchedFromTheStart, Predicate<String> ifEmpty) {
        Map<String, String> kinds = noted();
        if (kinds.isEmpty()) {
            return;
        }
        for (Map.Entry<String, String> each : Map.copyOf(kinds).entrySet()) {
            boolean fixed = isWatchedFromTheStart(each.getValue());
            if (fixed
                    ? ifWatchedFromTheStart.test(each.getKey())
                    : isEmpty(each.getKey()) && ifEmpty.test(each.getKey())) {
                kinds.remove(each.getKey());
                inUse.remove(each.getKey());
                released |= !fixed;
            }
        }
        store(kinds);
    }

    private void watch(String entry) {
        String[] parts = entry.split(" ", 2);
        KindId kind = parts.length < 2 ? null : site.cluster().discovery().lookUp(parts[0], parts[1]);
        if (kind != null && site.reads().childFeed(kind) == null) {
            site.reads().watchChildren(kind);
        } else if (kind == null && site.cluster().health().isUnsettled()) {
            cannotSee(entry, "The API server does not serve it, and may still be starting.");
        } else if (kind == null) {
            unserved.add(keyOf(entry));
        }
    }

    private void cannotSee(String entry, String why) {
        unseen.add(entry);
        obstacle = "It has had children of the kind " + entry + ObjectKey.place(site.name())
                + ", which cannot be looked for. " + why
                + " Or delete them by hand, and " + (id.equals(NoteId.KINDS) ? "take that kind out of" : "remove")
                + " the annotation "
                + site.notes().annotation(id.equals(NoteId.KINDS) ? id : NoteId.UNSEEN_KINDS) + ".";
    }

    private boolean isEmpty(String key) {
        return site.reads().searchable().stream()
                .filter(kind -> key.equals(kind.group() + " " + kind.name()))
                .map(kind -> site
                        .reads()
                        .claiming(kind, site.ownership().owner().uid())
                        .stream()
                        .noneMatch(site.ownership()::isOurs))
                .findFirst()
                .orElse(unserved.contains(key));
    }

    private boolean isWatchedFromTheStart(String entry) {
        return site.reads().feeds().owned().keySet().stream()
                .anyMatch(kind -> keyOf(entry).equals(kind.group() + " " + kind.name()));
    }

    private Map<String, String> noted() {
        Map<String, String> kinds = new HashMap<>(0);
        for (NoteId note : NOTES) {
            Trees.texts(site.notes().get(note), KINDS).forEach(entry -> kinds.put(keyOf(entry), entry));
        }
        return kinds;
    }

    private void store(Map<String, String> kinds) {
        Map<NoteId, @Nullable JsonObject> edits = new HashMap<>();
        for (NoteId note : NOTES) {
            List<String> entries = kinds.values().stream()
                    .filter(entry -> note.equals(
                            id.equals(NoteId.ANY_KINDS) && unseen.contains(entry) ? NoteId.UNSEEN_KINDS : id))
                    .sorted()
                    .toList();
            edits.put(note, entries.isEmpty() ? null : Trees.holding(KINDS, Trees.strings(entries)));
        }
        site.notes().putAll(edits);
    }

    private static String keyOf(String entry) {
        return KindId.parse(entry, "").group() + " " + entry.substring(entry.indexOf(' ') + 1);
    }
}
