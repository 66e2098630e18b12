package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.cluster.AbstractCluster;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.common.KubernetesObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The reads of a pass in one cluster, and its writes to what it does not declare. */
public abstract class SiteCluster extends AbstractCluster {
    private final Site site;
    private final Caller caller;
    private final ChildSet children;
    private final Edits edits;
    private final Consumer<StoredObject> onUnfit;

    /** @param onUnfit hears of each object that a list leaves out, because it does not fit its class */
    protected SiteCluster(Site site, Caller caller, ChildSet children, Consumer<StoredObject> onUnfit) {
        this.site = site;
        this.caller = caller;
        this.children = children;
        this.onUnfit = onUnfit;
        this.edits = new Edits(site.cluster(), site.writer(), caller.redactor());
    }

    /** Throws unless the reconciler may write now. */
    protected abstract void checkWritable();

    public <T extends KubernetesObject> Optional<T> get(Class<T> kind, String name) {
        return get(kind, new Ref("", name));
    }

    public <T extends KubernetesObject> List<T> owned(Class<T> kind) {
        caller.guard().checkCurrent();
        // A child that does not fit is an error here: left out, it would be created again.
        List<T> owned = new ArrayList<>();
        children.owned(kind).forEach(stored -> owned.add(decode(stored, kind)));
        // Timestamps have whole seconds, within which the version is the best hint.
        owned.sort(Comparator.comparing(
                        (T child) -> child.getMetadata().getCreationTimestamp(),
                        Comparator.nullsLast(Comparator.naturalOrder()))
                .thenComparing(child -> child.getMetadata().getResourceVersion(), Versions::compare));
        return owned;
    }

    @Override
    public <T extends KubernetesObject> T create(T object) {
        KindId kind = writable(object);
        caller.lent().lendTo(object);
        if (!site.reads().feeds().mayOwn(kind)) {
            return super.create(object);
        }
        children.places().requireWatched(object.getClass(), kind);
        Ref ref = children.places().locate(object.getClass(), kind, Ref.of(object));
        JsonObject body = children.declarations().enrol(kind, ref, Edits.body(kind, ref, object));
        return decode(edits.create(kind, ref, body), Edits.classOf(object));
    }

    @Override
    public <T extends KubernetesObject> T update(T object, Consumer<T> edit) {
        return super.update(object, edit.andThen(caller.lent()::lendTo));
    }

    @Override
    public void delete(KubernetesObject object) {
        remove(object, Means.DELETE);
    }

    final void remove(KubernetesObject object, Means means) {
        KindId kind = writable(object);
        Ref ref = locate(kind, Ref.of(object));
        if (means == Means.DELETE) {
            // The inventory goes first, or a crash in between would leave a child that is missing and may not be made
            // again.
            children.deleted(kind, ref);
        }
        edits.delete(kind, ref, object, means, children::isChild);
    }

    @Override
    protected KindId readable(Class<?> type) {
        caller.guard().checkCurrent();
        KindId kind = KindId.of(type);
        if (isOpen(kind)) {
            site.cluster().discovery().declare(KindId.info(type));
            return kind;
        }
        return site.reads().feeds().spec().declared(type);
    }

    @Override
    protected KindId writable(KubernetesObject object) {
        checkWritable();
        KindId kind = KindId.of(object);
        return isOpen(kind) ? kind : site.reads().feeds().spec().writable(object.getClass(), kind);
    }

    @Override
    protected boolean mayWriteOnlyStatus(KindId kind) {
        checkWritable();
        OperatorSpec spec = site.reads().feeds().spec();
        return !site.ownership().isRemote() && spec.isStatusWritable(kind) && !spec.isWritable(kind);
    }

    @Override
    protected Ref locate(KindId kind, Ref ref) {
        return site.cluster().locate(kind, ref, site.link().namespace());
    }

    @Override
    protected @Nullable StoredObject find(KindId kind, Ref ref) {
        return site.reads().get(kind, ref);
    }

    @Override
    protected List<StoredObject> findAll(KindId kind) {
        return site.reads().list(kind);
    }

    @Override
    protected List<StoredObject> findIn(KindId kind, String namespace) {
        return site.reads().byIndex(kind, Index.NAMESPACE, namespace);
    }

    @Override
    protected @Nullable List<StoredObject> findByIndex(KindId kind, String name, String value) {
        Index index = site.reads().feeds().index(kind, name);
        return index == null ? null : site.reads().byIndex(kind, index, value);
    }

    @Override
    protected <R> R write(Function<Edits, R> action) {
        return action.apply(edits);
    }

    @Override
    protected boolean isWatched(KindId kind, Ref ref) {
        return ObjectKey.of(kind, ref)
                        .in(site.name())
                        .equals(site.ownership().owner().key())
                || (!ref.name().isEmpty() && site.reads().get(kind, ref) != null);
    }

    // The redactor watches only the worker's thread, and a reconciler may use its pass from another.
    @Override
    protected void handsOut(StoredObject object) {
        caller.redactor().note(object);
    }

    @Override
    protected void leavesOut(StoredObject object) {
        onUnfit.accept(object);
    }

    /**
     * Returns whether any kind may be used here, since no RBAC is generated for it, and prepares for the use of one.
     */
    private boolean isOpen(KindId kind) {
        boolean open =
                site.ownership().isRemote() || site.reads().feeds().spec().ownsAnyKind();
        if (open) {
            site.cluster().caches().dispenseWith(kind);
        }
        return open;
    }
}
