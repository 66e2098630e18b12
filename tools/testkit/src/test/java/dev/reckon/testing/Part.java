package dev.reckon.testing;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Children;
import dev.reckon.CleanUp;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.Untyped;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1PersistentVolume;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1StatefulSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * One child of a generated operator. Its sort stays the same for as long as it has its name.
 *
 * @param after the name of an earlier part; empty for none
 * @param mounts the name of a ConfigMap or claim part; empty for none
 * @param variant what goes into a field that cannot be updated
 * @param broken whether it is a workload that never gets ready
 */
record Part(
        Sort sort,
        String name,
        String namespace,
        Set<ChildOption> options,
        String after,
        String mounts,
        int variant,
        boolean broken) {
    /** There is one for each row of the gate's table, and for each kind that a rule names. */
    enum Sort {
        CONFIG,
        PASSWORD,
        CLAIM,
        DATABASE,
        SET_THAT_LEAVES_CLAIMS,
        SET_THAT_DELETES_CLAIMS,
        DEPLOYMENT,
        NAMESPACE,
        BINDING,
        VOLUME,
        JOB;

        boolean isWorkload() {
            return this == DEPLOYMENT || this == SET_THAT_LEAVES_CLAIMS || this == SET_THAT_DELETES_CLAIMS;
        }
    }

    /** Another operator's kind. */
    @Kind(group = "other.example.com", version = "v1")
    static final class Database extends Untyped {}

    /**
     * @param parts in the order in which they are declared
     * @param waits whether the reconciler returns before it has declared any
     */
    record Spec(List<Part> parts, boolean waits) {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Shop extends CustomResource<Spec, Void> {}

    @Kind(group = "test.reckon.dev", version = "v1", clusterScoped = true)
    static final class Tenant extends CustomResource<Spec, Void> {}

    /** Declares the parts of its primary. Under the annotation "keep", claims get no options. */
    abstract static class Naive<T extends CustomResource<Spec, Void>> implements Reconciler<T> {
        @Override
        public void reconcile(T primary, Pass pass) {
            if (primary.spec().waits()) {
                pass.waitFor("a licence");
                return;
            }
            Map<String, String> annotations = primary.getMetadata().getAnnotations();
            boolean keep = annotations != null && annotations.containsKey("keep");
            Map<String, Child<?>> declared = new HashMap<>();
            for (Part part : primary.spec().parts()) {
                Children children =
                        keep && part.sort == Sort.CLAIM ? pass : pass.with(part.options.toArray(ChildOption[]::new));
                children = declared.containsKey(part.after) ? children.after(declared.get(part.after)) : children;
                declared.put(
                        part.name,
                        part.sort == Sort.PASSWORD
                                ? children.once(
                                        V1Secret.class,
                                        new Ref(part.namespace, part.name),
                                        () -> new V1Secret()
                                                .putStringDataItem(
                                                        "password",
                                                        UUID.randomUUID().toString()))
                                : children.apply(Untyped.parse(part.manifest())));
            }
            pass.prune();
        }
    }

    @Operator(
            name = "naive",
            confineChildren = false,
            owns = {
                V1ConfigMap.class,
                V1Secret.class,
                V1PersistentVolumeClaim.class,
                Database.class,
                V1StatefulSet.class,
                V1Deployment.class,
                V1Namespace.class,
                V1RoleBinding.class,
                V1PersistentVolume.class,
                V1Job.class
            })
    static final class ShopOperator extends Naive<Shop> {}

    @Operator(
            name = "naive",
            owns = {
                V1ConfigMap.class,
                V1Secret.class,
                V1PersistentVolumeClaim.class,
                Database.class,
                V1StatefulSet.class,
                V1Deployment.class,
                V1Namespace.class,
                V1RoleBinding.class,
                V1PersistentVolume.class,
                V1Job.class
            })
    static final class TenantOperator extends Naive<Tenant> implements CleanUp<Tenant> {
        int cleanUps;

        @Override
        public void cleanUp(Tenant tenant, Pass pass) {
            cleanUps++;
        }
    }

    boolean has(ChildOption option) {
        return options.contains(option);
    }

    Part changed() {
        return new Part(sort, name, namespace, options, after, mounts, variant + 1, broken);
    }

    Part withoutOptions() {
        return new Part(sort, name, namespace, Set.of(), after, mounts, variant, broken);
    }

    private String manifest() {
        String metadata = "metadata: {name: %s, namespace: %s}".formatted(name, namespace);
        String pods = "selector: {matchLabels: {app: a}}, template: {spec: {containers: [{image: %s}], volumes: [%s]}}"
                .formatted(
                        broken ? "broken" : "app",
                        mounts.isEmpty()
                                ? ""
                                : "{configMap: {name: %1$s}}, {persistentVolumeClaim: {claimName: %1$s}}"
                                        .formatted(mounts));
        return switch (sort) {
            case CONFIG, PASSWORD -> "{apiVersion: v1, kind: ConfigMap, %s}".formatted(metadata);
            case NAMESPACE -> "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(name);
            case VOLUME ->
                "{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s}, spec: {fixed: %d}}"
                        .formatted(name, variant);
            case JOB -> "{apiVersion: batch/v1, kind: Job, %s, spec: {fixed: %d}}".formatted(metadata, variant);
            case CLAIM ->
                "{apiVersion: v1, kind: PersistentVolumeClaim, %s, spec: {fixed: %d}}".formatted(metadata, variant);
            case DATABASE ->
                "{apiVersion: other.example.com/v1, kind: Database, %s, spec: {fixed: %d}}"
                        .formatted(metadata, variant);
            case DEPLOYMENT -> "{apiVersion: apps/v1, kind: Deployment, %s, spec: {%s}}".formatted(metadata, pods);
            case BINDING ->
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, %s, roleRef: {name: role%d}}"
                        .formatted(metadata, variant);
            case SET_THAT_LEAVES_CLAIMS, SET_THAT_DELETES_CLAIMS ->
                """
                    {apiVersion: apps/v1, kind: StatefulSet, %s, spec: {%s, fixed: %d, volumeClaimTemplates: [{}],
                      persistentVolumeClaimRetentionPolicy: {whenDeleted: %s, whenScaled: Delete}}}
                    """.formatted(metadata, pods, variant, sort == Sort.SET_THAT_DELETES_CLAIMS ? "Delete" : "Retain");
        };
    }
}
