package dev.reckon.sample.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.sample.Program;
import dev.reckon.sample.demo.BucketStandIn;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The packaged sample app of the last release and today's take turns on one cluster. See CONTRIBUTING.md. */
@EnabledIfSystemProperty(named = "previous.jar", matches = ".+")
class RollbackIT {
    private static final Path TODAY = Path.of("target", "sample-app.jar");

    @Test
    @SuppressWarnings("try") // The programs only have to run.
    void neitherAnUpgradeNorARollbackMakesATwinOrRunsAJobAgain() throws IOException {
        Path previous = Path.of(System.getProperty("previous.jar"));
        try (ControlPlane plane = ControlPlane.start();
                BucketStandIn service = new BucketStandIn()) {
            Kube kube = plane.kube().newNamespace().withTimeout(Duration.ofSeconds(90));
            ReleaseFixture.installCrds(kube);
            for (String plural : List.of("buckets", "webapps")) {
                kube.installCrds(
                        Files.readString(Path.of("../deploy/generated/crds", plural + ".samples.reckon.dev.yaml")));
            }
            kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {password: one}}");
            List<String> made = new ArrayList<>();
            for (Path jar : List.of(previous, TODAY, previous)) {
                try (Program operator = Program.startJar(
                                jar,
                                plane.kubeconfig(),
                                "--spring.profiles.active=showcase",
                                "--samples.buckets.url=" + service.url());
                        WorkloadSimulator nodes = new WorkloadSimulator(kube).automatic()) {
                    for (String name : made) {
                        kube.patch("buckets", name, "{spec: {quota: " + (made.size() + 1) + "}}");
                        kube.patch("webapps", name, "{spec: {replicas: " + (made.size() + 1) + "}}");
                        kube.awaitReady("buckets", name);
                        kube.awaitReady("webapps", name);
                    }
                    assertThat(kube.list("jobs")).isEmpty();
                    assertThat(service.buckets("")).hasSameSizeAs(made);

                    String name = "of-run-" + made.size();
                    kube.create("{apiVersion: samples.reckon.dev/v1, kind: Bucket, metadata: {name: " + name
                            + "}, spec: {quota: 1}}");
                    kube.create("{apiVersion: samples.reckon.dev/v1, kind: WebApp, metadata: {name: " + name
                            + "}, spec: {image: a, version: '1', secret: settings}}");
                    kube.awaitReady("buckets", name);
                    kube.awaitReady("webapps", name);
                    made.add(name);
                    kube.delete("jobs", name + "-migrate-1");
                    service.forgetKeys();
                }
            }
            assertThat(kube.get("buckets", "of-run-0").map("metadata.annotations"))
                    .containsKey("bucket.record.reckon.dev/signatures");
        }
    }
}
