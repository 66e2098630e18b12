package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Child;
import dev.reckon.Remote;
import dev.reckon.Untyped;
import dev.reckon.internal.history.ChildView;
import dev.reckon.testing.Plan;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What holds for a child at home holds in another cluster. */
class RemoteChildrenIT extends OnTwoClusters {
    @Test
    void childrenAreMadeMendedPrunedAndTornDownAndASettledOneCostsNothing() {
        App app = start(fleet);
        install("a", "spoke", MAP, ACCOUNT);
        kube.awaitReady("widgets", "a");
        assertThat(spoke.get("configmaps", "map").has("metadata.ownerReferences"))
                .isFalse();
        assertThat(app.entry("a").children()).extracting(ChildView::cluster).containsExactly("spoke", "spoke");
        spoke.patch("configmaps", "map", "{data: {a: edited}}");
        spoke.await("configmaps", "map", map -> map.text("data.a").equals("b"));

        install("a", "spoke", MAP);
        spoke.awaitGone("serviceaccounts", "account");
        eventually(() -> assertThat(spokeProxy.openWatches("serviceaccounts")).isEmpty());
        settle();
        spokeProxy.clearRequests();
        app.nudge("a");
        assertThat(spokeProxy.requests()).isEmpty();
        assertThat(proxy.requests()).isEmpty();

        app.close();
        App restarted = start(fleet);
        restarted.entry("a");
        assertThat(proxy.writes()).allMatch(request -> request.query().containsKey("dryRun"));
        spokeProxy.assertWrites();

        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        assertThat(spoke.find("configmaps", "map")).isEmpty();
        kube.await("secrets", "spoke", secret -> !secret.has("metadata.finalizers"));
        eventually(() -> assertThat(spokeProxy.openWatches("configmaps")).isEmpty());
        assertThat(restarted.overview().clusters()).isEmpty();
    }

    @Test
    void readsShowOwnWritesAndOthersChangesCauseAPass() {
        fleet.logic = (widget, pass) -> {
            Remote cluster = pass.cluster(pass.hold(V1Secret.class, "spoke"), "value");
            if (cluster.state() == Remote.State.CONNECTED) {
                for (int i = cluster.owned(V1Pod.class).size(); i < 2; i++) {
                    cluster.create(pod("p-"));
                }
                widget.status(new Widget.Status(
                        cluster.get(V1ConfigMap.class, "input")
                                .map(map -> map.getData().get("a"))
                                .orElse("none"),
                        cluster.owned(V1Pod.class).size()));
            }
        };
        spoke.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}");
        spokeProxy.holdWatches("pods");
        App app = start(fleet);
        widget("a", "{}");
        awaitStates("a", "none");
        app.nudge("a");
        assertThat(spoke.list("pods")).hasSize(2);

