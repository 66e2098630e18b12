package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.stereotype.Component;

/**
 * Marks a {@link Reconciler} as a Spring component, and declares the kinds that it uses besides its primary one.
 * Generated RBAC comes from these declarations, and using an undeclared kind is an error.
 *
 * <pre>{@code
 * @Operator(owns = V1ConfigMap.class, reads = V1Secret.class)
 * }</pre>
 */
@Documented
@Component
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Operator {
    /**
     * The reconciler's name, a DNS label. It is stored on objects, so a change needs {@link #formerNames}. Defaults to
     * the class name in kebab case, less a final {@code Operator}, {@code Reconciler} or {@code Controller}.
     */
    String name() default "";

    /**
     * Names that it had in earlier versions. It takes over the children, fields and finalizer stored under them.
     * Without its former name it does not run for those primaries, and {@code Ready} and the log say so. A reconciler
     * that keeps no condition cannot tell its old self from another application's reconciler, so it warns and runs.
     */
    String[] formerNames() default {};

    /**
     * Finalizers of an operator that this one replaces. It counts them as its own: it swaps them for its own finalizer,
     * and runs its clean-up for a resource that was deleted while it still had one.
     */
    String[] formerFinalizers() default {};

    /**
     * The kinds of its children. {@link Untyped} itself stands for any kind that the cluster serves, for which no RBAC
     * is generated.
     */
    Class<? extends KubernetesObject>[] owns() default {};

    /**
     * The kinds of its children in {@linkplain Pass#cluster(String, String) other clusters}, or {@link Untyped} itself
     * for any kind. With any, the reconciler may read and hold Secrets, since the kubeconfigs come from those.
     */
    Class<? extends KubernetesObject>[] ownsRemotely() default {};

    /**
     * What becomes of the children that a pass no longer declares. By default, only {@link Pass#prune} deletes them.
     */
    Pruning pruning() default Pruning.EXPLICIT;

    /** The kinds that it only reads. */
    Class<? extends KubernetesObject>[] reads() default {};

    /** The kinds that it creates, updates or deletes without owning them. */
    Class<? extends KubernetesObject>[] writes() default {};

    /** The kinds that it reads, and of which it writes the status, with {@link Pass#statusEntry} or an update. */
    Class<? extends KubernetesObject>[] writesStatusOf() default {};

    /**
     * Declared kinds that the cluster may lack. The operator is ready without them, and reads of them find nothing. Ask
     * {@link Pass#serves} before writing one.
     *
     * <p>The primary gets a pass within about 5 s when such a kind comes or goes. If the kind is installed and the
     * operator may not list it, only the passes that use it fail, and its objects are neither pruned nor torn down. Any
     * other absent kind makes the operator unready, but holds up only the passes that use it, and no deletion.
     */
    Class<? extends KubernetesObject>[] optional() default {};

    /**
     * Narrows what the reconciler sees of a kind, its primary one included. Its own children are always seen.
     *
     * <p>A primary that leaves the selector keeps this reconciler's finalizer and status entries, and gets no pass
     * until it is deleted. Its clean-up and its teardown run then. To find those that left while it was down, the
     * operator lists the metadata of the whole kind at its start and at each resync.
     */
    Selector[] selectors() default {};

    /**
     * The type of the condition that Reckon keeps on a custom resource, or empty for none. Reconcilers that share a
     * primary need one each, and only the one with {@code Ready} keeps {@code status.observedGeneration}.
     */
    String condition() default "Ready";

    /** Whether someone else's change to the primary's status causes a pass. */
    boolean wakeOnStatus() default false;

    /**
     * Whether a child in another namespace than its primary's is an error. Turn it off only if the reconciler chooses
     * those namespaces itself, since a user's template can name any. It does not restrict cluster-scoped children, or
     * the children of a cluster-scoped primary.
     */
    boolean confineChildren() default true;

    /**
     * Field managers whose fields it takes over in its declared children, such as that of the operator which it
     * replaces. What they have set and it does not declare is then removed, except for metadata, replicas and the keys
     * of a ConfigMap or Secret. With {@link ChildOption#ADOPT}, those of kubectl and Helm are always among them.
     */
    String[] adoptsFieldsOf() default {};

    /**
     * Whether a plan may run it. That holds its writes to the cluster, its calls of {@link Pass#remember} and its
     * clean-up hook back. Any other call to the outside that changes something must go through {@link Pass#outside}, or
     * ask {@link Pass#isPlan} first. A reconciler is planned without this if its fields are only texts, numbers and
     * durations, and its code uses only the pass, the models, logging and the parts of the JDK that compute.
     */
    boolean plannable() default false;

    /**
     * Whether to keep the spec with which each primary was last ready, for {@link Pass#lastReadySpec}. The primary must
     * be a {@link CustomResource} whose spec takes at most 64 KB.
     */
    boolean keepsSpec() default false;

    /** Selects some objects of one kind. All reads of that kind are then served by a single watch. */
    @Target({})
    @Retention(RetentionPolicy.RUNTIME)
    @interface Selector {
        /** The kind to narrow. */
        Class<? extends KubernetesObject> kind();

        /** A label selector, written as for {@code kubectl --selector}. Empty selects everything. */
        String labels() default "";

        /**
         * A field selector, written as for {@code kubectl --field-selector}. A custom kind has only
         * {@code metadata.name}, {@code metadata.namespace} and the {@code selectableFields} of its CRD.
         */
        String fields() default "";
    }
}
