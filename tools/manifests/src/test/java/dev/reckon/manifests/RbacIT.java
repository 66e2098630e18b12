package dev.reckon.manifests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.manifests.example.BackupOperator;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Asks the API server what a generated account may do. */
class RbacIT {
    private final Kube kube = ControlPlane.shared().kube();
    private final String home = kube.newNamespace().namespace();
    private final String watched = kube.newNamespace().namespace();

    @Operator(owns = V1PersistentVolumeClaim.class)
    static class Quarters implements Reconciler<V1Namespace> {
        @Override
        public void reconcile(V1Namespace namespace, Pass pass) {}
    }

    @Operator
    static class Labeller implements Reconciler<V1ConfigMap> {
        @Override
        public void reconcile(V1ConfigMap configMap, Pass pass) {}
    }

    @Operator(reads = {V1Secret.class, V1Service.class})
    static class Holder implements Reconciler<V1ConfigMap> {
        @Override
        public void reconcile(V1ConfigMap configMap, Pass pass) {
            pass.hold(
                    V1Secret.class,
                    pass.require(V1Service.class, "db").getSpec().getExternalName());
            Map.of("role", "app").forEach(pass::claim);
        }
    }

    @Test
    void holdsAndClaimsAreFoundAlsoAroundAnotherCallAndInAMethodReference() {
        install(rbac(Holder.class).clusterWide());

        assertThat(verbs(watched, "", "secrets")).isEqualTo("get list watch patch");
        assertThat(verbs(watched, "", "services")).isEqualTo("get list watch");
        assertThat(verbs(home, "coordination.k8s.io", "leases")).contains("delete");
    }

    @Test
    void eachDeclarationGrantsItsVerbsAndNoMore() {
        install(rbac(BackupOperator.class).clusterWide());

        assertThat(verbs(watched, "example.com", "backups")).isEqualTo("get list watch patch");
        assertThat(verbs(watched, "example.com", "backups/status")).isEqualTo("patch");
        assertThat(verbs(watched, "example.com", "backups/finalizers")).isEqualTo("update");
        assertThat(verbs(watched, "batch", "jobs")).isEqualTo("get list watch create patch delete");
        assertThat(verbs(watched, "batch", "jobs/status")).isEmpty();
        assertThat(verbs(watched, "", "secrets")).isEqualTo("get list watch");
        assertThat(verbs(watched, "", "pods")).isEqualTo("get list watch create patch delete");
        assertThat(verbs(watched, "", "pods/status")).isEqualTo("patch");
        assertThat(verbs(watched, "", "events")).isEqualTo("list create patch");
        assertThat(verbs("", "storage.k8s.io", "storageclasses")).isEmpty();
        assertThat(verbs(home, "coordination.k8s.io", "leases")).isEqualTo("get create update");
        assertThat(verbs(watched, "coordination.k8s.io", "leases")).isEmpty();
    }

    @Test
    void namespacedVariantHasOnlyRolesAndStopsAtItsNamespaces() {
        List<ObjectNode> documents = rbac(BackupOperator.class).within(List.of(watched));
        install(documents);

        assertThat(Trees.yaml(documents)).doesNotContain("ClusterRole");
        assertThat(verbs(watched, "", "secrets")).isEqualTo("get list watch");
        assertThat(verbs(home, "", "secrets")).isEmpty();
        assertThat(verbs("", "", "secrets")).isEmpty();
    }

    @Test
    void namespacedVariantGrantsClusterWideOnlyWhatHasNoNamespace() {
        install(rbac(Quarters.class).within(List.of(watched)));

        assertThat(verbs("", "", "namespaces")).isEqualTo("get list watch patch");
        assertThat(verbs("", "storage.k8s.io", "storageclasses")).isEqualTo("get list watch");
        assertThat(verbs("default", "", "events")).isEqualTo("list create patch");
        assertThat(verbs("default", "", "persistentvolumeclaims")).isEmpty();
    }

    @Test
    void primaryWithNoStatusAndNoChildrenGetsNoSubresource() {
        install(rbac(Labeller.class).clusterWide());

        assertThat(verbs(watched, "", "configmaps")).isEqualTo("get list watch patch");
        assertThat(verbs(watched, "", "configmaps/status")).isEmpty();
        assertThat(verbs(watched, "", "configmaps/finalizers")).isEmpty();
    }

    private Rbac rbac(Class<?> operator) {
        return new Rbac(Declarations.of(List.of(operator)).operators(), new Account(home, home));
    }

    /** The authorizer learns of roles through watches, so this waits until it honours a rule of each. */
    private void install(List<ObjectNode> documents) {
        kube.apply(Trees.yaml(documents));
        for (ObjectNode role : documents) {
            for (var rule : role.path("rules")) {
                await().pollDelay(Duration.ZERO)
                        .until(() -> rule.has("resourceNames")
                                || !verbs(
                                                role.path("metadata")
                                                        .path("namespace")
                                                        .asString(""),
                                                rule.at("/apiGroups/0").asString(),
                                                rule.at("/resources/0").asString())
                                        .isEmpty());
            }
        }
    }

    private String verbs(String namespace, String group, String resource) {
        String[] parts = (resource + "/").split("/", -1);
        return String.join(
                " ",
                Stream.of("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection")
                        .filter(verb -> kube.create(
                                        """
                        apiVersion: authorization.k8s.io/v1
                        kind: SubjectAccessReview
                        spec:
                          user: system:serviceaccount:%s:%s
                          resourceAttributes: {namespace: '%s', group: '%s', resource: '%s', subresource: '%s', verb: %s}
                        """.formatted(home, home, namespace, group, parts[0], parts[1], verb))
                                .text("status.allowed")
                                .equals("true"))
                        .toList());
    }
}
