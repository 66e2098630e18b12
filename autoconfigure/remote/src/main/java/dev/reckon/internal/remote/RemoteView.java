package dev.reckon.internal.remote;

import dev.reckon.Children;
import dev.reckon.ClusterException;
import dev.reckon.Remote;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.DelegatingChildren;
import dev.reckon.internal.reconcile.SiteCluster;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.view.State;
import java.util.function.Consumer;

/** The {@link Remote} that a reconciler is handed. */
final class RemoteView extends SiteCluster implements Remote, DelegatingChildren {
    private final Spoke spoke;
    private final Runnable checkWritable;

    RemoteView(Spoke spoke, Caller caller, Runnable checkWritable, Consumer<StoredObject> onUnfit) {
        super(spoke.site(), caller, spoke.children(), onUnfit);
        this.spoke = spoke;
        this.checkWritable = checkWritable;
    }

    @Override
    public State state() {
        return spoke.standing().state();
    }

    @Override
    public String cause() {
        return spoke.standing().cause();
    }

    @Override
    public Children declarer() {
        checkWritable.run();
        return spoke.children().declarations().declarer();
    }

    @Override
    protected KindId readable(Class<?> type) {
        requireUsable();
        return super.readable(type);
    }

    @Override
    protected void checkWritable() {
        checkWritable.run();
        requireUsable();
    }

    /** A cluster that cannot be read is not empty. */
    private void requireUsable() {
        if (!spoke.isUsable()) {
            throw new ClusterException(
                    503,
                    "The cluster " + spoke.name() + " cannot be read or written. " + cause()
                            + " To go on without it, ask for its state first.");
        }
    }
}
