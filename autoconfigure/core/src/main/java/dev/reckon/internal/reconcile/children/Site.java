package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.Notes;

/** A cluster in which a primary has children, as one pass reads it and writes to it. */
public record Site(
        Link link, KubeCluster cluster, ObjectWriter writer, TrackedReads reads, Notes notes, Ownership ownership) {
    /** How a pass gets to a cluster. */
    public interface Link {
        /** Returns what the primary calls the cluster; empty for its own. */
        String name();

        /** Returns the namespace of an object that names none. */
        String namespace();

        /**
         * Does some work in the cluster, and returns whether it was done. A failure of the primary's own cluster ends
         * the pass. That of another ends only the work there, for the rest of the pass.
         */
        boolean attempt(Runnable work);
    }

    private record Home(String namespace) implements Link {
        @Override
        public String name() {
            return "";
        }

        @Override
        public boolean attempt(Runnable work) {
            work.run();
            return true;
        }
    }

    /** Returns the primary's own. */
    public static Site home(
            KubeCluster cluster, ObjectWriter writer, TrackedReads reads, Notes notes, Ownership ownership) {
        return new Site(new Home(ownership.owner().ref().namespace()), cluster, writer, reads, notes, ownership);
    }

    public String name() {
        return link.name();
    }
}
