package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.reckon.ChildOption;
import dev.reckon.CleanUp;
import dev.reckon.Cluster;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.testing.Plan;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1DeleteOptions;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentSpec;
import io.kubernetes.client.openapi.models.V1DeploymentStrategy;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1JobSpec;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import io.kubernetes.client.openapi.models.V1ServicePort;
import io.kubernetes.client.openapi.models.V1ServiceSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a next version would do to what the last one made. */
class PlanIT extends OnACluster {
    @Operator(
            name = "script",
            confineChildren = false,
            owns = {
                V1ConfigMap.class,
                V1Secret.class,
                V1Pod.class,
                V1Service.class,
                V1Deployment.class,
                V1Job.class,
                V1Namespace.class,
                V1ServiceAccount.class
            },
            plannable = true)
    static class Next extends Scripted<Widget> {}

    @Operator(name = "script", owns = V1ConfigMap.class, plannable = true)
    static class Cleaning extends Scripted<Widget> implements CleanUp<Widget> {
        final AtomicInteger cleanUps = new AtomicInteger();

        @Override
        public void cleanUp(Widget widget, Pass pass) {
            cleanUps.incrementAndGet();
        }
    }

    @Operator(
            name = "nesting",
            owns = {Widget.class, V1ConfigMap.class},
            plannable = true)
    static class Nesting extends Scripted<Widget> {}

    @TempDir
    Path folder;

    private final Next next = new Next();

    private void lastVersion(Reconciler<Widget> logic, String... names) {
        try (App app = run(logic)) {
            for (String name : names) {
                widget(name, "{text: " + name + "}");
                app.entry(name);
            }
            settle();
        }
    }

    private Plan plan(Reconciler<Widget> logic) {
        next.logic = logic;
        return planOf(next);
    }

    private Plan planOf(Reconciler<?> reconciler) {
        proxy.clearRequests();
        Plan plan = Plan.of(proxy.kubeconfig(), namespace, reconciler);
        assertThat(proxy.requests(request -> !request.method().equals("GET")))
                .allMatch(request -> "All".equals(request.query().get("dryRun")));
        return plan;
    }

    private Json planAsApplication(Object... beans) throws IOException {
        Path output = folder.resolve("plan.json");
        properties.putAll(Map.of(
                "reckon.plan.enabled",
                true,
                "reckon.plan.output",
                output.toString(),
                "reckon.leader-election.enabled",
                true));
        launch(beans);
        return Json.parse(Files.readString(output));
    }

    private static List<String> changes(Json plan) {
        return plan.list("resources").stream()
                .flatMap(resource -> resource.list("changes").stream())
                .map(change -> change.text("action") + " " + change.text("kind") + " " + change.text("name"))
                .toList();
    }

    private static List<String> changes(Plan plan) {
        return changes(Json.parse(plan.toJson()));
    }

    private static V1Deployment web(String image) {
        Map<String, String> labels = Map.of("app", "web");
        return new V1Deployment()
                .spec(new V1DeploymentSpec()
                        .selector(new V1LabelSelector().matchLabels(labels))
                        .template(new V1PodTemplateSpec()
                                .metadata(new V1ObjectMeta().labels(labels))
                                .spec(new V1PodSpec()
                                        .addContainersItem(
                                                new V1Container().name("app").image(image)))));
    }

    private static V1Job job(String image) {
        return new V1Job()
                .spec(new V1JobSpec()
                        .template(new V1PodTemplateSpec()
                                .spec(new V1PodSpec()
                                        .restartPolicy("Never")
                                        .addContainersItem(
                                                new V1Container().name("app").image(image)))));
    }

    @Test
    void settledResourceCostsNoRequestAndADefaultThatIsSpeltOutIsNoChange() {
        lastVersion((widget, pass) -> pass.apply("web", web("a:1")), "a");

        plan((widget, pass) -> pass.apply("web", web("a:1"))).assertNoChanges();
        assertThat(proxy.requests(request -> !request.name().isEmpty())).isEmpty();

        plan((widget, pass) -> {
                    V1Deployment web = web("a:1");
                    web.getSpec().revisionHistoryLimit(10);
                    pass.apply("web", web);
                })
                .assertNoChanges();
    }

