package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads and writes. Once a write returns, every read shows it. Objects are private copies, and lists are sorted by
 * namespace and name. This is a bean for use outside a pass, where it serves the kinds that any {@link Operator}
 * declares; inside a pass, use the {@link Pass}. A failed request throws {@link ClusterException}.
 *
 * <pre>{@code
 * Site site = cluster.get(Site.class, new Ref("shop", "home")).orElseThrow();
 * cluster.update(site, latest -> latest.label("example.com/reviewed", "true"));
 * }</pre>
 */
public interface Cluster {
    /**
     * Returns an object, if it exists.
     *
     * <pre>{@code
     * Optional<V1Secret> licence = cluster.get(V1Secret.class, new Ref("platform", "licence"));
     * }</pre>
     */
    <T extends KubernetesObject> Optional<T> get(Class<T> kind, Ref ref);

    /**
     * Returns all objects of a kind in the watched namespaces. From the first call on, they are all cached, so declare
     * an {@link Operator.Selector} for a large kind.
     *
     * <pre>{@code
     * List<V1Node> nodes = cluster.list(V1Node.class);
     * }</pre>
     */
    <T extends KubernetesObject> List<T> list(Class<T> kind);

    /**
     * Returns the part of {@link #list(Class)} that is in one namespace.
     *
     * <pre>{@code
     * List<Site> neighbours = cluster.listIn(Site.class, site.namespace());
     * }</pre>
     */
    <T extends KubernetesObject> List<T> listIn(Class<T> kind, String namespace);

    /**
     * Returns the part of {@link #list(Class)} that matches a label selector.
     *
     * <pre>{@code
     * List<V1Namespace> shops = cluster.listMatching(V1Namespace.class, "team=shop");
     * }</pre>
     *
     * @param labels written as for {@code kubectl --selector}
     * @throws TerminalException if the selector is malformed
     */
    <T extends KubernetesObject> List<T> listMatching(Class<T> kind, String labels);

    /**
     * Returns the objects under a value of an index from {@link Setup#index}.
     *
     * <pre>{@code
     * List<Site> dark = cluster.byIndex(Site.class, "theme", "dark");
     * }</pre>
     */
    <T extends KubernetesObject> List<T> byIndex(Class<T> kind, String index, String value);

    /**
     * Returns only the metadata of an object, if it exists. From the first call on, that of its whole kind is cached
     * through one watch, and nothing else of those objects is. It lacks {@code managedFields} and kubectl's last
     * applied configuration.
     *
     * <pre>{@code
     * boolean exists = cluster.getMetadata(V1Secret.class, new Ref("platform", "licence")).isPresent();
     * }</pre>
     */
    Optional<V1ObjectMeta> getMetadata(Class<? extends KubernetesObject> kind, Ref ref);

    /**
     * As {@link #getMetadata}, for the objects that match a label selector.
     *
     * <pre>{@code
     * List<V1ObjectMeta> certificates = cluster.listMetadata(V1Secret.class, "use=tls");
     * }</pre>
     *
     * @param labels written as for {@code kubectl --selector}; empty for all
     */
    List<V1ObjectMeta> listMetadata(Class<? extends KubernetesObject> kind, String labels);

    /**
     * Creates an object, once even if a reply is lost, and returns it as stored. It may use {@code generateName}.
     *
     * <pre>{@code
     * cluster.create(new V1ConfigMap().metadata(new V1ObjectMeta().namespace("shop").generateName("report-")));
     * }</pre>
     */
    <T extends KubernetesObject> T create(T object);

    /**
     * Edits the newest known state of an object, status included, and returns it as stored. Only what the edit changes
     * is sent.
     *
     * <p>A class may lack fields that the stored object has. When you edit a list, Reckon works out which stored item
     * each of yours is, so that every item keeps its own unknown fields. The same goes for edits of a primary. In this
     * order, an item counts as the same one if it is:
     *
     * <ul>
     *   <li>the same Java object, wherever you have moved it and however you have changed it;
     *   <li>equal to it;
     *   <li>the only other one with its {@code name}, or with no name, its {@code type};
     *   <li>in its place in a list of the same length, with one field or at most half of its fields changed.
     * </ul>
     *
     * <p>An item with a new name is a new item. If none of that settles which is which, and an unknown field is at
     * stake, Reckon writes nothing. The error names the field to add to your class.
     *
     * <pre>{@code
     * cluster.update(site, latest -> latest.label("example.com/reviewed", "true"));
     * }</pre>
     *
     * @param edit changes a fresh copy; it runs again after a conflict
     */
    <T extends KubernetesObject> T update(T object, Consumer<T> edit);

    /**
     * Deletes an object, if it still exists. If it has a UID, a newer object of the same name is left alone. <b>Reckon
     * does not check what would be lost</b>, as it does when it prunes. A pass refuses only a child that is marked to
     * be kept.
     *
     * <pre>{@code
     * cluster.delete(pod);
     * }</pre>
     */
    void delete(KubernetesObject object);
}
