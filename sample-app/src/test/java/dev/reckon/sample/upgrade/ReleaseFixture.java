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
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs the packaged sample app of a release, and records every object that it leaves. See CONTRIBUTING.md. */
@EnabledIfSystemProperty(named = "release.jar", matches = ".+")
class ReleaseFixture {
    static final List<String> RESOURCES = List.of(
            "pages",
            "workerpools",
            "databases",
            "buckets",
            "webapps",
            "deployments",
            "configmaps",
            "secrets",
            "pods",
            "services",
            "persistentvolumes",
            "persistentvolumeclaims",
            "statefulsets");

    static void installCrds(Kube kube) throws IOException {
        for (String plural : RESOURCES.subList(0, 5)) {
            kube.installCrds(
                    Files.readString(Path.of("../deploy/generated/crds", plural + ".samples.reckon.dev.yaml")));
        }
    }

    @Test
    @SuppressWarnings("try") // The program only has to run.
    void recordWhatTheReleaseWrites() throws IOException {
        try (ControlPlane plane = ControlPlane.start();
                BucketStandIn service = new BucketStandIn();
                Program release = Program.startJar(
                        Path.of(System.getProperty("release.jar")),
                        plane.kubeconfig(),
                        "--spring.profiles.active=showcase",
                        "--samples.buckets.url=" + service.url())) {
            installCrds(plane.kube());
            plane.kube().apply("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
            Kube kube = plane.kube().in("shop");
            try (WorkloadSimulator nodes = new WorkloadSimulator(kube)) {
                nodes.automatic();
                create(kube, "Page", "home", "{html: hello}");
                create(kube, "WorkerPool", "pool", "{replicas: 3, image: worker}");
                create(kube, "Database", "db", "{storage: 1Gi, cpu: 1000m, memory: 1024Mi, config: {a: b}}");
                create(kube, "Bucket", "photos", "{quota: 1}");
                kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {password: one}}");
                // Its Job is not recorded, as if it had expired.
                create(kube, "WebApp", "shop", "{image: a, version: '1', secret: settings}");
            }
            List<String> lines = Stream.concat(
                            RESOURCES.stream().flatMap(resource -> kube.list(resource).stream()),
                            plane.kube().in("default").find("secrets", "reckon-record-key").stream())
                    // A version is etcd's revision, and is not stored with the object.
                    .map(object -> object.toJson().replaceFirst("\"resourceVersion\":\"\\d+\",", ""))
                    .toList();
            assertThat(lines).hasSizeGreaterThan(RESOURCES.size());
            Files.write(Path.of("target", "release.jsonl"), lines);
        }
    }

    private static void create(Kube kube, String kind, String name, String spec) {
        kube.create("{apiVersion: samples.reckon.dev/v1, kind: %s, metadata: {name: %s}, spec: %s}"
                .formatted(kind, name, spec));
        kube.awaitReady(kind, name);
    }
}
