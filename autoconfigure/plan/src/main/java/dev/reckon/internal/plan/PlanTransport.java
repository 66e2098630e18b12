package dev.reckon.internal.plan;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Call.Intent;
import dev.reckon.internal.client.MemoryCluster;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.client.WatchStream;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Merged;
import dev.reckon.internal.support.Clocks;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends each write as a dry run, and from then on answers as if it had been stored. The server forgets a dry run, so a
 * further write to the object is merged here, and the server judges the sum of both.
 */
final class PlanTransport implements ApiTransport {
    // The server refuses an object that refers to one of these, if it is missing.
    private static final Set<String> PREREQUISITES =
            Set.of("ServiceAccount", "Role", "ClusterRole", "PriorityClass", "RuntimeClass");

    private final ApiTransport live;
    private final Supplier<Journal> journal;
    private final MemoryCluster objects;
    private final Clocks clocks;
    final String cluster;

    /** The supplier gives the journal of the calling thread. The cluster is empty for that of the primaries. */
    PlanTransport(String cluster, ApiTransport live, Clocks clocks, Supplier<Journal> journal) {
        this.cluster = cluster;
        this.clocks = clocks;
        this.live = live;
        this.objects = MemoryCluster.overAServer(clocks);
        this.journal = journal;
    }

    @Override
    public Span send(Call call) {
        Intent intent = call.intent();
        if (intent == null || (intent.dryRun() && intent.sort() == Intent.Sort.CREATE)) {
            return live.send(call);
        }
        ObjectKey key = keyOf(intent);
        try {
            return write(intent, objects.get(key.in("")));
        } catch (ApiFailure failure) {
            if (!intent.dryRun() && !failure.is(ApiFailure.Meaning.CONFLICT) && !failure.is(ApiFailure.Meaning.GONE)) {
                journal.get().refused(key, failure.explanation());
            }
            throw failure;
        }
    }

    @Override
    public @Nullable StoredObject get(Resource resource, Ref ref) {
        MemoryCluster.Entry planned = objects.get(ObjectKey.of(resource.kind(), ref));
        return planned == null
                ? live.get(resource, ref)
                : Optional.ofNullable(planned.state())
                        .map(state -> state.seenAs(resource.kind()))
                        .orElse(null);
    }

    @Override
    public Listing list(Resource resource, Scope scope, Function<StoredObject, @Nullable StoredObject> keep) {
        Listing listing = live.list(resource, scope, keep);
        return new Listing(objects.over(listing.items(), resource.kind(), scope, keep), listing.version());
    }

    @Override
    public WatchStream watch(Resource resource, Scope scope, String version, boolean dedicated) {
        return live.watch(resource, scope, version, dedicated);
    }

    @Override
    public int dedicatedWatches() {
        return live.dedicatedWatches();
    }

    @Override
    public ApiTransport likewise(String name, ApiTransport other) {
        return new PlanTransport(name, other, clocks, journal);
    }

    @Override
    public void cancelFenced() {
        live.cancelFenced();
    }

    private Span write(Intent intent, MemoryCluster.@Nullable Entry planned) {
        KindId kind = intent.resource().kind();
        Span json = planned == null ? null : planned.json();
        if (intent.sort() == Intent.Sort.DELETE) {
            if (planned == null || planned.onServer()) {
                if (planned != null) {
                    Trees.object(intent.body(), "preconditions").remove("resourceVersion");
                }
                intent.body().add("dryRun", Trees.strings(List.of("All")));
                judge(intent, Call.delete(intent.resource(), intent.ref(), intent.body()));
            }
            // Its finalizers are taken to finish, so that the plan shows what is deleted after it.
            objects.delete(kind, intent.ref());
            return Span.of(Trees.bytes(Trees.of("kind", "Status")));
        }
        boolean creates = intent.sort() == Intent.Sort.CREATE
                || (intent.sort() == Intent.Sort.APPLY && Trees.at(intent.body(), "metadata", "uid") == null);
        if (planned != null && creates == (json != null)) {
            throw new Superseded(
                    keyOf(intent) + (creates ? " has been created" : " has been deleted") + " earlier in the plan.");
        }
        JsonObject result = creates
                ? create(intent, planned != null)
                : json == null
                        ? judge(intent, callOf(intent, intent.body()))
                        : amend(intent, json, requireNonNull(planned).onServer());
        return intent.dryRun()
                ? Span.of(Trees.bytes(result))
                : objects.put(kind, intent.ref(), result, !creates && (planned == null || planned.onServer()));
    }

    private JsonObject create(Intent intent, boolean replaces) {
        JsonObject body = intent.body();
        journal.get().declares(keyOf(intent), body);
        JsonObject created = judgeAsNew(intent, body, replaces || intent.sort() == Intent.Sort.CREATE, replaces);
        created = created != null ? created : objects.asCreated(body);
        noteGenerated(intent, body, created);
        return created;
    }

