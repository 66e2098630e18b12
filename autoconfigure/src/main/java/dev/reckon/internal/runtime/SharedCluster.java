package dev.reckon.internal.runtime;

import dev.reckon.Cluster;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.Decoded;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.common.KubernetesObject;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;

/** The {@link Cluster} bean. */
final class SharedCluster implements Cluster {
    private final Collection<Controller> controllers;
    private final Fence leading;
    private final KubeCluster cluster;
    private final SharedFeeds feeds;

    SharedCluster(KubeCluster cluster, SharedFeeds feeds, Collection<Controller> controllers, Fence leading) {
        this.controllers = controllers;
        this.leading = leading;
        this.cluster = cluster;
        this.feeds = feeds;
    }

    @Override
    public <T extends KubernetesObject> Optional<T> get(Class<T> type, Ref given) {
        KindId kind = readable(type);
        Ref ref = cluster.locate(kind, given, "");
        StoredObject found = cluster.caches().newest(kind, ref);
        if (found == null && !cluster.caches().knowsAllOf(kind, ref)) {
            found = cluster.caches().readLive(kind, ref);
        } else if (found == null) {
            // It may have arrived with the first list, between the two looks.
            found = cluster.caches().newest(kind, ref);
        }
        return Optional.ofNullable(found).map(stored -> stored.as(type));
    }

    @Override
    public <T extends KubernetesObject> List<T> list(Class<T> type) {
        return Decoded.list(feeds.of(readable(type)).list(), type);
    }

    @Override
    public <T extends KubernetesObject> List<T> listMatching(Class<T> type, String labels) {
        return Decoded.list(Decoded.matching(feeds.of(readable(type)).list(), labels), type);
    }

    @Override
    public <T extends KubernetesObject> List<T> listIn(Class<T> type, String namespace) {
        return Decoded.list(feeds.of(readable(type)).byIndex(Index.NAMESPACE, namespace), type);
    }

    @Override
    public <T extends KubernetesObject> List<T> byIndex(Class<T> type, String name, String value) {
        KindId kind = readable(type);
        for (Controller controller : controllers) {
            Index index = controller.feeds().index(kind, name);
            if (index != null) {
                return Decoded.list(controller.feeds().wide(kind).byIndex(index, value), type);
            }
        }
        throw new TerminalException(
                type.getSimpleName() + " has no index \"" + name + "\". Add it in a reconciler's setUp method.");
    }

    @Override
    public <T extends KubernetesObject> T create(T object) {
        KindId kind = writable(object);
        Ref ref = cluster.locate(kind, Ref.of(object), "");
        return edit(
                edits -> edits.create(kind, ref, Edits.body(kind, ref, object)).as(Edits.classOf(object)));
    }

    @Override
    public <T extends KubernetesObject> T update(T object, Consumer<T> edit) {
        KindId kind = writable(object);
        return edit(edits -> edits.update(kind, cluster.locate(kind, Ref.of(object), ""), object, edit, false));
    }

    @Override
    public void delete(KubernetesObject object) {
        KindId kind = writable(object);
        edit(edits -> {
            edits.delete(kind, cluster.locate(kind, Ref.of(object), ""), object);
            return object;
        });
    }

    private <T> T edit(Function<Edits, T> action) {
        Fence fence = Objects.requireNonNullElse(Controller.currentPass(), leading);
        fence.check();
        ObjectWriter writer = cluster.writer(Marks.MANAGER, fence, write -> {}, List.of());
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

    private KindId readable(Class<?> type) {
        return allowed(KindId.of(type), OperatorSpec::isDeclared, "reads");
    }

    private KindId writable(KubernetesObject object) {
        return allowed(KindId.of(object), OperatorSpec::isWritable, "writes");
    }

    private KindId allowed(KindId kind, BiPredicate<OperatorSpec, KindId> test, String attribute) {
        if (controllers.stream().map(Controller::spec).noneMatch(spec -> test.test(spec, kind))) {
            throw new TerminalException("No reconciler declares this use of " + kind.name() + ". Add its class to "
                    + attribute + " in an @Operator.");
        }
        return kind;
    }
}
