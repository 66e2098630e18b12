package dev.reckon.internal.remote;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.reconcile.outside.HeldObject;

/** Where a kubeconfig is: under a key of a Secret on the hub. */
record Access(Ref secret, String key) {
    /** Reads what {@link #stored} has written. */
    static Access parse(String text) {
        String[] parts = (text + "//").split("/", -1);
        return new Access(new Ref(parts[0], parts[1]), parts[2]);
    }

    String stored() {
        return secret.namespace() + "/" + secret.name() + "/" + key;
    }

    /** Returns what a primary calls the cluster that this leads to. */
    String nameFor(Ref primary) {
        return secret.namespace().equals(primary.namespace()) ? secret.name() : secret.toString();
    }

    HeldObject held() {
        return new HeldObject(KindId.SECRET, secret);
    }
}
