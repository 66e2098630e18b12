package dev.reckon.manifests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Untyped;
import dev.reckon.manifests.example.Backup;
import dev.reckon.manifests.example.BackupOperator;
import dev.reckon.schema.Crd;
import dev.reckon.schema.Default;
import dev.reckon.schema.Grant;
import dev.reckon.schema.Scale;
import dev.reckon.webhook.Admission;
import dev.reckon.webhook.Validator;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class ManifestFilesTest {
    private static final String CRD = "out/crds/backups.example.com.yaml";

    @TempDir
    Path folder;

    @Crd(external = true)
    @Kind(group = "cert-manager.io", version = "v1")
    static final class Certificate extends CustomResource<Void, Void> {}

    @Operator(condition = "Verified")
    static class Verifier implements Reconciler<Backup> {
        @Override
        public void reconcile(Backup backup, Pass pass) {}
    }

    @Test
    void compiledClassesBecomeCrdsOnTheClassPathAndKustomizeFolders() throws IOException, URISyntaxException {
        Path classes = Path.of(Backup.class.getResource("Backup.class").toURI()).getParent();

        write(Declarations.scan(List.of(classes), getClass().getClassLoader()));

        assertThat(files())
                .containsExactlyInAnyOrder(
                        "classes/META-INF/reckon/crds/backups.example.com.yaml",
                        "classes/META-INF/reckon/install/crds.yaml",
                        CRD,
                        "out/crds/kustomization.yaml",
                        "out/rbac/rbac.yaml",
                        "out/rbac/kustomization.yaml");
    }

    @Test
    void kindThatIsGoneLosesItsFilesAndHandWrittenOnesStay() throws IOException {
        write(Declarations.of(List.of(Backup.class, BackupOperator.class)));
        Files.writeString(folder.resolve("classes/META-INF/reckon/crds/mine.yaml"), "kind: CustomResourceDefinition");

        write(Declarations.of(List.of()));

        assertThat(files()).containsExactly("classes/META-INF/reckon/crds/mine.yaml");
    }

    @Test
    void handWrittenFileIsNeverOverwritten() throws IOException {
        Files.createDirectories(folder.resolve(CRD).getParent());
        Files.writeString(folder.resolve(CRD), "mine");

        assertThatExceptionOfType(ManifestException.class)
                .isThrownBy(() -> write(Declarations.of(List.of(Backup.class))))
                .withMessageContaining("would be overwritten");
        assertThat(folder.resolve(CRD)).hasContent("mine");
    }

    @Test
    void othersKindGetsNoCrd() throws IOException {
        write(Declarations.of(List.of(Certificate.class)));

        assertThat(files()).isEmpty();
    }

    @Test
    void columnsShowTheConditionsThatOperatorsKeep() throws IOException {
        write(Declarations.of(List.of(Backup.class, Verifier.class)));
        assertThat(folder.resolve(CRD))
                .content()
                .contains("@.type==\"Verified\"")
                .doesNotContain("@.type==\"Ready\"");

        write(Declarations.of(List.of(Backup.class, Verifier.class, BackupOperator.class)));
        assertThat(folder.resolve(CRD)).content().contains("name: Verified\n", "name: Ready\n");
    }

    @Scale
    @Kind(group = "example.com", version = "v1")
    static final class Pool extends CustomResource<Pool.Spec, Pool.Spec> {
        record Spec(@Default("1") Integer replicas) {}
    }

    @Scale
    @Kind(group = "example.com", version = "v1")
    static final class Loose extends CustomResource<Loose.Spec, Loose.Spec> {
        record Spec(Integer replicas) {}
    }

    static final class Pools implements Validator<Pool> {
        @Override
        public void validate(Pool pool, Admission<Pool> admission) {}
    }

    @Test
    void scaleOverReplicasThatMayBeLeftOutFailsTheBuild() {
        assertThatThrownBy(() -> write(Declarations.of(List.of(Loose.class))))
                .hasMessageContainingAll("spec.replicas", "@Default");
    }

    @Test
    void hooksKeepToTheWatchedNamespaces() throws IOException {
        List<String> warnings = ManifestFiles.write(
                Declarations.of(List.of(Pool.class, Pools.class)),
                new Workload(new Account("pools", "ops"), "pools", "1"),
                new ManifestFiles.Options(List.of("shop"), false, null),
                folder.resolve("classes"),
                folder.resolve("out"));

        assertThat(warnings).isEmpty();
        assertThat(folder.resolve("out/webhooks-namespaced/webhooks.yaml"))
                .content()
                .contains("namespaceSelector", "values: [shop]", "pools/scale", "publishNotReadyAddresses: false");
        assertThat(folder.resolve("out/webhooks/webhooks.yaml")).content().doesNotContain("namespaceSelector");
    }

    private void write(Declarations found) throws IOException {
        ManifestFiles.write(
                found,
                new Workload(new Account("backups", "ops"), "backups", "1"),
                new ManifestFiles.Options(List.of(), false, null),
                folder.resolve("classes"),
                folder.resolve("out"));
    }

    private List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString().replace('\\', '/'))
                    .filter(file -> !file.startsWith("out/chart/") && !file.startsWith("out/operator/"))
                    .toList();
        }
    }

    @Test
    void chartOfTheProjectsOwnIsLeftAlone() throws IOException {
        Path own = Files.writeString(
                Files.createDirectories(folder.resolve("out/chart")).resolve("Chart.yaml"), "name: mine");

        write(Declarations.of(List.of(Pool.class, Pools.class)));

        assertThat(CrdFiles.filesIn(own.getParent())).containsExactly(own);
        assertThat(folder.resolve("out/operator/deployment.yaml")).content().contains("image: \"backups:1\"");
        assertThat(Stream.of("1", "1.2-SNAPSHOT", "2026.01.03.RELEASE", "main").map(Chart::semantic))
                .containsExactly("1.0.0", "1.2.0-SNAPSHOT", "2026.1.3-RELEASE", "0.0.0-main");
    }

    @Test
    void breakWithTheReleasedCrdsFailsUnlessItIsAcceptedByName() throws IOException {
        write(Declarations.of(List.of(Pool.class)));
        Path released = folder.resolve("out/crds");
        Map<String, ObjectNode> crds = CrdFiles.read(released, Assertions::fail);
        assertThat(new ReleasedCrds(released, List.of("spec.old")).check(crds))
                .singleElement()
                .asString()
                .contains("spec.old, which is no break");
        crds.values()
                .forEach(crd -> ((ObjectNode)
                                crd.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties"))
                        .remove("replicas"));

        assertThatThrownBy(() -> new ReleasedCrds(released, List.of()).check(crds))
                .hasMessageContaining("In Pool, spec.replicas of v1 is removed");
        assertThat(new ReleasedCrds(released, List.of("Pool:spec.replicas")).check(crds))
                .isEmpty();
        assertThatThrownBy(() -> new ReleasedCrds(released, List.of()).check(Map.of()))
                .hasMessageContaining("the kind is removed");
        assertThatThrownBy(() -> new ReleasedCrds(folder.resolve("none"), List.of()).check(crds))
                .hasMessageContaining("has no CRD");
    }

    @Kind(group = "cert-manager.io", version = "v1")
    static final class Issuer extends CustomResource<Void, Void> {}

    @Operator(
            owns = {Untyped.class, V1RoleBinding.class},
            reads = Issuer.class)
    static class Careless implements Reconciler<Backup> {
        @Override
        public void reconcile(Backup backup, Pass pass) {}
    }

    @Operator(owns = V1RoleBinding.class)
    @Grant(group = "rbac.authorization.k8s.io", resource = "clusterroles", verbs = "bind", names = "view")
    static class Binder implements Reconciler<Backup> {
        @Override
        public void reconcile(Backup backup, Pass pass) {}
    }

    private List<String> warningsOn(Class<?>... classes) throws IOException {
        return ManifestFiles.write(
                Declarations.of(List.of(classes)),
                new Workload(new Account("backups", "ops"), "backups", "1"),
                new ManifestFiles.Options(List.of(), false, null),
                folder.resolve("classes"),
                folder.resolve("out"));
    }

    @Test
    void buildNamesWhatItCannotGrantAndLeavesOutSomeoneElsesKind() throws IOException {
        assertThat(String.join("\n", warningsOn(Backup.class, Issuer.class, Careless.class)))
                .contains("Careless owns any kind", "verbs = \"bind\"", "The CRD of Issuer is not installed");
        assertThat(folder.resolve("out/crds/issuers.cert-manager.io.yaml")).doesNotExist();
        assertThat(folder.resolve("classes/META-INF/reckon/install/crds.yaml"))
                .content()
                .contains("backups.example.com")
                .doesNotContain("issuers");

        assertThat(warningsOn(Backup.class, Binder.class)).noneMatch(warning -> warning.contains("bind"));
        assertThat(folder.resolve("out/rbac/rbac.yaml"))
                .content()
                .containsPattern("verbs: \\[bind]\\s+resourceNames: \\[view]");
    }

    @Test
    void removedVersionThatWasNotServedDrawsAWarning() throws IOException {
        write(Declarations.of(List.of(Pool.class)));
        Path released = folder.resolve("out/crds");
        Map<String, ObjectNode> crds = CrdFiles.read(released, Assertions::fail);
        ObjectNode old = crds.values().iterator().next().deepCopy();
        old.withArray("/spec/versions").addObject().put("name", "v0").put("served", false);
        Path earlier = Files.createDirectories(folder.resolve("earlier"));
        Files.writeString(earlier.resolve("pools.json"), old.toString());

        assertThat(new ReleasedCrds(earlier, List.of()).check(crds))
                .singleElement()
                .asString()
                .contains("v0 of Pool is removed, and objects may still be stored");
    }
}
