package dev.reckon.it;

import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Setup;
import io.kubernetes.client.common.KubernetesObject;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The base of reconcilers whose logic each test supplies. It counts their passes. */
abstract class Scripted<T extends KubernetesObject> implements Reconciler<T> {
    volatile Reconciler<T> logic = (resource, pass) -> {};
    volatile Consumer<Setup> arrangements = setup -> {};
    // Whether prune() follows the logic. A test of early returns turns that off, and makes the call itself.
    volatile boolean prunes = true;
    final AtomicInteger passes = new AtomicInteger();

    @Override
    public void reconcile(T resource, Pass pass) throws Exception {
        passes.incrementAndGet();
        logic.reconcile(resource, pass);
        if (prunes) {
            pass.prune();
        }
    }

    @Override
    public void setUp(Setup setup) {
        arrangements.accept(setup);
    }
}
