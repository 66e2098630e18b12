package dev.reckon.internal.reconcile;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Children;
import dev.reckon.Credential;
import dev.reckon.Ref;
import dev.reckon.Roll;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** The part of a pass that only hands declarations on. */
public interface DelegatingChildren extends Children {
    Children declarer();

    @Override
    default Roll roll(String group, Collection<V1Pod> members) {
        return declarer().roll(group, members);
    }

    @Override
    default Children after(Collection<? extends Child<?>> needs) {
        return declarer().after(needs);
    }

    @Override
    default Children with(ChildOption... options) {
        return declarer().with(options);
    }

    @Override
    default Children restartingOn(KubernetesObject... inputs) {
        return declarer().restartingOn(inputs);
    }

    @Override
    default Children restartingOn(Child<?>... inputs) {
        return declarer().restartingOn(inputs);
    }

    @Override
    default <T extends KubernetesObject> Child<T> apply(String name, T child) {
        return declarer().apply(name, child);
    }

    @Override
    default <T extends KubernetesObject> Child<T> apply(Class<T> kind, Ref ref, Supplier<T> child) {
        return declarer().apply(kind, ref, child);
    }

    @Override
    default <T extends KubernetesObject> List<Child<T>> applyAll(Collection<T> children) {
        return declarer().applyAll(children);
    }

    @Override
    default <T extends KubernetesObject> Child<T> once(Class<T> kind, Ref ref, Supplier<T> child) {
        return declarer().once(kind, ref, child);
    }

    @Override
    default Child<V1Job> runOnce(Ref ref, Supplier<V1Job> job) {
        return declarer().runOnce(ref, job);
    }

    @Override
    default Credential credential(String secretName) {
        return declarer().credential(secretName);
    }
}