    /** Returns null if the server has no objection that would hold in a real run, and yet cannot give the result. */
    private @Nullable JsonObject judgeAsNew(Intent intent, JsonObject object, boolean post, boolean nameIsTaken) {
        JsonObject body = object.deepCopy();
        if (post) {
            Trees.ensure(body, "metadata").keySet().removeAll(Set.of("resourceVersion", "uid", "managedFields"));
        }
        try {
            return judge(intent, post ? Call.create(intent.resource(), intent.ref(), body) : callOf(intent, body));
        } catch (ApiFailure failure) {
            // The server validates before it finds the name taken. A Service's ports are taken too.
            if (nameIsTaken
                    && (failure.is(ApiFailure.Meaning.CONFLICT)
                            || (failure.is(ApiFailure.Meaning.INVALID)
                                    && intent.resource().kind().is("", "Service")))) {
                return null;
            }
            if (failure.is(ApiFailure.Meaning.OTHER)
                    && (failure.code() == 404 || (failure.code() == 403 && createsPrerequisite()))) {
                journal.get()
                        .note(
                                Note.Type.UNKNOWN,
                                "The server cannot judge " + shown(intent) + " before what it needs exists: "
                                        + failure.explanation(),
                                Set.of());
                return null;
            }
            throw failure;
        }
    }

    private JsonObject amend(Intent intent, Span planned, boolean onServer) {
        Resource resource = intent.resource();
        JsonObject wanted = Trees.object(planned.tree());
        JsonObject body = intent.body();
        if (intent.sort() == Intent.Sort.APPLY) {
            JsonObject merged = Merged.of(body, StoredObject.of(resource.kind(), planned), intent.manager());
            merged.remove("metadata");
            wanted.keySet().retainAll(Set.of("apiVersion", "kind", "metadata"));
            wanted.asMap().putAll(merged.asMap());
            body.keySet().retainAll(Set.of("metadata"));
        }
        MergePatch.apply(wanted, body);
        boolean toStatus = intent.sort() == Intent.Sort.STATUS;
        StoredObject real = onServer ? live.get(resource, intent.ref()) : null;
        if (real == null) {
            if (!toStatus) {
                judgeAsNew(intent, wanted, true, true);
            }
            return wanted;
        }
        JsonObject patch = MergePatch.between(real.tree(), wanted.deepCopy());
        patch.keySet().removeIf(member -> resource.hasStatus() && member.equals("status") != toStatus);
        Trees.object(patch, "metadata")
                .keySet()
                .retainAll(Set.of("labels", "annotations", "finalizers", "ownerReferences"));
        Call call = Call.patch(resource, intent.ref(), patch);
        JsonObject judged = judge(intent, toStatus ? call.toStatus() : call);
        JsonObject result = toStatus ? wanted : judged;
        if (resource.hasStatus()) {
            result.asMap().compute("status", (same, other) -> (toStatus ? judged : wanted).get("status"));
        }
        Trees.ensure(result, "metadata").add("managedFields", Trees.array(wanted, "metadata", "managedFields"));
        return result;
    }

    private JsonObject judge(Intent intent, Call call) {
        JsonObject reply = Trees.object(
                live.send(call.param("fieldManager", intent.manager()).param("dryRun", "All"), Span::tree));
        for (String warning : intent.dryRun() ? List.<String>of() : call.warnings()) {
            String kind = intent.resource().kind().name();
            // Only its text tells this warning from others.
            if (warning.startsWith("unknown field")) {
                journal.get()
                        .note(
                                Note.Type.UNKNOWN,
                                "The installed schema of " + kind + " would prune a field: " + warning
                                        + ". Update its CRD first.",
                                intent.sort() == Intent.Sort.STATUS ? Set.of() : Set.of(Concern.CHANGES));
            } else {
                journal.get().note(Note.Type.WARNING, kind + ": " + warning, Set.of());
            }
        }
        return reply;
    }

    private void noteGenerated(Intent intent, JsonObject body, JsonObject created) {
        Journal notes = journal.get();
        notes.generated(Trees.text(created, "metadata", "uid"));
        if (!shown(intent).equals(keyOf(intent))) {
            notes.generated(intent.ref().name());
            notes.note(Note.Type.UNKNOWN, "The name of " + shown(intent) + " is generated.", Set.of());
        }
        if (intent.resource().kind().is("", "Service")) {
            Difference.between(Trees.object(body, "spec"), Trees.object(created, "spec"), Difference.Depth.NAMES)
                    .stream()
                    .filter(each -> each.field().matches("clusterIP|.*[nN]odePort"))
                    .map(each -> Trees.text(each.after()))
                    .filter(value -> !value.isEmpty())
                    .forEach(notes::generated);
        }
    }

    private boolean createsPrerequisite() {
        return objects.entries().stream()
                .anyMatch(each ->
                        !each.onServer() && PREREQUISITES.contains(each.kind().name()));
    }

    private ObjectKey shown(Intent intent) {
        return journal.get().shown(keyOf(intent));
    }

    private ObjectKey keyOf(Intent intent) {
        return ObjectKey.of(intent.resource().kind(), intent.ref()).in(cluster);
    }

    private static Call callOf(Intent intent, JsonObject body) {
        Call call = intent.sort() == Intent.Sort.APPLY
                ? Call.apply(intent.resource(), intent.ref(), body)
                : Call.patch(intent.resource(), intent.ref(), body);
        return intent.sort() == Intent.Sort.STATUS ? call.toStatus() : call;
    }
}
