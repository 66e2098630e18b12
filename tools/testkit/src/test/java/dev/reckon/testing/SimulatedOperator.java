package dev.reckon.testing;

import com.google.gson.JsonObject;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.internal.cache.WatchListener;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.UnconfirmedWrite;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Carryover;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.TypedReconciler;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.outside.Effects;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Runs real passes of a reconciler on a {@link SimulatedCluster}, and can be killed at any write. */
final class SimulatedOperator {
    private static final WatchListener UNHEARD = new WatchListener() {
        @Override
        public void watchStarted(String resource) {}

        @Override
        public void watchEnded(String resource, End reason) {}
    };

    private final SimulatedCluster cluster;
    private final Reconciler<?> reconciler;
    private final OperatorSpec spec;
    private Carryover carryover = Carryover.NONE;
    private String uid = "";
    private int writesLeft;

    SimulatedOperator(SimulatedCluster cluster, Reconciler<?> reconciler) {
        this.cluster = cluster;
        this.reconciler = reconciler;
        this.spec = OperatorSpec.of(reconciler.getClass());
    }

    KindId primaryKind() {
        return spec.primaryKind();
    }

    /** Runs one pass, and dies if that tries more than so many writes. */
    PassOutcome pass(StoredObject primary, PassInput.Deletion deletion, int mostWrites) {
        writesLeft = mostWrites;
        Clocks clocks = new Clocks(Clock.fixed(cluster.now, ZoneOffset.UTC), System::nanoTime);
        Settings settings = Settings.ofTest(List.of(spec), List.of());
        KubeCluster view = KubeCluster.over(
                new FixedTransport(spec.classes().stream().map(KindId::info).toList(), cluster.memory, false),
                new ApiHealth(clocks, ""),
                settings,
                clocks,
                new Threads(Thread::new),
                UNHEARD,
                (same, manager, fence, listener, unconfirmed) -> new Writer(same, listener));
        ReconcilerFeeds feeds = new ReconcilerFeeds(spec, LabelSelector.ALL, view.caches(), (change, origin) -> {});
        view.caches().start();
        try {
            PassOutcome outcome = new Reconciliation(
                            TypedReconciler.of(reconciler, spec),
                            view,
                            settings,
                            feeds,
                            new RecordKeys(view, settings),
                            new RestartPlaces(0, clocks),
                            (subject, warning, reason, message) -> {},
                            Effects.RUN,
                            Family.Factory.AT_HOME)
                    .pass(
                            new PassInput(
                                    primary,
                                    primary.uid().equals(uid) ? carryover : Carryover.NONE,
                                    false,
                                    false,
                                    false,
                                    deletion,
                                    List.of()),
                            PassGuard.of(Fence.OPEN),
                            write -> {})
                    .run();
            carryover = outcome.carryover();
            uid = writesLeft < 0 ? "" : primary.uid();
            return outcome;
        } finally {
            view.caches().stop();
        }
    }

    private final class Writer implements ObjectWriter {
        private final KubeCluster view;
        private final Consumer<WriteResult> listener;

        Writer(KubeCluster view, Consumer<WriteResult> listener) {
            this.view = view;
            this.listener = listener;
        }

        @Override
        public StoredObject create(KindId kind, Ref ref, JsonObject object) {
            count();
            if (!cluster.hasNamespace(ref.namespace())) {
                throw refusal(kind, ref, 403);
            } else if (cluster.get(ObjectKey.of(kind, ref)) != null) {
                throw refusal(kind, ref, 409);
            }
            return wrote(null, cluster.create(kind, ref, object.deepCopy()));
        }

        @Override
        public StoredObject patch(StoredObject base, JsonObject patch, boolean toStatus) {
            lock(base);
            return wrote(base, cluster.edit(base, tree -> MergePatch.apply(tree, patch.deepCopy())));
        }

        @Override
        public StoredObject apply(KindId kind, Ref ref, StoredObject base, JsonObject fields) {
            if (base == null) {
                return create(kind, ref, fields);
            } else if (!Trees.same(
                            Trees.at(fields, "spec", "fixed"), base.tree("spec").get("fixed"))
                    || !Trees.same(Trees.object(fields, "roleRef"), base.tree("roleRef"))) {
                throw refusal(kind, ref, 422);
            }
            JsonObject merged = base.tree();
            MergePatch.apply(merged, fields.deepCopy());
            merged.keySet().removeAll(Set.of("apiVersion", "kind"));
            return Trees.same(merged, base.tree()) ? base : patch(base, fields, false);
        }

        @Override
        public StoredObject delete(Gate.Permit permit, boolean locked) {
            lock(permit.object());
            cluster.delete(permit.object(), permit.means() == Means.ORPHAN ? "orphan" : "");
            StoredObject going = cluster.get(permit.object().key());
            wrote(permit.object(), going == null ? permit.object() : going);
            return going;
        }

        @Override
        public ApiFailure tryPatch(StoredObject base, JsonObject patch) {
            return null;
        }

        @Override
        public StoredObject tryApply(StoredObject base, JsonObject fields) {
            return base;
        }

        @Override
        public ApiFailure tryCreate(KindId kind, Ref ref, JsonObject object) {
            return null;
        }

        @Override
        public void skip(WriteResult.Verb verb, StoredObject state) {}

        @Override
        public List<UnconfirmedWrite> unconfirmed() {
            return List.of();
        }

        @Override
        public void confirmWrites(boolean stillWanted) {}

        private void count() {
            if (--writesLeft < 0) {
                throw new Fence.Closed("The operator has been killed.");
            }
        }

        private void lock(StoredObject base) {
            count();
            StoredObject stored = cluster.get(base.key());
            if (stored == null || !stored.isSameState(base)) {
                throw refusal(base.kind(), base.ref(), 409);
            }
        }

        private StoredObject wrote(StoredObject before, StoredObject after) {
            boolean gone = cluster.get(after.key()) == null;
            if (gone) {
                view.caches().bury(after);
            } else {
                view.caches().learn(after);
            }
            listener.accept(new WriteResult(
                    WriteResult.Verb.PATCH,
                    after.kind(),
                    after.ref(),
                    WriteResult.Outcome.CHANGED,
                    before,
                    gone ? null : after,
                    List::of));
            return after;
        }

        private ApiFailure refusal(KindId kind, Ref ref, int code) {
            return ApiFailure.refused(Call.get(view.discovery().resource(kind), ref), code, null, new byte[0]);
        }
    }
}
