package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices that a reconciler runs under a new name, where it would make every child a second time. */
final class RenameCheck {
    private static final Logger LOG = LoggerFactory.getLogger(RenameCheck.class);

    /** Ends a pass before the reconciler runs. */
    static final class Renamed extends TerminalException {
        private static final long serialVersionUID = 1L;

        Renamed(String message) {
            super(message);
        }
    }

    private final OperatorSpec spec;
    private final Collection<OperatorSpec> reconcilers;
    private final TrackedReads reads;
    private final StoredObject primary;

    RenameCheck(Collection<OperatorSpec> reconcilers, TrackedReads reads, StoredObject primary) {
        this.spec = reads.feeds().spec();
        this.reconcilers = reconcilers;
        this.reads = reads;
        this.primary = primary;
    }

    /**
     * Throws if another name has kept this reconciler's condition, and has left something behind. With no condition, or
     * primaries that change hands, that name may as well be another application's, so it only warns.
     */
    void run(boolean startup, boolean sharesPrimaries) {
        if (spec.keepsCondition() && !sharesPrimaries) {
            for (ManagedFields entry : primary.managedFields()) {
                String name = Marks.reconcilerOf(entry.manager());
                if (name != null
                        && isUnknown(name)
                        && keptOurCondition(entry)
                        && strangers().contains(name)) {
                    throw new Renamed(advice(name));
                }
            }
        } else if (startup && spec.hasChildren()) {
            strangers().forEach(name -> LOG.warn("{}", advice(name)));
        }
    }

    /** Returns the unknown names on the children and finalizers, unless this reconciler has some of its own. */
    private Set<String> strangers() {
        Set<String> names = new TreeSet<>();
        for (KindId kind : reads.feeds().owned().keySet()) {
            reads.claiming(kind, primary.uid())
                    .forEach(child -> names.add(child.labels().getOrDefault(Marks.RECONCILER, "")));
        }
        String prefix = Marks.finalizer("");
        primary.finalizers().stream()
                .filter(each -> each.startsWith(prefix))
                .forEach(each -> names.add(each.substring(prefix.length())));
        if (!Collections.disjoint(names, spec.names())) {
            return Set.of();
        }
        names.removeIf(name -> !isUnknown(name));
        return names;
    }

    private boolean isUnknown(String name) {
        return reconcilers.stream().noneMatch(other -> other.names().contains(name));
    }

    private boolean keptOurCondition(ManagedFields entry) {
        JsonObject status = Trees.object(entry.fields(), "f:status");
        return (spec.keepsObservedGeneration() && status.has("f:observedGeneration"))
                || Trees.object(status, "f:conditions").has("k:" + Trees.of("type", spec.condition()));
    }

    private String advice(String name) {
        return "The children or finalizer of " + primary + " are those of a reconciler named " + name
                + ", and this one is named " + spec.name() + ". If it was renamed, add formerNames = \"" + name
                + "\" to its @Operator.";
    }
}
