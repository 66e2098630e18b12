package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.webhook.Admission;
import dev.reckon.webhook.Defaulter;
import dev.reckon.webhook.Validator;
import dev.reckon.webhook.Webhook;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A hook must refuse what it means to, and fail nothing else. The tests take turns, as the hooks are cluster-wide. */
@Execution(ExecutionMode.SAME_THREAD)
class AdmissionIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Fleet extends CustomResource<Fleet.Spec, Void> {
        record Spec(int replicas, String text) {}
    }

    static class Fleets implements Validator<Fleet> {
        volatile Validator<Fleet> logic = (fleet, admission) -> {};

        @Override
        public void validate(Fleet fleet, Admission<Fleet> admission) throws Exception {
            logic.validate(fleet, admission);
        }
    }

    @Webhook(labels = "deadline")
    static class Deadlines implements Defaulter<V1Job> {
        @Override
        public void applyDefaults(V1Job job, Admission<V1Job> admission) {
            job.getSpec().getTemplate().getSpec().setActiveDeadlineSeconds(60L);
        }
    }

    @Webhook(labels = "guarded")
    static class GuardedPods implements Validator<V1Pod> {
        @Override
        public void validate(V1Pod pod, Admission<V1Pod> admission) {}

        @Override
        public void validateDeletion(V1Pod pod, Admission<V1Pod> admission) {
            admission.refuse("metadata.name", pod.getMetadata().getName() + " is guarded");
        }
    }

    private final Fleets hooks = new Fleets();

    @BeforeEach
    void configure() {
        kube.installCrds(Crds.of("Fleet", true)
                .replace(
                        "status: {}",
                        "status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}"));
        properties.putAll(Map.of(
                "reckon.webhooks.port",
                0,
                "reckon.webhooks.url",
                "https://127.0.0.1:0",
                "reckon.webhooks.name",
                namespace));
        closing(() -> Stream.of("validatingwebhookconfigurations", "mutatingwebhookconfigurations")
                .filter(each -> kube.find(each, namespace).isPresent())
                .forEach(each -> kube.delete(each, namespace)));
    }

    private App serve(Object hook) {
        App app = launch(hook);
        eventually(() -> assertThat(app.overview().problems()).isEmpty());
        return app;
    }

    private Json fleet(String name) {
        return kube.create("{apiVersion: test.reckon.dev/v1, kind: Fleet, metadata: {name: " + name
                + ", labels: {example.com/tier: lead}}, spec: {replicas: 1}}");
    }

    @Test
    void refusalThatRestsOnTheUserOrOnTheOldObjectIsNeverForgiven() {
        fleet("a");
        serve(hooks);

        hooks.logic = (fleet, admission) -> {
            if (!admission.groups().contains("editors")) {
                admission.refuse("spec.replicas", "only editors may edit this");
            }
        };
        assertThatThrownBy(() -> kube.patch("fleets", "a", "{spec: {text: x}}")).hasMessageContaining("only editors");
        hooks.logic = (fleet, admission) ->
                admission.oldObject().ifPresent(old -> admission.refuse("spec.sealed", "it is sealed"));
        assertThatThrownBy(() -> kube.patch("fleets", "a", "{metadata: {labels: {a: b}}}"))
                .hasMessageContaining("sealed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "metadata.labels.example.com/tier",
                "metadata.labels[example.com/tier]",
                "metadata.labels.missing"
            })
    void oldViolationPassesOnlyWhileItsValueOrItsNearestParentIsUnchanged(String path) {
        fleet("a");
        serve(hooks);
        hooks.logic = (fleet, admission) -> admission.refuse(path, "it is no tier");

        assertThat(kube.patch("fleets", "a", "{spec: {text: x}}").text("spec.text"))
                .isEqualTo("x");
        assertThatThrownBy(() -> kube.patch("fleets", "a", "{metadata: {labels: {example.com/tier: tin}}}"))
                .hasMessageContaining("no tier");
    }

    @Test
    void scalingIsJudgedAsAnUpdateOfTheWholeObject() {
        fleet("a");
        serve(hooks);
        hooks.logic = (fleet, admission) -> {
            if (fleet.spec().replicas() > 5) {
                admission.refuse(
                        "spec.replicas",
                        "at most 5 of " + fleet.getMetadata().getLabels().values());
            }
        };
        String scale = "/apis/test.reckon.dev/v1/namespaces/" + namespace + "/fleets/a/scale";

        assertThat(kube.request("PATCH", scale, "{spec: {replicas: 5}}").number("spec.replicas"))
                .isEqualTo(5);
        assertThatThrownBy(() -> kube.request("PATCH", scale, "{spec: {replicas: 6}}"))
                .hasMessageContaining("at most 5 of [lead]");
    }

    @Test
    void evictionIsJudgedAsTheDeletionOfItsPod() {
        Kube elsewhere = kube.newNamespace();
        for (String name : List.of("guarded", "free")) {
            elsewhere.create(
                    "{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {%<s: a}}, spec: {containers: [{name: a, image: a}]}}"
                            .formatted(name));
        }
        serve(new GuardedPods());
        Consumer<String> evict = name -> elsewhere.request(
                "POST",
                "/api/v1/namespaces/" + elsewhere.namespace() + "/pods/" + name + "/eviction",
                "{apiVersion: policy/v1, kind: Eviction, metadata: {name: " + name + "}}");

        evict.accept("free");
        assertThatThrownBy(() -> evict.accept("guarded")).hasMessageContaining("guarded is guarded");

        assertThat(elsewhere.list("pods")).map(Json::name).containsExactly("guarded");
    }

    @Test
    void writesThatFindTheHookBusyAreRetriedByTheServer() {
        App app = serve(hooks);
        hooks.logic =
                (fleet, admission) -> await().until(() -> app.count("reckon.webhook.requests", "result", "error") > 0);
        ExecutorService users = Executors.newCachedThreadPool();
        closing(users::shutdownNow);

        List<CompletableFuture<Json>> creations = IntStream.range(0, 50)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> fleet("f" + i), users))
                .toList();

        assertThat(creations).map(CompletableFuture::join).allMatch(Json::exists);
    }

    @Test
    void jobThatIsOlderThanItsDefaulterCanStillBeLabelledAndSuspended() {
        String job =
                "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {deadline: a}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
        Kube elsewhere = kube.newNamespace();
        elsewhere.create(job.formatted("old"));
        serve(new Deadlines());

        elsewhere.patch("jobs", "old", "{metadata: {labels: {a: b}}}");

        assertThat(elsewhere
                        .patch("jobs", "old", "{spec: {suspend: true}}")
                        .has("spec.template.spec.activeDeadlineSeconds"))
                .isFalse();
        assertThat(elsewhere.create(job.formatted("new")).number("spec.template.spec.activeDeadlineSeconds"))
                .isEqualTo(60);
    }

    @Test
    void applicationThatLosesItsWebhookNameToAnotherNamesItAndLeavesItWorking() {
        App first = serve(hooks);
        String other = kube.newNamespace().namespace();
        properties.put("reckon.kubeconfig", proxy.kubeconfig(other).toString());

        App second = serve(new Fleets());

        eventually(() -> assertThat(first.overview().problems())
                .singleElement()
                .asString()
                .contains("in the namespace " + other, "reckon.webhooks.name"));
        assertThat(fleet("a").exists() && second.overview().ready()).isTrue();
        assertThat(requests("patch", "validatingwebhookconfigurations")).hasSizeLessThan(5);
    }

    @Test
    void writerThatKeepsResettingTheBundleIsAnsweredEverMoreSlowlyAndNamed() {
        App app = serve(hooks);
        String reset = kube.get("validatingwebhookconfigurations", namespace)
                .at("webhooks")
                .toJson()
                .replaceAll("\"caBundle\":\"[^\"]*\"", "\"caBundle\":\"eA==\"");

        eventually(() -> {
            kube.as("sync-tool").patch("validatingwebhookconfigurations", namespace, "{webhooks: " + reset + "}");
            assertThat(app.overview().problems()).singleElement().asString().contains("sync-tool");
        });

        assertThat(requests("patch", "validatingwebhookconfigurations").stream()
                        .filter(request -> request.status() == 200))
                .hasSizeLessThan(5);
    }
}
