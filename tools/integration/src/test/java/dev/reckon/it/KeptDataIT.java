package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.CleanUp;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.Resources;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1StatefulSet;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What outlives a primary, with the real garbage collector and StatefulSet controller. {@code SimulationTest} has the
 * many cases.
 */
@Execution(ExecutionMode.SAME_THREAD) // The cases of one test remove the same CRD.
class KeptDataIT extends OnACluster {
    private static final String TEMPLATES =
            "serviceName: %s, podManagementPolicy: Parallel, updateStrategy: {type: OnDelete}, persistentVolumeClaimRetentionPolicy: {%s},"
                    + " volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]";

    private static ControlPlane own;

    @Kind(group = "test.reckon.dev", version = "v1", clusterScoped = true)
    static final class Tenant extends CustomResource<Widget.Spec, Widget.Status> {}

    @Operator(owns = {V1Namespace.class, V1ConfigMap.class, V1RoleBinding.class})
    static class Tenants extends Scripted<Tenant> {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Doomed extends CustomResource<Widget.Spec, Widget.Status> {}

    @Operator(owns = {V1PersistentVolumeClaim.class, V1Secret.class, V1ConfigMap.class, V1StatefulSet.class})
    static class OfDoomed extends Scripted<Doomed> implements CleanUp<Doomed> {
        final AtomicInteger cleanUps = new AtomicInteger();

        @Override
        public void cleanUp(Doomed doomed, Pass pass) {
            cleanUps.incrementAndGet();
        }
    }

    @Operator(name = "script", owns = V1StatefulSet.class)
    static class OfOneClass extends Scripted<Widget> {
        @Override
        public boolean handles(Widget widget) {
            return widget.spec().count() == 0;
        }
    }

    @BeforeAll
    static void startPlane() {
        own = ControlPlane.start();
        // In CI they may not be skipped, and starting it says what is missing.
        assumeTrue(
                own.canStartControllerManager() || System.getenv("CI") != null,
                "Needs kube-controller-manager, which conda-forge has: put micromamba on PATH.");
        own.kube().installCrds(Crds.of("Widget", true));
        own.kube().installCrds(Crds.of("Tenant", true).replace("Namespaced", "Cluster"));
        own.startControllerManager("statefulset");
    }

    @AfterAll
    static void stopPlane() {
        own.close();
    }

    @Override
    ControlPlane plane() {
        return own;
    }

    private static Child<V1Secret> password(Pass pass) {
        return pass.once(
                V1Secret.class,
                "auth",
                () -> new V1Secret()
                        .putStringDataItem("password", UUID.randomUUID().toString()));
    }

    private static Untyped set(String service, String policy) {
        return Untyped.parse(Manifests.workload("StatefulSet", "db", TEMPLATES.formatted(service, policy)));
    }

    private static Untyped setOf(String name, int replicas) {
        return Untyped.parse(
                Manifests.workload("StatefulSet", name, "replicas: " + replicas + ", " + TEMPLATES.formatted("a", "")));
    }

    /** Creation times have whole seconds. */
    private static void awaitTheSecondAfter(Json object) {
        Instant made = Instant.parse(object.text("metadata.creationTimestamp"));
        eventually(() -> assertThat(Instant.now()).isAfter(made.plusSeconds(1)));
    }

    private static void assertLeftAlone(Json... objects) {
        assertThat(objects)
                .noneMatch(each -> each.has("metadata.deletionTimestamp") || each.has("metadata.ownerReferences"));
    }

    @Test
    void recreatedStatefulSetKeepsTheReplicasThatSomeoneElseSetAlsoAcrossACrash() {
        App first = run((widget, pass) ->
                pass.with(ChildOption.RECREATE).apply(set(widget.spec().text(), "whenScaled: Delete")));
        widget("a", "{text: one}");
        String old = kube.await("statefulsets", "db").uid();
        kube.patch("statefulsets", "db", "{spec: {replicas: 3}}");
        kube.await("pods", "db-2");
        FaultRule noCreation = proxy.always(request -> request.resource().equals("statefulsets")
                        && request.isWrite()
                        && request.body().text("metadata.resourceVersion").equals("1"))
                .fail(503);

        edit("a", "{text: two}");
        kube.awaitGone("statefulsets", "db");
        first.close();
        noCreation.close();
        App second = start(script);

        kube.await("statefulsets", "db", found -> !found.uid().equals(old));
        second.nudge("a");
        edit("a", "{count: 1}");
        second.nudge("a");
        assertThat(kube.get("statefulsets", "db").number("spec.replicas")).isEqualTo(3);
    }

