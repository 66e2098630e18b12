package dev.reckon.internal.cluster;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.model.Echoed;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Sends writes to the API server, and lays the replies over the caches. */
final class LiveWriter implements ObjectWriter {
    private static final Backoff RESEND = new Backoff(Duration.ofMillis(20), Duration.ofSeconds(1));
    private static final int MOST_POSTS = 5;

    private final KubeCluster cluster;
    private final String manager;
    private final Fence fence;
    private final Consumer<WriteResult> listener;
    private final List<UnconfirmedWrite> unconfirmed;
    private @Nullable Call lastCall;

    LiveWriter(
            KubeCluster cluster,
            String manager,
            Fence fence,
            Consumer<WriteResult> listener,
            List<UnconfirmedWrite> unconfirmed) {
        this.cluster = cluster;
        this.manager = manager;
        this.fence = fence;
        this.listener = listener;
        this.unconfirmed = new ArrayList<>(unconfirmed);
    }

    @Override
    public StoredObject create(KindId kind, Ref ref, JsonObject object) {
        return cluster.refusals().send(kind, ref, object, fence, () -> createOnce(kind, ref, object));
    }

    private StoredObject createOnce(KindId kind, Ref ref, JsonObject object) {
        String prefix = Trees.text(object, "metadata", "generateName");
        if (!ref.name().isEmpty()) {
            return post(kind, ref, object, false, false);
        } else if (prefix.isEmpty()) {
            throw new TerminalException(
                    "Cannot create a " + kind.name() + " with no name. Set its name or generateName.");
        }
        // The name is chosen here and not by the server, so that the request can be repeated.
        return Attempts.untilDone(
                kind.describe(new Ref(ref.namespace(), prefix + "*")),
                taken -> post(kind, new Ref(ref.namespace(), GeneratedNames.from(prefix)), object, true, false));
    }

    @Override
    public List<UnconfirmedWrite> unconfirmed() {
        return List.copyOf(unconfirmed);
    }

    @Override
    public void confirmWrites(boolean stillWanted) {
        while (!unconfirmed.isEmpty()) {
            UnconfirmedWrite unconfirmedWrite = unconfirmed.get(0);
            if (isKnownToLack(unconfirmedWrite) && stillWanted && unconfirmedWrite.creation() != null) {
                // The first request may still arrive. Creating the object under the same name now makes that one fail.
                unconfirmed.remove(0);
                post(unconfirmedWrite.kind(), unconfirmedWrite.ref(), unconfirmedWrite.creation(), true, true);
            } else {
                unconfirmed.remove(0);
            }
        }
    }

    @Override
    public StoredObject patch(StoredObject base, JsonObject patch, boolean toStatus) {
        List<List<String>> paths = FieldPaths.of(patch);
        Trees.ensure(patch, "metadata").addProperty("resourceVersion", base.version());
        Call call = Call.patch(resource(base.kind()), base.ref(), patch);
        Verb verb = toStatus ? Verb.STATUS : Verb.PATCH;

        StoredObject after =
                send(verb, base.kind(), base.ref(), base, toStatus ? call.toStatus() : call, objectOf(base.kind()));
        return stored(verb, base, after, () -> paths);
    }

    @Override
    public StoredObject apply(KindId kind, Ref ref, @Nullable StoredObject base, JsonObject intent) {
        JsonObject metadata = Trees.ensure(intent, "metadata");
        // An apply creates what is missing even with a version, but not with a UID. No object has version 1.
        metadata.addProperty("resourceVersion", base == null ? "1" : base.version());
        if (base != null) {
            metadata.addProperty("uid", base.uid());
        }
        try {
            StoredObject after = cluster.refusals()
                    .send(
                            kind,
                            ref,
                            intent,
                            fence,
                            () -> send(
                                    Verb.APPLY,
                                    kind,
                                    ref,
                                    base,
                                    Call.apply(resource(kind), ref, intent),
                                    objectOf(kind)));
            return stored(Verb.APPLY, base, after, () -> base == null ? List.of() : FieldPaths.between(base, after));
        } finally {
            metadata.remove("resourceVersion");
            metadata.remove("uid");
        }
    }

    @Override
    public @Nullable StoredObject tryApply(StoredObject base, JsonObject fields) {
        try {
            return StoredObject.of(base.kind(), dryRun(Call.apply(resource(base.kind()), base.ref(), fields)));
        } catch (ApiFailure failure) {
            requireRefusal(failure);
            return null;
        }
    }

    @Override
    public @Nullable ApiFailure tryCreate(KindId kind, Ref ref, JsonObject object) {
        try {
            dryRun(Call.create(resource(kind), ref, object));
            return null;
        } catch (ApiFailure failure) {
            // The server validates before it finds the name taken.
            return failure.is(ApiFailure.Meaning.CONFLICT) ? null : requireRefusal(failure);
        }
    }