    @Test
    void summaryLeadsWithDeletionsAndRestartsAndIdenticalChangesAreGrouped() {
        lastVersion(
                (widget, pass) -> {
                    pass.apply(widget.name(), web("a:1"));
                    if (widget.name().equals("a")) {
                        pass.apply("old", data("x"));
                    }
                },
                "a",
                "b",
                "c");

        Plan plan = plan((widget, pass) -> {
            pass.apply(widget.name(), web("a:2"));
            pass.apply(widget.name(), data(widget.name()));
        });

        assertThat(plan.toString())
                .containsSubsequence(
                        "1 to delete",
                        "3 to restart",
                        "Would be deleted",
                        "- ConfigMap " + namespace + "/old",
                        "Pods would restart",
                        "update 3 Deployments (restarts Pods)",
                        "spec.template.spec.containers[app].image: \"a:1\" → \"a:2\"",
                        "Widget " + namespace + "/b",
                        "data.key: \"b\"");
        assertThatThrownBy(plan::assertNoRestarts).hasMessageContaining("has restarts");
        assertThatThrownBy(plan::assertNoDeletions).hasMessageContaining("has deletions");
        assertThat(names("configmaps")).containsExactly("old");
    }

    @Test
    void passSeesItsOwnPlannedWritesAndGeneratedValuesAreMarked() {
        widget("a", "{count: 2}");

        Plan plan = plan((widget, pass) -> {
            pool(widget, pass);
            pool(widget, pass);
            V1Service service = pass.apply(
                            "a", new V1Service().spec(new V1ServiceSpec().addPortsItem(new V1ServicePort().port(80))))
                    .get()
                    .orElseThrow();
            pass.apply("a", data("http://" + service.getSpec().getClusterIP()));
        });

        assertThat(changes(plan))
                .containsExactly("create Pod a-*", "create Pod a-*", "create Service a", "create ConfigMap a");
        assertThat(plan.toString()).contains("create 2 Pods", "is generated", "data.key: (generated)");
        assertThat(kube.get("widgets", "a").has("status")).isFalse();
    }