    @Test
    void statefulSetThatSomeoneElseDeletesReturnsWithTheReplicasThatKeepItsClaims() {
        App app = run((widget, pass) -> pass.apply(set("a", "whenScaled: Delete")));
        widget("a", "{}");
        String old = kube.await("statefulsets", "db").uid();
        kube.patch("statefulsets", "db", "{spec: {replicas: 3}}");
        awaitNotReady("a", "of 3 replicas");
        app.close();

        kube.delete("statefulsets", "db", Kube.Propagation.ORPHAN);
        kube.awaitGone("statefulsets", "db");
        start(script);

        assertThat(kube.await("statefulsets", "db", found -> !found.uid().equals(old))
                        .number("spec.replicas"))
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void claimThatIsAllThatIsLeftOfAnEarlierPrimaryGetsNoNewPassword(boolean passwordFirst) {
        kube.create(Resources.toJson(Manifests.claim("data-db-0", "")));
        run((widget, pass) -> {
            if (passwordFirst) {
                pass.after(password(pass)).apply(set("a", ""));
            } else {
                pass.apply(set("a", ""));
                password(pass);
            }
        });

        widget("a", "{}");

        awaitNotReady(
                "a", passwordFirst ? "its claim data-db-0 is older than Secret" : "create it with its old content");
        assertThat(kube.list(passwordFirst ? "statefulsets" : "secrets")).isEmpty();
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: auth}, stringData: {password: old}}");
        awaitNotReady("a", "replicas are");
        assertThat(kube.get("secrets", "auth").text("data.password")).isEqualTo("b2xk");
    }

    @Test
    void laterClaimOfAnEarlierPrimaryGetsNoNewPasswordEither() {
        kube.create(Resources.toJson(Manifests.claim("data-db-2", "")));
        run((widget, pass) -> {
            pass.after(password(pass)).apply(setOf("db", 3));
        });

        widget("a", "{}");

        awaitNotReady("a", "its claim data-db-2 is older than Secret");
    }

    @Test
    void claimOfAnEarlierPrimaryGetsNoNewPasswordFromASecondStatefulSetEither() {
        awaitTheSecondAfter(kube.create(Resources.toJson(Manifests.claim("data-db-0", ""))));
        run((widget, pass) -> {
            Child<V1Secret> password = password(pass);
            pass.after(password).apply(setOf("cache", 1));
            pass.after(password).apply(set("a", ""));
        });

        widget("a", "{}");

        awaitNotReady("a", "its claim data-db-0 is older than Secret");
        assertThat(names("statefulsets")).containsExactly("cache");

        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        widget("a", "{}");
        awaitNotReady("a", "its claim data-db-0 is older than Secret");
    }

    @Test
    void furtherSecretDoesNotKeepARecreatedStatefulSetFromTheClaimsThatItsPrimaryTookBack() {
        run((widget, pass) -> {
            Child<V1Secret> password = password(pass);
            if (widget.spec().count() > 0) {
                pass.once(V1Secret.class, "metrics", V1Secret::new);
            }
            pass.after(password)
                    .with(ChildOption.RECREATE)
                    .apply(set(widget.spec().text(), ""));
        });
        widget("a", "{text: one}");
        awaitTheSecondAfter(kube.await("persistentvolumeclaims", "data-db-0"));
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        widget("a", "{text: one}");
        String old = kube.await("statefulsets", "db").uid();
        awaitNotReady("a", "replicas are");
        edit("a", "{count: 1}");
        kube.await("secrets", "metrics");

        edit("a", "{text: two}");

        kube.await("statefulsets", "db", found -> !found.uid().equals(old));
    }