    @Override
    public @Nullable ApiFailure tryPatch(StoredObject base, JsonObject patch) {
        Trees.ensure(patch, "metadata").addProperty("resourceVersion", base.version());
        try {
            dryRun(Call.patch(resource(base.kind()), base.ref(), patch));
            return null;
        } catch (ApiFailure failure) {
            return requireRefusal(failure);
        }
    }

    @Override
    public @Nullable StoredObject delete(Gate.Permit permit, boolean locked) {
        StoredObject base = permit.object();
        Means means = permit.means();
        if (locked && means == Means.EVICT) {
            // The server spends the budget before it looks at a precondition, so a version in that would block drains
            // for minutes.
            StoredObject live = cluster.caches().readLive(base.kind(), base.ref());
            if (live != null && live.digestWithoutStatus() != base.digestWithoutStatus()) {
                throw new Superseded(base + " changed before its eviction.");
            }
        }
        JsonObject options = Trees.of("propagationPolicy", means == Means.ORPHAN ? "Orphan" : "Background");
        options.add(
                "preconditions",
                locked && means != Means.EVICT
                        ? Trees.of("uid", base.uid(), "resourceVersion", base.version())
                        : Trees.of("uid", base.uid()));
        StoredObject last;
        try {
            last = send(
                            Verb.DELETE,
                            base.kind(),
                            base.ref(),
                            base,
                            means == Means.EVICT
                                    ? Call.evict(resource(base.kind()), base.ref(), options)
                                    : Call.delete(resource(base.kind()), base.ref(), options),
                            reply -> Span.textOf(reply.member("kind")).equals("Status")
                                    ? Optional.<StoredObject>empty()
                                    : Optional.of(StoredObject.of(base.kind(), reply)))
                    .orElse(null);
        } catch (ApiFailure failure) {
            if (failure.is(ApiFailure.Meaning.GONE) || cluster.caches().isAbsent(base.kind(), failure)) {
                return null;
            } else if (failure.is(ApiFailure.Meaning.CONFLICT) && !locked) {
                StoredObject live = cluster.caches().readLive(base.kind(), base.ref());
                if (live == null || !live.uid().equals(base.uid())) {
                    return null;
                }
            }
            throw failure;
        }

        if (means == Means.EVICT) {
            // The reply to an eviction does not say whether the Pod is gone or has begun to terminate.
            last = cluster.caches().readLive(base.kind(), base.ref());
        }
        if (last != null && last.uid().equals(base.uid()) && last.isDeleting() && !isGone(last)) {
            cluster.caches().learn(last);

            note(Verb.DELETE, base.kind(), base.ref(), WriteResult.Outcome.CHANGED, base, last);
            return last;
        }
        cluster.caches().bury(base);
        note(Verb.DELETE, base.kind(), base.ref(), WriteResult.Outcome.CHANGED, base, null);
        return null;
    }

    @Override
    public void skip(Verb verb, StoredObject state) {
        note(verb, state.kind(), state.ref(), WriteResult.Outcome.SKIPPED, state, state);
    }

