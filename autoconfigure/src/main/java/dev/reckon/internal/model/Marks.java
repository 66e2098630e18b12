package dev.reckon.internal.model;

import dev.reckon.Ref;

/** The names that Reckon leaves on objects. They are users' data, listed in docs/stored-format.md, and never change. */
public final class Marks {
    /** A label on every child: the reconciler's name. */
    public static final String RECONCILER = "reckon.dev/reconciler";
    /** A label on every child, and also an annotation on those with no owner reference. */
    public static final String OWNER_UID = "reckon.dev/owner-uid";
    /** A label on the children of a replica that is scoped by a label selector. */
    public static final String SHARD = "reckon.dev/shard";
    /** An annotation on children with no owner reference: the owner's kind and name. */
    public static final String OWNER = "reckon.dev/owner";

    /** The child's own namespace and name, which tells it from a copy that someone made of it. */
    public static final String SELF = "reckon.dev/self";

    public static final String DIGEST = "reckon.dev/digest";
    public static final String ORDER = "reckon.dev/order";
    /** On declared children only: whether they may be pruned. */
    public static final String PRUNE = "reckon.dev/prune";

    public static final String RETAIN = "reckon.dev/retain";

    /** The field manager of writes made outside a pass. */
    public static final String MANAGER = "reckon";

    private Marks() {}

    public static String manager(String reconciler) {
        return MANAGER + "-" + reconciler;
    }

    /** Returns an object's name as annotations store it. */
    public static String name(Ref ref) {
        return ref.namespace().isEmpty() ? ref.name() : ref.namespace() + "/" + ref.name();
    }

    public static String finalizer(String reconciler) {
        return "reckon.dev/" + reconciler;
    }
}