    @Test
    void statefulSetIsNotDeletedForAReplacementThatWouldHaveToWaitForItsPassword() {
        run((widget, pass) -> {
            password(pass);
            pass.with(ChildOption.RECREATE).apply(set(widget.spec().text(), ""));
        });
        widget("a", "{text: one}");
        String old = kube.await("statefulsets", "db").uid();
        kube.delete("secrets", "auth");
        awaitNotReady("a", "it is missing");

        awaitPassFor(edit("a", "{text: two}"));
        assertThat(requests("delete", "statefulsets")).isEmpty();

        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: auth}, stringData: {password: old}}");
        kube.await("statefulsets", "db", found -> !found.uid().equals(old));
    }

    @Test
    void scaleUpTakesNoClaimOfAnEarlierPrimary() {
        awaitTheSecondAfter(kube.create(Resources.toJson(Manifests.claim("data-db-1", ""))));
        run((widget, pass) ->
                pass.after(password(pass)).apply(setOf("db", widget.spec().count())));
        widget("a", "{count: 1}");
        kube.await("persistentvolumeclaims", "data-db-0");

        edit("a", "{count: 2}");

        awaitNotReady("a", "its claim data-db-1 is older than Secret");
        assertThat(kube.get("statefulsets", "db").number("spec.replicas")).isEqualTo(1);
    }

    @Test
    void retainedPasswordFitsTheClaimsThatWereLeftWithIt() {
        run((widget, pass) -> pass.after(pass.with(ChildOption.RETAIN)
                        .once(V1Secret.class, "auth", () -> new V1Secret().putStringDataItem("password", "one")))
                .apply(set("a", "")));

        widget("a", "{}");
        kube.await("persistentvolumeclaims", "data-db-0");
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");

        widget("a", "{}");

        awaitNotReady("a", "replicas are");
    }

    @Test
    void replicasOfAPrunedStatefulSetAreForgotten() {
        run((widget, pass) ->
                pass.applyAll(widget.spec().count() == 0 ? List.of(set("a", "whenScaled: Delete")) : List.of()));
        widget("a", "{}");
        kube.await("statefulsets", "db");
        kube.patch("statefulsets", "db", "{spec: {replicas: 3}}");
        kube.await("widgets", "a", found -> found.text("metadata.annotations").contains("replicas"));

        edit("a", "{count: 1}");

        kube.await("widgets", "a", found -> !found.text("metadata.annotations").contains("replicas"));
    }

    @Test
    void claimsOfAPrunedStatefulSetAreNamed() {
        run((widget, pass) -> pass.applyAll(widget.spec().count() == 0 ? List.of(set("a", "")) : List.of()));
        widget("a", "{}");
        kube.await("persistentvolumeclaims", "data-db-0");

        edit("a", "{count: 1}");

        assertThat(awaitEvent("ClaimsLeft")).contains("data-db-*", "by hand");
    }

    @Test
    void namespacesOfATenantStayWithWhatIsInThemAndItsGrantsGo() {
        properties.remove("reckon.namespaces");
        Tenants operator = new Tenants();
        operator.logic = (tenant, pass) -> {
            String name = namespace + tenant.spec().text();
            pass.apply(name, new V1Namespace());
            pass.apply(V1ConfigMap.class, new Ref(name, "policy"), () -> data("1"));
            pass.apply(
                    V1RoleBinding.class,
                    new Ref(name, "owner"),
                    () -> new V1RoleBinding()
                            .roleRef(new V1RoleRef()
                                    .apiGroup("rbac.authorization.k8s.io")
                                    .kind("ClusterRole")
                                    .name(tenant.spec().count() == 0 ? "admin" : "view")));
        };
        start(operator);
        Kube prod = kube.in(namespace + "prod");
        String tenant = "{apiVersion: test.reckon.dev/v1, kind: Tenant, metadata: {name: t}, spec: {text: prod}}";
        kube.create(tenant);
        kube.awaitReady("tenants", "t");
        String policy = prod.get("configmaps", "policy").uid();

        kube.patch("tenants", "t", "{spec: {count: 1}}");
        prod.await(
                "rolebindings", "owner", binding -> binding.text("roleRef.name").equals("view"));

        kube.patch("tenants", "t", "{spec: {text: prdo}}");
        assertThat(kube.awaitReady("tenants", "t").condition("Leftovers").text("message"))
                .contains("Namespace " + prod.namespace(), "PRUNE", "policy");
        prod.awaitGone("rolebindings", "owner");

        kube.delete("tenants", "t", Kube.Propagation.FOREGROUND);
        kube.awaitGone("tenants", "t");
        assertLeftAlone(kube.get("namespaces", prod.namespace()), prod.get("configmaps", "policy"));
        assertThat(kube.in(namespace + "prdo").list("rolebindings")).isEmpty();

        String uid = kube.create(tenant).uid();
        kube.awaitReady("tenants", "t");
        assertThat(prod.get("configmaps", "policy"))
                .matches(found -> found.uid().equals(policy) && found.toJson().contains(uid));
    }

    @ParameterizedTest
    @ValueSource(strings = {"up", "down", "up, and may not read the CRD"})
    void dataOutlivesTheCrdWhateverItsOptionsAndNoCleanUpRuns(String operatorIs) {
        kube.installCrds(Crds.of("Doomed", true));
        if (operatorIs.contains("may not")) {
            grantOnly("[{apiGroups: ['', apps, test.reckon.dev], resources: ['*'], verbs: ['*']}]");
        }
        OfDoomed operator = new OfDoomed();
        operator.logic = (doomed, pass) -> {
            password(pass);
            pass.apply("plain", data("1"));
            pass.with(ChildOption.CASCADE).apply(Manifests.claim("data", ""));
            pass.apply(set("a", "whenDeleted: Delete"));
        };
        App app = start(operator);
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Doomed, metadata: {name: a}, spec: {}}");
        kube.await("persistentvolumeclaims", "data-db-0");
        if (operatorIs.equals("down")) {
            app.close();
        }

        kube.delete("customresourcedefinitions", "doomeds.test.reckon.dev");
        if (operatorIs.equals("down")) {
            kube.await("doomeds", "a", found -> found.has("metadata.deletionTimestamp"));
            launch(operator);
        }

        kube.awaitGone("customresourcedefinitions", "doomeds.test.reckon.dev");
        assertLeftAlone(
                kube.get("persistentvolumeclaims", "data"),
                kube.get("secrets", "auth"),
                kube.get("statefulsets", "db"));
        assertThat(names("configmaps")).doesNotContain("plain");
        assertThat(operator.cleanUps).hasValue(0);
    }

    @Test
    void orphaningRunsNoCleanUp() {
        TeardownIT.Hooked operator = new TeardownIT.Hooked();
        AtomicInteger cleanUps = new AtomicInteger();
        operator.hook = (widget, pass) -> cleanUps.incrementAndGet();
        start(operator);
        readyWidget("a", "{}");

        kube.delete("widgets", "a", Kube.Propagation.ORPHAN);

        kube.awaitGone("widgets", "a");
        assertThat(cleanUps).hasValue(0);
    }

    @Test
    void primaryThatIsMadeAgainOnTheClaimsOfItsStatefulSetGetsTheOldPassword() {
        run((widget, pass) -> {
            if (widget.spec().count() > 0) {
                throw new TerminalException("The count is a mistake.");
            }
            pass.after(password(pass)).apply(set("a", ""));
        });
        widget("a", "{}");
        kube.await("persistentvolumeclaims", "data-db-0");
        String password = kube.get("secrets", "auth").text("data");

        kube.delete("widgets", "a", Kube.Propagation.FOREGROUND);
        eventually(() -> assertThat(kube.list("pods")).allMatch(pod -> pod.has("metadata.deletionTimestamp")));
        kube.awaitGone("widgets", "a");
        assertThat(awaitEvent("ChildrenLeft")).contains("Secret", "auth");
        widget("a", "{count: 1}");
        awaitNotReady("a", "a mistake");
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        widget("a", "{}");

        kube.await("statefulsets", "db");
        assertThat(kube.get("secrets", "auth").text("data")).isEqualTo(password);
    }

    @Test
    void claimThatAStatefulSetTakesByItsNameGoesAfterThatSet() {
        run((widget, pass) -> {
            pass.after(password(pass)).with(ChildOption.CASCADE).apply(Manifests.claim("data-db-0", ""));
            pass.apply(set("a", ""));
        });
        widget("a", "{}");
        kube.await("pods", "db-0");

        kube.delete("widgets", "a");

        proxy.awaitRequest(request -> request.is("delete", "persistentvolumeclaims"));
        assertThat(proxy.requests(request -> request.verb().equals("delete")))
                .map(Request::resource)
                .startsWith("statefulsets");
    }

    @Test
    void primaryThatIsNoLongerHandledKeepsItsFinalizerForAChildThatMayHoldData() {
        OfOneClass operator = new OfOneClass();
        operator.logic = (widget, pass) -> pass.apply(set("a", "whenDeleted: Delete"));
        App app = start(operator);
        widget("a", "{}");
        kube.await("statefulsets", "db");

        edit("a", "{count: 1}");

        app.awaitEntry("a", view -> view.state() == State.IGNORED);
        assertThat(kube.get("widgets", "a").text("metadata.finalizers")).contains("script");
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
    }

    @Test
    void lastJobOfACleanUpDoesNotHoldANamespaceThatIsBeingDeleted() {
        start(new GateWithControllersIT.LastJob());
        readyWidget("a", "{}");

        kube.delete("namespaces", namespace);

        kube.awaitGone("widgets", "a");
        assertThat(proxy.requests(request -> request.resource().equals("jobs") && request.status() == 403))
                .isNotEmpty();
    }
}
