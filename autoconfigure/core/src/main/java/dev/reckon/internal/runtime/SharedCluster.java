package dev.reckon.internal.runtime;

import dev.reckon.Cluster;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.AbstractCluster;
import dev.reckon.internal.cluster.CurrentPass;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.PretendWriter;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import io.kubernetes.client.common.KubernetesObject;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@link Cluster} bean. */
final class SharedCluster extends AbstractCluster {
    private final Collection<Controller> controllers;
    private final Fence leading;
    private final Set<KindId> alsoRead;
    private final KubeCluster cluster;
    private final SharedFeeds feeds;

    SharedCluster(
            KubeCluster cluster,
            Settings settings,
            SharedFeeds feeds,
            Collection<Controller> controllers,
            Fence leading) {
        this.alsoRead = settings.alsoRead().stream().map(KindId::of).collect(Collectors.toSet());
        this.controllers = controllers;
        this.leading = leading;
        this.cluster = cluster;
        this.feeds = feeds;
    }

    @Override
    protected @Nullable StoredObject find(KindId kind, Ref ref) {
        if (kind.partial() && feeds.of(kind).covers(ref)) {
            return feeds.of(kind).get(ref);
        }
        // Asked first, because the first list may end between the two calls.
        boolean complete = cluster.caches().knowsAllOf(kind, ref);
        StoredObject found = cluster.caches().newest(kind, ref);
        return found != null || complete ? found : cluster.caches().readLive(kind, ref);
    }

    @Override
    protected List<StoredObject> findAll(KindId kind) {
        return feeds.of(kind).list();
    }

    @Override
    protected List<StoredObject> findIn(KindId kind, String namespace) {
        return feeds.of(kind).byIndex(Index.NAMESPACE, namespace);
    }

    @Override
    protected @Nullable List<StoredObject> findByIndex(KindId kind, String name, String value) {
        for (Controller controller : controllers) {
            Index index = controller.feeds().index(kind, name);
            if (index != null) {
                return controller.feeds().wide(kind).byIndex(index, value);
            }
        }
        return null;
    }

    @Override
    protected Ref locate(KindId kind, Ref ref) {
        return cluster.locate(kind, ref, "");
    }

    @Override
    protected <R> R write(Function<Edits, R> action) {
        CurrentPass pass = CurrentPass.get();
        Fence fence = pass == null ? leading : pass.fence();
        fence.check();
        ObjectWriter writer = pass != null && pass.replay()
                ? PretendWriter.toNowhere(cluster.clocks())
                : cluster.writer(Marks.MANAGER, fence, write -> {}, List.of());
        try {
            return action.apply(new Edits(cluster, writer, new Redactor()));
        } catch (ClusterException failure) {
            try {
                // There is no next pass to find out what became of the write.
                writer.confirmWrites(false);
            } catch (ClusterException stillUnknown) {
                failure.addSuppressed(stillUnknown);
            }
            throw failure;
        }
    }

    @Override
    protected KindId readable(Class<?> type) {
        KindId kind = KindId.of(type);
        return alsoRead.contains(kind) ? kind : allowed(kind, OperatorSpec::isDeclared, "reads");
    }

    @Override
    protected KindId writable(KubernetesObject object) {
        return allowed(KindId.of(object), OperatorSpec::isWritable, "writes");
    }

    @Override
    protected boolean mayWriteOnlyStatus(KindId kind) {
        return controllers.stream().anyMatch(each -> each.spec().isStatusWritable(kind))
                && controllers.stream().noneMatch(each -> each.spec().isWritable(kind));
    }

    private KindId allowed(KindId kind, BiPredicate<OperatorSpec, KindId> test, String attribute) {
        if (controllers.stream()
                .map(Controller::spec)
                .noneMatch(spec -> spec.hasClassFor(kind) && test.test(spec, kind))) {
            throw new TerminalException("No reconciler declares this use of " + kind.name() + ". Add its class to "
                    + attribute + " in an @Operator.");
        }
        return kind;
    }
}