    private StoredObject post(KindId kind, Ref ref, JsonObject object, boolean generated, boolean sentBefore) {
        Trees.ensure(object, "metadata").addProperty("name", ref.name());
        if (Trees.at(object, "metadata", "annotations", Marks.SELF) != null && generated) {
            Trees.object(object, "metadata", "annotations").addProperty(Marks.SELF, Marks.name(ref));
        }
        fence.writing(ObjectKey.of(kind, ref), "");
        UnconfirmedWrite unconfirmedWrite = new UnconfirmedWrite(kind, ref, generated ? object : null);
        boolean inDoubt = sentBefore;
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    StoredObject created =
                            cluster.transport().send(sign(Call.create(resource(kind), ref, object)), objectOf(kind));
                    inDoubt = false;
                    return stored(Verb.CREATE, null, created, List::of);
                } catch (ApiFailure failure) {
                    note(Verb.CREATE, kind, ref, outcome(failure), null, null);
                    if (failure.is(ApiFailure.Meaning.UNKNOWN)) {
                        inDoubt = true;
                        if (attempt == MOST_POSTS || !failure.retryAfter().isZero()) {
                            throw failure;
                        }
                        Fence.sleep(RESEND.after(attempt));
                        continue;
                    } else if (failure.code() == 0
                            || failure.code() == 429
                            || !(inDoubt || failure.is(ApiFailure.Meaning.CONFLICT))) {
                        throw failure;
                    }
                    // A taken name or a full quota may be the work of our own earlier request, so look whether it
                    // landed.
                    StoredObject live = cluster.caches().readLive(kind, ref);
                    boolean ours = inDoubt && live != null && (generated || live.isManagedBy(manager));
                    inDoubt = false;
                    if (live == null || !ours) {
                        throw failure;
                    }
                    return live;
                }
            }
        } catch (ApiFailure failure) {
            throw inDoubt ? failure.afterDoubt() : failure;
        } catch (Fence.Closed closed) {
            throw inDoubt ? new Fence.Closed(String.valueOf(closed.getMessage()), true) : closed;
        } finally {
            if (inDoubt) {
                unconfirmed.add(unconfirmedWrite);
            }
        }
    }

    private <T> T send(
            Verb verb, KindId kind, Ref ref, @Nullable StoredObject base, Call call, Function<Span, T> read) {
        fence.writing(ObjectKey.of(kind, ref), verb == Verb.DELETE ? null : base == null ? "" : base.version());
        try {
            return cluster.transport().send(sign(call), read);
        } catch (ApiFailure failure) {
            boolean gone = failure.is(ApiFailure.Meaning.GONE);
            if (failure.is(ApiFailure.Meaning.UNKNOWN)) {
                unconfirmed.add(new UnconfirmedWrite(kind, ref, null));
            } else if (gone && base != null && verb != Verb.STATUS) {
                // A status write gets the same 404 if the CRD has lost its subresource.
                cluster.caches().bury(base);
            }
            note(
                    verb,
                    kind,
                    ref,
                    gone && verb == Verb.DELETE ? WriteResult.Outcome.NO_OP : outcome(failure),
                    base,
                    null);
            throw failure;
        }
    }

    private StoredObject stored(
            Verb verb, @Nullable StoredObject before, StoredObject after, Supplier<List<List<String>>> paths) {
        boolean gone = isGone(after);
        if (gone) {
            cluster.caches().bury(after);
        } else {
            cluster.caches().learn(after);
        }
        // Removing the last finalizer keeps the version, and is no no-op.
        boolean changed = gone || before == null || !before.version().equals(after.version());
        WriteResult.Outcome outcome = changed ? WriteResult.Outcome.CHANGED : WriteResult.Outcome.NO_OP;
        listener.accept(new WriteResult(
                verb,
                after.kind(),
                after.ref(),
                outcome,
                before,
                gone ? null : after,
                changed ? SingletonSupplier.of(paths) : List::of,
                requireNonNull(lastCall).warnings(),
                ""));
        return after;
    }

    private void note(
            Verb verb,
            KindId kind,
            Ref ref,
            WriteResult.Outcome outcome,
            @Nullable StoredObject before,
            @Nullable StoredObject after) {
        listener.accept(new WriteResult(verb, kind, ref, outcome, before, after, List::of));
    }

    private static Function<Span, StoredObject> objectOf(KindId kind) {
        return reply -> Echoed.read(kind, reply);
    }

    private Span dryRun(Call call) {
        return cluster.transport().send(sign(call).param("dryRun", "All"));
    }

    /** Throws a failure that says nothing of the write itself. */
    private static ApiFailure requireRefusal(ApiFailure failure) {
        if (failure.is(ApiFailure.Meaning.INVALID) || failure.code() == 403) {
            return failure;
        }
        throw failure;
    }

    private Call sign(Call call) {
        lastCall = call;
        return call.param("fieldManager", manager).behind(fence);
    }

    private Resource resource(KindId kind) {
        return cluster.discovery().resource(kind);
    }

    private static WriteResult.Outcome outcome(ApiFailure failure) {
        if (failure.is(ApiFailure.Meaning.UNKNOWN)) {
            return WriteResult.Outcome.UNKNOWN;
        }
        return failure.is(ApiFailure.Meaning.CONFLICT) ? WriteResult.Outcome.CONFLICT : WriteResult.Outcome.FAILED;
    }

    private static boolean isGone(StoredObject object) {
        return object.isDeleting()
                && object.finalizers().isEmpty()
                && List.of("", "0").contains(object.metadataText("deletionGracePeriodSeconds"))
                && !object.kind().is("", "Namespace");
    }

    /** The write may date from an earlier connection, whose knowledge of the kinds has gone with it. */
    private boolean isKnownToLack(UnconfirmedWrite write) {
        try {
            cluster.discovery().declare(write.kind());
        } catch (ApiFailure failure) {
            if (failure.is(ApiFailure.Meaning.UNSERVED)) {
                return false;
            }
            throw failure;
        }
        return cluster.caches().readLive(write.kind(), write.ref()) == null;
    }
}
