package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.reckon.ClusterException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.Site;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Another cluster during one pass: its children, and the failure that has ended the work there, if one has. */
final class Spoke implements Site.Link {
    /** The Secrets by which the pass has asked for it. */
    final Set<Access> named = new LinkedHashSet<>();
    /** The one that has led there in this pass. */
    final Access access;

    final @Nullable Usage usage;

    private final String name;
    private final Standing standing;
    private @Nullable Site site;
    private @Nullable ChildSet children;
    private @Nullable ClusterException failure;
    private boolean working;

    /** @param usage null if the Secret has no kubeconfig */
    Spoke(String name, Access access, @Nullable Usage usage, Standing standing) {
        this.name = name;
        this.access = access;
        this.usage = usage;
        this.standing = standing;
    }

    /** Completes it, since its site needs it as a link. */
    void attach(Site its, ChildSet set) {
        site = its;
        children = set;
    }

    Site site() {
        return requireNonNull(site);
    }

    ChildSet children() {
        return requireNonNull(children);
    }

    /** Returns the name of its entry in the inventory; empty unless the pass has reached it. */
    String id() {
        return standing.session() == null ? "" : ClusterEntry.nameOf(standing.uid());
    }

    String uid() {
        return standing.uid();
    }

    /** Returns how it stands for this pass by now. */
    Standing standing() {
        if (failure == null) {
            return standing;
        }
        Standing now = requireNonNull(usage).connection.standing();
        // The connection knows the cause, and the pass only that its request was cut off.
        return now.session() == null
                ? now
                : standing.after(
                        failure, requireNonNull(usage.connection.config()).clean(String.valueOf(failure.getMessage())));
    }

    /** Returns whether a request of this pass has failed, which its connection may take for no trouble. */
    boolean hasFailed() {
        return failure != null;
    }

    boolean isUsable() {
        return standing.session() != null && failure == null;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String namespace() {
        SecretKubeconfig config = usage == null ? null : usage.connection.config();
        return config == null ? "default" : config.namespace();
    }

    @Override
    public boolean attempt(Runnable work) {
        if (!isUsable()) {
            return false;
        } else if (working) {
            // Its failure has to end the larger work that this is part of.
            work.run();
            return true;
        }
        working = true;
        try {
            work.run();
        } catch (ApiFailure e) {
            if (e.isOfAnotherThan(site().cluster().health())) {
                throw e;
            }
            failure = e;
        } finally {
            working = false;
        }
        return failure == null;
    }
}
