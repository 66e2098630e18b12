package dev.reckon.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.ClassPathResource;

/**
 * Takes a project from the archetype through two releases and back. The second adds a field, and a version with a
 * converter. The test plays the kubelet, and runs each under the chart's account and with its arguments.
 */
class ReleasesIT {
    private static final String CRD = "shelfs.example.com";

    private record Release(Path jar, Path manifests) {
        String chart() {
            return manifests.resolve("chart").toString();
        }
    }

    private interface Step {
        void take(Release release) throws Exception;
    }

    @TempDir
    static Path folder;

    private static Release first;
    private static Release second;

    private ControlPlane plane;
    private Kube kube;
    private Helm helm;
    private Program operator;

    @BeforeAll
    static void build() throws Exception {
        NewProject maven = NewProject.withThisBuildInstalled();
        Path project = maven.fromArchetype(folder);
        first = release(maven, project, "1.0.0");
        Path shelf = project.resolve("src/main/java/com/example/Shelf.java");
        replace(shelf, "record Spec(", "record Spec(String colour,");
        replace(shelf, "@Kind(", "@dev.reckon.schema.Crd(storage = true) @Kind(");
        Files.writeString(
                shelf.resolveSibling("ShelfV2.java"),
                new ClassPathResource("second-release/ShelfV2.txt").getContentAsString(UTF_8));
        second = release(maven, project, "2.0.0");
    }

    private static Release release(NewProject maven, Path project, String version) throws Exception {
        replace(project.resolve("pom.xml"), "<version>1.0-SNAPSHOT<", "<version>1.0.0<");
        replace(project.resolve("pom.xml"), "<version>1.0.0<", "<version>" + version + "<");
        Path manifests = folder.resolve(version);
        Program build = Program.run(
                project,
                maven.command("package", "-Dmaven.test.skip", "-Dreckon.manifests.outputDirectory=" + manifests));
        assertThat(build.output()).contains("BUILD SUCCESS");
        return new Release(project.resolve("target/shelves-" + version + ".jar"), manifests);
    }

    private static void replace(Path file, String old, String now) throws IOException {
        Files.writeString(file, Files.readString(file).replace(old, now));
    }

    @BeforeEach
    void start() {
        plane = ControlPlane.start();
        kube = plane.kube();
        helm = new Helm(plane, folder);
    }

    @AfterEach
    void stop() {
        if (operator != null) {
            operator.close();
        }
        plane.close();
    }

    @Test
    void withHelmFromAChartThatHadTheCrd() throws Exception {
        helm.run("install", "shelves", chartWithTheCrd().toString());
        await().ignoreExceptions().until(this::createShelf, shelf -> true);

        walk(
                release -> helm.run("upgrade", "--install", "shelves", release.chart()),
                release -> {
                    helm.run("rollback", "shelves", "2");
                    // Its CRD lacks the colour.
                    assertThat(helm.attempt("rollback", "shelves", "1").succeeded())
                            .isFalse();
                },
                release -> {
                    helm.run("uninstall", "shelves");
                    endOperator();
                    assertThat(kube.list("clusterrolebindings", "app.kubernetes.io/name=shelves"))
                            .isEmpty();
                });
    }

    @Test
    void withKubectl() throws Exception {
        Kubectl kubectl = new Kubectl(plane, folder);
        Path rendered = folder.resolve("rendered.yaml");
        Step apply = release -> {
            Files.writeString(rendered, helm.run("template", "shelves", release.chart()));
            kubectl.run("apply", "--filename=" + rendered);
        };

        walk(apply, apply, release -> {
            kubectl.run("delete", "services", "--selector=app.kubernetes.io/instance=shelves");
            kube.await(
                    "customresourcedefinitions",
                    CRD,
                    crd -> crd.text("spec.conversion.strategy").equals("None"));
            kubectl.run("delete", "--ignore-not-found", "--filename=" + rendered);
            endOperator();
        });
    }

    private void walk(Step install, Step rollBack, Step uninstall) throws Exception {
        install.take(first);
        run(first);
        createShelf();
        kube.awaitReady("shelfs", "first");

        install.take(second);
        run(second);
        shelf("PATCH", "v1", "{\"spec\":{\"colour\":\"red\"}}");
        assertConverted();

        rollBack.take(first);
        run(first);
        shelf("PATCH", "v1", "{\"spec\":{\"size\":2}}");
        await().until(() -> shelf("GET", "v1", "").text("status.size").equals("2"));
        assertWholeWithNoConversion();

        install.take(second);
        run(second);
        assertConverted();

        uninstall.take(second);
        assertWholeWithNoConversion();

        install.take(second);
        run(second);
        assertConverted();
    }

    private void run(Release release) throws Exception {
        endOperator();
        Json pod = kube.get("deployments", "shelves").at("spec.template.spec");
        // There is no network here, so the server comes to loopback in place of the Service.
        operator = Program.startJar(
                release.jar(),
                plane.serviceAccountKubeconfig("default", pod.text("serviceAccountName")),
                Stream.concat(
                                pod.list("containers[0].args").stream()
                                        .map(argument -> argument.text(""))
                                        .filter(argument -> !argument.matches(
                                                "--server.address.*|.*shutdown-delay.*|.*lease-name.*")),
                                Stream.of(
                                        "--reckon.webhooks.port=0",
                                        "--reckon.webhooks.url=https://127.0.0.1:0",
                                        // An uninstalled operator cannot release its Lease.
                                        "--reckon.leader-election.lease-name=at-" + System.nanoTime()))
                        .toArray(String[]::new));
        String url = operator.awaitUrl();
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> Http.json(url + "/actuator/health/readiness")
                        .text("status")
                        .equals("UP"));
        assertThat(operator.output()).doesNotContain("forbidden", "ERROR");
    }

    private void endOperator() throws InterruptedException {
        if (operator != null) {
            operator.process().destroy();
            operator.process().waitFor();
        }
    }

    private Json createShelf() {
        return kube.apply("{apiVersion: example.com/v1, kind: Shelf, metadata: {name: first}, spec: {title: Novels}}");
    }

    private Json shelf(String method, String version, String body) {
        return kube.request(method, "/apis/example.com/" + version + "/namespaces/default/shelfs/first", body);
    }

    private void assertConverted() {
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(shelf("GET", "v2", "").map("spec"))
                        .containsEntry("label", "Novels")
                        .containsEntry("colour", "red"));
    }

    private void assertWholeWithNoConversion() {
        assertThat(kube.get("customresourcedefinitions", CRD).text("spec.conversion.strategy"))
                .isEqualTo("None");
        // The namespace controller and kubectl use the preferred version.
        await().until(() -> kube.request("GET", "/apis/example.com", "")
                .text("preferredVersion.version")
                .equals("v1"));
        assertThat(shelf("GET", "v1", "").map("spec"))
                .containsEntry("title", "Novels")
                .containsEntry("colour", "red");
    }

    /** Returns a chart that has the CRD as those of stored format 3 had it. */
    private static Path chartWithTheCrd() throws IOException {
        Path chart = Files.createDirectories(folder.resolve("old/templates")).getParent();
        Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shelves, version: 0.9.0}");
        String crd = Files.readString(first.manifests().resolve("crds/" + CRD + ".yaml"));
        Files.writeString(
                chart.resolve("templates/crds.yaml"), """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata:
                  name: %s
                  labels: {helm.sh/chart: shelves-0.9.0}
                  annotations: {helm.sh/resource-policy: keep}
                """.formatted(CRD) + crd.substring(crd.indexOf("\nspec:")));
        return chart;
    }
}
