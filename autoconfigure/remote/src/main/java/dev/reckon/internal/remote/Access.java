package dev.reckon.internal.remote;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.reconcile.outside.HeldObject;
import dev.reckon.internal.support.Texts;

/** Where a kubeconfig is: under a key of a Secret on the hub. */
record Access(Ref secret, String key) {
    private static final String NO_NAME = "\"";

    /** What cannot name a Secret and a key is put in quotes, so that it is a cluster that leads nowhere. */
    static Access of(Ref secret, String key) {
        return secret.name().matches("[a-z0-9][-.a-z0-9]{0,252}") && key.matches("[-.\\w]{1,253}")
                ? new Access(secret, key)
                : new Access(
                        new Ref(secret.namespace(), NO_NAME + Texts.shorten(secret.name(), 100) + NO_NAME),
                        Texts.shorten(key, 100));
    }

    boolean isValid() {
        return !secret.name().startsWith(NO_NAME);
    }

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
