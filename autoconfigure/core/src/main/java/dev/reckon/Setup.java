package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.Collection;
import java.util.function.Function;

/**
 * What a reconciler can arrange before its first pass. The kinds must be declared in {@link Operator}.
 *
 * <pre>{@code
 * public void setUp(Setup setup) {
 *     setup.index(Site.class, "theme", site -> List.of(site.spec().theme()));
 * }
 * }</pre>
 */
public interface Setup {
    /**
     * Adds an index for {@link Cluster#byIndex}.
     *
     * @param values gives the values under which an object is found; it must be quick and use only its argument
     */
    <T extends KubernetesObject> void index(Class<T> kind, String name, Function<T, Collection<String>> values);

    /**
     * Wakes primaries when an object of a kind appears, changes or goes. What a pass reads needs no such watch.
     *
     * @param primaries names the primaries that an object concerns; it is asked about the old state and the new
     */
    <T extends KubernetesObject> void watch(Class<T> kind, Function<T, Collection<Ref>> primaries);

    /** As {@link #watch}, with only the {@linkplain Cluster#getMetadata metadata} of the kind cached. */
    void watchMetadata(Class<? extends KubernetesObject> kind, Function<V1ObjectMeta, Collection<Ref>> primaries);
}