    @Test
    void secretsAreNeverShownNotEvenTheirEarlierValues() {
        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: in}, stringData: {password: first-secret}}");
        Reconciler<Widget> copying = (widget, pass) -> {
            String password =
                    new String(pass.require(V1Secret.class, "in").getData().get("password"), UTF_8);
            pass.apply("out", new V1Secret().putStringDataItem("user", password));
            pass.apply("out", data("db://" + password));
        };
        lastVersion(copying, "a");
        kube.patch("secrets", "in", "{stringData: {password: second-secret}}");

        Plan plan = plan(copying);

        assertThat(changes(plan)).containsExactly("update Secret out", "update ConfigMap out");
        assertThat(plan + plan.toJson())
                .doesNotContain("first-secret", "second-secret", "Zmlyc3Qt", "c2Vjb25k")
                .contains("data.key: (secret) → (secret)");
    }

    @Test
    void refusalShowsAsOneAndARecreationAsOne() {
        lastVersion((widget, pass) -> pass.apply("j", job("a:1")), "a");

        Plan refused = plan((widget, pass) -> pass.apply("j", job("a:2")));
        Plan recreated = plan((widget, pass) -> pass.with(ChildOption.RECREATE).apply("j", job("a:2")));

        assertThat(refused.toString())
                .containsSubsequence("Could not tell", "refused: Job", "spec.template: field is immutable");
        assertThat(changes(recreated)).containsExactly("recreate Job j", "update Widget a");
        assertThat(recreated.toString()).contains("\"a:1\" → \"a:2\"").doesNotContain("refused:", "dnsPolicy");
        assertThat(kube.get("jobs", "j").has("metadata.deletionTimestamp")).isFalse();
    }

    @Test
    void writeThatBuildsOnAnotherIsJudgedWithIt() {
        lastVersion(
                (widget, pass) -> {
                    V1Deployment web = web("a:1");
                    web.getSpec().replicas(5);
                    pass.apply("web", web);
                },
                "a");

        plan((widget, pass) -> pass.apply("web", web("a:1"))).assertNoChanges();
        Plan strategy = plan((widget, pass) -> {
            V1Deployment web = web("a:1");
            web.getSpec().replicas(5).strategy(new V1DeploymentStrategy().type("Recreate"));
            pass.apply("web", web);
        });

        assertThat(strategy.assertNoRestarts().toString())
                .contains("spec.strategy.type: \"RollingUpdate\" → \"Recreate\"")
                .doesNotContain("refused", "replicas");
    }

    @Test
    void heldUpdateMayRestartAndWhatLacksItsNamespaceIsNotJudged() {
        lastVersion((widget, pass) -> pass.apply("web", web("a:1")), "a");

        Plan held = plan(
                (widget, pass) -> pass.after(pass.apply("migrate", job("a:2"))).apply("web", web("a:2")));
        Plan elsewhere = plan((widget, pass) -> {
            pass.apply("web", web("a:1"));
            pass.apply(namespace + "-new", new V1Namespace());
            pass.apply("c", data("x").metadata(new V1ObjectMeta().namespace(namespace + "-new")));
        });

        assertThat(changes(held)).containsExactly("update Widget a", "create Job migrate");
        assertThatThrownBy(held::assertNoRestarts)
                .hasMessageContainingAll("cannot rule out restarts", "its update is held back until Job");
        assertThat(changes(elsewhere))
                .containsExactly("update Widget a", "create Namespace " + namespace + "-new", "create ConfigMap c");
        assertThat(elsewhere.toString()).contains("cannot judge ConfigMap");
    }

    @Test
    void callsToTheOutsideAndCleanUpHooksAreReportedAndNotRun() {
        Cleaning cleaning = new Cleaning();
        cleaning.logic = OnACluster::page;
        try (App unused = start(cleaning)) {
            readyWidget("going", "{text: x}");
        }
        kube.delete("widgets", "going");
        widget("a", "{text: x}");
        cleaning.logic = (widget, pass) -> {
            assertThat(pass.isPlan()).isTrue();
            pass.noOutsideChange();
            page(widget, pass);
            pass.remember("bucket", key -> fail("The call was made."));
        };

        Plan plan = planOf(cleaning);

        assertThat(plan.toString())
                .contains(
                        "The call for \"bucket\" would be made",
                        "clean-up hook would run",
                        "delete ConfigMap " + namespace + "/going")
                .doesNotContain("failed");
        assertThat(cleaning.cleanUps).hasValue(0);
        assertThat(kube.get("widgets", "a").has("metadata.finalizers")).isFalse();
    }

    @Test
    void reconcilerThatHasNotOptedInIsNotRunAndNothingIsRuledOut() {
        widget("a", "{text: x}");

        assertThatThrownBy(planOf(script)::assertNoDeletions).hasMessageContaining("has not opted in");
        assertThat(script.passes).hasValue(0);
    }

    @Test
    void childThatIsAPrimaryIsPlannedToo() {
        widget("a", "{text: x, count: 1}");
        Nesting nesting = new Nesting();
        nesting.logic = (widget, pass) -> {
            if (widget.spec().count() == 0) {
                pass.apply(widget.name(), data("leaf"));
                return;
            }
            Widget inner = new Widget();
            inner.spec(new Widget.Spec("x", 0, null, null));
            pass.apply("inner", inner);
        };

        assertThat(changes(planOf(nesting)))
                .containsExactly("update Widget a", "create Widget inner", "create ConfigMap inner");
    }

    @Test
    void clusterBeanAndInjectedClientWriteNothingEither() throws IOException {
        String version = configMap("precious", "{key: x}").resourceVersion();
        widget("a", "{text: x}");

        Json plan = planAsApplication(Reckless.class);

        assertThat(kube.list("configmaps")).map(Json::resourceVersion).containsExactly(version);
        assertThat(names("leases")).isEmpty();
        assertThat(names("events")).isEmpty();
        assertThat(changes(plan)).containsExactly("create ConfigMap by-bean");
        assertThat(plan.text("notes"))
                .contains("DELETE /api/v1/namespaces/" + namespace + "/configmaps/precious", "has no dry run");
    }

    @Operator(name = "script", owns = V1ConfigMap.class, plannable = true)
    record Reckless(Cluster cluster, ApiClient client) implements Reconciler<Widget> {
        @Override
        public void reconcile(Widget widget, Pass pass) throws ApiException {
            cluster.create(data("x")
                    .metadata(new V1ObjectMeta().namespace(widget.namespace()).name("by-bean")));
            CoreV1Api api = new CoreV1Api(client);
            api.createNamespacedConfigMap(widget.namespace(), data("x").metadata(new V1ObjectMeta().name("by-client")))
                    .execute();
            api.deleteNamespacedConfigMap("precious", widget.namespace())
                    .body(new V1DeleteOptions().gracePeriodSeconds(0L))
                    .execute();
            api.deleteCollectionNamespacedConfigMap(widget.namespace()).execute();
            api.connectPostNamespacedServiceProxy("web", widget.namespace()).execute();
        }
    }

    @Test
    void manifestsAreTakenAsAppliedAndThePlanCanBeNarrowed() throws IOException {
        lastVersion(OnACluster::page, "a", "b");
        edit("b", "{text: edited}");
        String head = "apiVersion: test.reckon.dev/v1\r\nkind: Widget\r\n";
        Path file = Files.writeString(
                folder.resolve("a.yaml"),
                "\ufeff" + head + "metadata: {name: a}\r\nspec: {text: z}\r\n---\r\n" + head
                        + "metadata: {name: c}\r\nspec: {text: z}",
                UTF_8);
        next.logic = OnACluster::page;
        properties.put("reckon.plan.manifests", file.toString());

        assertThat(changes(planAsApplication(next)))
                .containsExactly(
                        "update ConfigMap a",
                        "update ConfigMap b",
                        "update Widget b",
                        "create ConfigMap c",
                        "update Widget c");
        properties.put("reckon.plan.name", "a");
        Json narrowed = planAsApplication(next);

        assertThat(changes(narrowed)).containsExactly("update ConfigMap a");
        assertThat(narrowed.list("given")).map(change -> change.text("action")).containsExactly("update", "create");
        assertThat(kube.list("widgets")).map(widget -> widget.text("spec.text")).containsExactly("a", "edited");
    }

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Narrow extends CustomResource<Widget.Spec, Widget.Status> {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Uninstalled extends CustomResource<Widget.Spec, Void> {}

    @Operator(
            name = "script",
            owns = {Narrow.class, Uninstalled.class},
            plannable = true)
    static class AheadOfItsCrds extends Scripted<Widget> {}

    @Test
    void saysWhatTheInstalledCrdsLack() {
        kube.installCrds(Crds.of("Narrow", true)
                .replace("x-kubernetes-preserve-unknown-fields: true", "properties: {spec: {type: object}}"));
        widget("a", "{text: x}");
        AheadOfItsCrds ahead = new AheadOfItsCrds();
        ahead.logic = (widget, pass) -> {
            pass.apply("u", new Uninstalled());
            Narrow narrow = new Narrow();
            narrow.spec(widget.spec());
            narrow.getMetadata().setName("n");
            pass.create(narrow);
        };

        assertThat(planOf(ahead).toString())
                .contains(
                        "u would be created once its CRD is installed",
                        "Narrow would prune a field: unknown field \"spec.count\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "reckon.plan.enable",
                "reckon.plan",
                "reckon.paln.enabled",
                "reckon.plans.enabled",
                "recon.plan.enabled",
                "reckon.plan-enabled",
                "reckon.plan.output"
            })
    void whatOnlyLooksLikeAPlanStopsTheStart(String property) {
        properties.put(property, "true");

        assertThatThrownBy(() -> launch(next)).rootCause().hasMessageContainingAll(property, "for real");
        assertThat(proxy.requests()).isEmpty();
    }
}