        spoke.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: input}, data: {a: given}}");

        awaitStates("a", "given");
    }

    @Test
    void clusterThatIsNoLongerNamedIsPrunedAfterARestartAndItsSecretIsHeldUntilThen() {
        App first = start(fleet);
        install("a", "spoke", MAP);
        kube.awaitReady("widgets", "a");
        first.close();
        install("a", "", MAP);
        kube.delete("secrets", "spoke");

        start(fleet);

        spoke.awaitGone("configmaps", "map");
        kube.awaitGone("secrets", "spoke");
        assertThat(kube.awaitReady("widgets", "a").toJson()).doesNotContain("cluster.reckon.dev");
    }

    @Test
    void dataStaysIsNamedAndIsTakenBackByAPrimaryOfTheSameNameAlone() {
        start(fleet);
        install("a", "spoke", CLAIM, MAP);
        String uid = spoke.await("persistentvolumeclaims", "data").uid();
        install("a", "", CLAIM, MAP);
        kube.await(
                "widgets",
                "a",
                widget -> widget.condition("Leftovers").text("message").contains("data in the cluster spoke"));
        spoke.awaitGone("configmaps", "map");
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        install("b", "spoke", CLAIM);
        awaitNotReady("b", "does not belong to this resource");

        String owner = install("a", "spoke", CLAIM).uid();

        Json claim = spoke.await(
                "persistentvolumeclaims", "data", found -> found.toJson().contains(owner));
        assertThat(claim.uid()).isEqualTo(uid);
        assertThat(claim.map("metadata.annotations")).doesNotContainKey("reckon.dev/left");
    }

    @Test
    void primaryOfTheSameNameOnAnotherHubTakesNothing() {
        start(fleet);
        String first = install("a", "spoke", MAP).uid();
        kube.awaitReady("widgets", "a");
        // The spoke is the second hub too.
        ControlPlane.second().kube().installCrds(Crds.of("Widget", true));
        Kube hub = ControlPlane.second().kube().in(namespace);
        hub.apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}");
        hub.apply(spokeProxy.kubeconfigSecret("spoke", spoke.namespace()));
        properties.put(
                "reckon.kubeconfig",
                closing(FaultProxy.start(ControlPlane.second()))
                        .kubeconfig(namespace)
                        .toString());
        start(new Installer());

        hub.create(
                "{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, annotations: {clusters: spoke}}, spec: {"
                        + AnyKindIT.manifests(MAP.replace("a: b", "a: c")) + "}}");

        hub.await(
                "widgets",
                "a",
                widget -> widget.condition("Ready").text("message").contains("of this hub or another"));
        assertThat(spoke.get("configmaps", "map").toJson()).contains(first);
        kube.delete("widgets", "a");
        hub.awaitReady("widgets", "a");
        assertThat(spoke.get("configmaps", "map").text("data.a")).isEqualTo("c");
    }

    @Test
    void restoredPrimaryTakesItsChildrenBack() {
        App first = start(fleet);
        install("a", "spoke", MAP);
        Json backup = kube.awaitReady("widgets", "a");
        String child = spoke.get("configmaps", "map").uid();
        first.close();
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
        kube.delete("widgets", "a");
        String uid = kube.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, annotations: "
                        + backup.at("metadata.annotations").toJson() + "}, spec: "
                        + backup.at("spec").toJson() + "}")
                .uid();

        start(fleet);

        assertThat(spoke.await("configmaps", "map", map -> map.toJson().contains(uid))
                        .uid())
                .isEqualTo(child);
        assertThat(kube.awaitReady("widgets", "a").has("metadata.finalizers")).isTrue();
    }

    @Test
    void twoSecretsForOneClusterAreOneCluster() {
        kube.apply(ControlPlane.second()
                .kubeconfigSecret(
                        "direct", spoke.namespace(), ControlPlane.second().token()));
        start(fleet);
        install("a", "spoke,direct,spoke", MAP);
        kube.awaitReady("widgets", "a");
        String uid = spoke.get("configmaps", "map").uid();

        install("a", "direct", MAP);

        kube.await("secrets", "spoke", secret -> !secret.has("metadata.finalizers"));
        assertThat(spoke.get("configmaps", "map").uid()).isEqualTo(uid);
        eventually(() -> assertThat(spokeProxy.openWatches("configmaps")).isEmpty());
    }

    @Test
    void rolloutGoesToOneClusterFirstAndTheTeardownGoesBack() {
        Kube rest = otherCluster();
        fleet.logic = (widget, pass) -> {
            String version = widget.spec().text();
            Child<V1ConfigMap> canary = pass.cluster("spoke", "value")
                    .apply("map", data(version))
                    .readyWhen("approval", map -> version.equals(map.getData().get("approved")));
            pass.cluster("other", "value").after(canary).apply("map", data(version));
        };
        App app = start(fleet);
        widget("a", "{text: one}");
        awaitNotReady("a", "map in the cluster spoke: it lacks approval");
        assertThat(rest.find("configmaps", "map")).isEmpty();
        spoke.patch("configmaps", "map", "{data: {approved: one}}");
        kube.awaitReady("widgets", "a");

        edit("a", "{text: two}");
        eventually(() -> assertThat(app.entry("a").children().get(1).message())
                .contains(
                        "its update is held back until ConfigMap " + spoke.namespace() + "/map in the cluster spoke"));
        assertThat(rest.get("configmaps", "map").text("data.key")).isEqualTo("one");
        spoke.patch("configmaps", "map", "{data: {approved: two}}");
        kube.awaitReady("widgets", "a");

        rest.patch("configmaps", "map", "{metadata: {finalizers: [example.com/slow]}}");
        kube.delete("widgets", "a");
        awaitNotReady("a", "example.com/slow");
        assertThat(spoke.get("configmaps", "map").has("metadata.deletionTimestamp"))
                .isFalse();
        rest.patch("configmaps", "map", "{metadata: {finalizers: null}}");
        kube.awaitGone("widgets", "a");
        assertThat(spoke.find("configmaps", "map")).isEmpty();
    }

    @Test
    void passwordOnTheHubIsNotMadeAnewOrDeletedBesideDataElsewhere() {
        fleet.logic = (widget, pass) -> pass.cluster("spoke", "value")
                .after(pass.once(
                        V1Secret.class,
                        "password",
                        () -> new V1Secret()
                                .putStringDataItem("value", UUID.randomUUID().toString())))
                .apply(Untyped.parse(CLAIM));
        start(fleet);
        widget("a", "{}");
        spoke.await("persistentvolumeclaims", "data");
        Json password = kube.get("secrets", "password");
        kube.delete("secrets", "password");
        awaitNotReady("a", "a new one would not fit the data");
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: password}, data: "
                + password.at("data").toJson() + "}");
        awaitNotReady("a", "not Bound");

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(kube.get("secrets", "password").at("data")).isEqualTo(password.at("data"));
    }

    @Test
    void orphaningLeavesTheChildren() {
        start(fleet);
        install("a", "spoke", MAP);
        kube.awaitReady("widgets", "a");

        kube.delete("widgets", "a", Kube.Propagation.ORPHAN);

        kube.await(
                "widgets",
                "a",
                widget -> !widget.at("metadata.finalizers").toJson().contains("reckon"));
        assertThat(spoke.get("configmaps", "map").map("metadata.annotations")).containsEntry("reckon.dev/left", "true");
    }

    @Test
    void planShowsTheChangesThereAndMakesNone() {
        App app = start(fleet);
        install("a", "spoke", MAP, ACCOUNT);
        kube.awaitReady("widgets", "a");
        app.close();
        Plan.of(proxy.kubeconfig(namespace), namespace, fleet).assertNoChanges();
        install("a", "spoke", MAP.replace("a: b", "a: c"));

        Json changes = Json.parse(
                        Plan.of(proxy.kubeconfig(namespace), namespace, fleet).toJson())
                .list("resources")
                .get(0);

        assertThat(changes.list("changes").stream()
                        .filter(change -> change.text("cluster").equals("spoke")))
                .map(change -> change.text("action") + " " + change.text("kind"))
                .containsExactly("update ConfigMap", "delete ServiceAccount");
        assertThat(spoke.get("configmaps", "map").text("data.a")).isEqualTo("b");
        assertThat(spoke.find("serviceaccounts", "account")).isPresent();
        spokeProxy.refuse();
        assertThatThrownBy(Plan.of(proxy.kubeconfig(namespace), namespace, fleet)::assertNoDeletions)
                .hasMessageContaining("The cluster spoke is unreachable");
    }
}
