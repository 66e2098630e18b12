package dev.reckon.internal.history;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.Migration;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.RecordRules;
import dev.reckon.internal.reconcile.record.StoredRecord;
import dev.reckon.internal.support.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the caches of all reconcilers know of one resource. */
record CachedPresent(
        Controller controller, Ref ref, Collection<Controller> all, ApiHealth health, WebhookHistory webhooks)
        implements Present {
    @Override
    public @Nullable Instant staleSince() {
        Instant silent = health.silentSince();
        return silent != null ? silent : controller.feeds().primary().failingSince(ref);
    }

    @Override
    public @Nullable Feed feedOf(KindId kind) {
        return controller.feeds().childrenOf(kind);
    }

    @Override
    public @Nullable String reconcilerOf(KindId kind, Ref child) {
        return all.stream()
                .filter(each -> each.spec().primaryKind().is(kind.group(), kind.name())
                        && each.feeds().primary().peek(child) != null)
                .map(each -> each.spec().name())
                .findFirst()
                .orElse(null);
    }

    @Override
    public List<StoredObject> children() {
        StoredObject primary = primary();
        if (primary == null) {
            return List.of();
        }
        return controller.feeds().children().stream()
                .flatMap(feed -> feed.peekByIndex(Index.OWNER, primary.uid()).stream())
                .filter(new Ownership(controller.spec(), primary)::isOurs)
                .toList();
    }

    @Override
    public List<WebhooksView.Refusal> refusals() {
        return webhooks.refusalsOf(controller.spec().primaryKind().describe(ref));
    }

    @Override
    public ResourceDetail.@Nullable Owner owner() {
        StoredObject primary = primary();
        if (primary == null || primary.ownerUid() == null) {
            return null;
        }
        List<Ref> names = new ArrayList<>(Migration.heirOf(primary).stream().toList());
        for (JsonElement reference : Trees.array(primary.tree("metadata"), "ownerReferences")) {
            Stream.of(ref.namespace(), "")
                    .forEach(namespace -> names.add(new Ref(namespace, Trees.text(reference, "name"))));
        }
        String labelled = primary.labels().get(Marks.RECONCILER);
        // Of several reconcilers of the owner's kind, the one that made the child comes first.
        return all.stream()
                .sorted(Comparator.comparing(each -> !each.spec().name().equals(labelled)))
                .flatMap(each -> names.stream()
                        .map(each.feeds().primary()::peek)
                        .filter(owner -> owner != null && owner.uid().equals(primary.ownerUid()))
                        .map(owner -> new ResourceDetail.Owner(
                                each.spec().name(),
                                owner.kind().name(),
                                owner.ref().namespace(),
                                owner.ref().name())))
                .findFirst()
                .orElse(null);
    }

    @Override
    public List<ResourceDetail.Call> remembered() {
        StoredObject primary = primary();
        if (primary == null) {
            return List.of();
        }
        boolean trusted = !Conditions.text(
                        primary.tree("status"), controller.spec().condition(), "reason")
                .equals(RecordRules.NOT_TRUSTED);
        return notesOf(primary).entrySet().stream()
                .filter(note -> note.getKey().topic().equals(NoteId.REMEMBERED)
                        && note.getValue().has("key"))
                .map(note -> new ResourceDetail.Call(
                        Texts.shorten(note.getKey().name()),
                        Texts.shorten(Trees.text(note.getValue(), "key")),
                        note.getValue().has("value"),
                        trusted))
                .toList();
    }

    @Override
    public List<String> heldBy() {
        StoredObject primary = primary();
        return primary == null
                ? List.of()
                : primary.finalizers().stream()
                        .map(finalizer -> Marks.holdersOf(primary, finalizer))
                        .filter(holders -> !holders.isEmpty())
                        .map(Texts::shorten)
                        .toList();
    }

    @Override
    public @Nullable StoredObject primary() {
        return controller.feeds().primary().peek(ref);
    }

    @Override
    public List<String> record() {
        StoredObject primary = primary();
        List<String> lines = new ArrayList<>();
        if (primary != null) {
            notesOf(primary).forEach((id, note) -> {
                if (id.topic().equals(NoteId.CLAIM)) {
                    lines.add("It claims the " + Trees.text(note, "sort") + " " + Trees.text(note, "id") + ".");
                } else if (id.topic().equals(NoteId.CLUSTER)) {
                    lines.add("It has children in the cluster of " + String.join(" and ", Trees.texts(note, "secrets"))
                            + ".");
                } else if (id.equals(NoteId.HELD)) {
                    Trees.texts(note, "objects")
                            .forEach(object -> lines.add("It holds " + object.replaceFirst("\\.?/+", " ") + "."));
                } else if (id.equals(NoteId.CREDENTIALS)) {
                    note.keySet().stream()
                            .filter(name -> !name.equals("for"))
                            .forEach(name -> lines.add("The password in the Secret " + name + " is installed."));
                }
            });
        }
        return lines.stream().map(Texts::shorten).sorted().toList();
    }

    private Map<NoteId, JsonObject> notesOf(StoredObject primary) {
        return new StoredRecord(primary, controller.spec().names(), true).claimed();
    }
}
