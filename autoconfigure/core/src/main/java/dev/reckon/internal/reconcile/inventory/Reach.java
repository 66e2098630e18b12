package dev.reckon.internal.reconcile.inventory;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import java.util.HashSet;
import java.util.Set;

/**
 * The namespaces other than its own in which a primary has children. They are in its record for two reasons. After a
 * restart, nothing else could tell whether a namespace that is forbidden matters to it. And anyone can give an object
 * in their own namespace the marks of a child, which must not count among the primary's and so cost it a real one.
 */
public final class Reach {
    private static final String NAMESPACES = "namespaces";

    private final TrackedReads reads;
    private final Notes record;
    private final String home;
    private final boolean mayBeForbidden;
    // The namespaces in which this pass has declared a child, and those in which it has left one out of a count.
    private final Set<String> declared = new HashSet<>(0);
    private final Set<String> uncounted = new HashSet<>(0);

    public Reach(Site site) {
        this.reads = site.reads();
        this.record = site.notes();
        this.home = site.ownership().owner().ref().namespace();
        this.mayBeForbidden = !home.isEmpty() && site.cluster().caches().watchesByNamespace();
    }

    /** Call it before any child is counted. */
    public void recall() {
        if (mayBeForbidden && record.get(NoteId.OTHER_NAMESPACES) != null) {
            reads.expectChildrenAnywhere();
        }
    }

    /** Returns whether the reconciler is shown a child, which it is unless it has never put one in that namespace. */
    public boolean counts(StoredObject object) {
        Ref child = object.ref();
        // Kubernetes itself lets an object in any namespace name a cluster-scoped owner.
        if (isHome(child)
                || (home.isEmpty() && object.hasController())
                || declared.contains(child.namespace())
                || noted().contains(new JsonPrimitive(child.namespace()))) {
            return true;
        }
        uncounted.add(child.namespace());
        return false;
    }

    /** Call it for a child that has turned up, and before any is written. */
    public void extendTo(Ref child) {
        if (mayBeForbidden && !isHome(child) && record.get(NoteId.OTHER_NAMESPACES) == null) {
            record.put(NoteId.OTHER_NAMESPACES, new JsonObject());
            recall();
        }
    }

    /**
     * Takes in that the reconciler itself puts a child somewhere. If it has counted without the children there, as it
     * does if the note was lost, the pass starts over.
     *
     * @param forGood whether later passes have to know, as they do for a child that they will not declare
     */
    public void vouchFor(Ref child, boolean forGood) {
        JsonArray namespaces = isHome(child) ? null : noted();
        boolean miscounted = uncounted.contains(child.namespace());
        declared.add(child.namespace());
        if (namespaces != null
                && (forGood || miscounted)
                && !namespaces.contains(new JsonPrimitive(child.namespace()))) {
            namespaces.add(child.namespace());
            record.put(NoteId.OTHER_NAMESPACES, Trees.holding(NAMESPACES, namespaces));
            recall();
        }
        if (miscounted) {
            throw new Superseded("The children in the namespace " + child.namespace() + " have not been counted.");
        }
    }

    private boolean isHome(Ref child) {
        return child.namespace().isEmpty() || child.namespace().equals(home);
    }

    private JsonArray noted() {
        return Trees.array(record.get(NoteId.OTHER_NAMESPACES), NAMESPACES);
    }
}
