package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.WorkloadSimulator;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** A plan as someone runs it: beside a running operator, as its service account. */
class PlanCommandIT {
    @Test
    void printsOnlyThePlanOpensNoPortAndExitsWithItsAnswer(@TempDir Path folder) throws Exception {
        try (ControlPlane plane = ControlPlane.start();
                ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Kubectl kubectl = new Kubectl(plane, folder);
            kubectl.run("apply", "--server-side", "--kustomize", "../deploy/generated/crds");
            kubectl.run("apply", "--kustomize", "../deploy/base");
            kubectl.run("wait", "--for=condition=Established", "customresourcedefinitions", "--all");
            Path account = plane.serviceAccountKubeconfig("reckon-sample", "reckon-sample");
            String database =
                    "{apiVersion: samples.reckon.dev/v1, kind: Database, metadata: {namespace: default, name: db}, spec: {storage: 1Gi, cpu: '%d', memory: 1Gi, config: {mode: fast}}}";
            Path file = Files.writeString(folder.resolve("db.yaml"), database.formatted(1));
            kubectl.run("apply", "-f", file.toString());
            try (WorkloadSimulator nodes = new WorkloadSimulator(plane.kube()).automatic();
                    ConfigurableApplicationContext running = SpringApplication.run(
                            SampleApplication.class,
                            "--reckon.kubeconfig=" + account,
                            "--spring.main.web-application-type=none")) {
                plane.kube().awaitReady("databases", "db");
                String port = "--server.port=" + taken.getLocalPort();

                assertThat(PlanRun.of(account, "--reckon.plan.enabled=true", port))
                        .isEqualTo(new PlanRun(0, "No changes to 1 resource.\n", ""));

                Files.writeString(file, database.formatted(2).replace(", config: {mode: fast}", ""));
                Path json = folder.resolve("plan.json");
                PlanRun edited = PlanRun.of(
                        account,
                        "--reckon.plan.enabled=true",
                        port,
                        "--reckon.plan.manifests=" + file,
                        "--reckon.plan.output=" + json,
                        "--reckon.plan.fail-on=deletions,restarts");
                assertThat(edited.exitCode()).as("%s", edited).isEqualTo(2);
                assertThat(Files.readString(Path.of("../README.md"))).contains(edited.out());
                assertThat(Json.parse(Files.readString(json))
                                .text("resources[0].changes[kind=StatefulSet].restartsPods"))
                        .isEqualTo("true");

                PlanRun misspelt = PlanRun.of(account, "--reckon.plan.enabld=true", port);
                assertThat(misspelt.exitCode()).isEqualTo(1);
                assertThat(misspelt.out() + misspelt.err()).contains("There is no property reckon.plan.enabld");
            }
        }
    }
}
