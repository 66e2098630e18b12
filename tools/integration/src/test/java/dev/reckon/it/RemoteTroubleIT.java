package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.ChildOption;
import dev.reckon.Children;
import dev.reckon.Remote;
import dev.reckon.Untyped;
import dev.reckon.internal.view.ClusterView;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** One cluster's trouble is a state of its own, which holds up no other and deletes nothing. */
class RemoteTroubleIT extends OnTwoClusters {
    @Test
    void refusingClusterIsNotEmptyAndTheOthersAreServedAndPruned() {
        Kube other = otherCluster();
        App app = start(fleet);
        install("a", "spoke,other", MAP, ACCOUNT);
        kube.awaitReady("widgets", "a");

        spokeProxy.refuse();
        awaitStates("a", "spoke=UNREACHABLE,other=CONNECTED");
        install("a", "spoke,other", MAP);

        other.awaitGone("serviceaccounts", "account");
        assertThat(awaitNotReady("a", "The cluster spoke is unreachable").text("reason"))
                .isEqualTo("ClusterUnavailable");
        assertThat(app.isReady()).isTrue();
        assertThat(app.meters
                        .get("reckon.clusters")
                        .tag("state", "unreachable")
                        .gauge()
                        .value())
                .isEqualTo(1);
        assertThat(app.overview().clusters())
                .extracting(ClusterView::state)
                .containsExactly(Remote.State.UNREACHABLE, Remote.State.CONNECTED);
        spokeProxy.resume();
        spoke.awaitGone("serviceaccounts", "account");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void hangingClusterHoldsNoWorker() {
        properties.put("reckon.workers", 1);
        Kube other = otherCluster();
        start(fleet);
        install("a", "spoke", MAP);
        kube.awaitReady("widgets", "a");
        CountDownLatch thaw = new CountDownLatch(1);
        FaultRule write = spokeProxy
                .always(Request::isWrite)
                .before(request -> await().atMost(Duration.ofMinutes(1)).until(() -> thaw.getCount() == 0));
        install("a", "spoke", MAP, ACCOUNT);
        write.awaitHit();

        install("b", "other", MAP);

        kube.awaitReady("widgets", "b");
        assertThat(other.find("configmaps", "map")).isPresent();
        assertThat(spoke.find("serviceaccounts", "account")).isEmpty();
        thaw.countDown();
        kube.awaitReady("widgets", "a");
    }

    @Test
    void deletionWaitsForAClusterUntilItIsGivenUp() {
        start(fleet);
        install("a", "spoke", MAP);
        kube.awaitReady("widgets", "a");
        spokeProxy.refuse();
        awaitStates("a", "spoke=UNREACHABLE");

        kube.delete("widgets", "a");

        annotate("a", annotationIn(awaitNotReady("a", "for good, remove the annotation")), "null");
        kube.awaitGone("widgets", "a");
        assertThat(spoke.find("configmaps", "map")).isPresent();
    }

    @Test
    void lastEditBeforeADeletionReachesAClusterThatWasDown() {
        fleet.logic = (widget, pass) -> pass.cluster("spoke", "value")
                .with(widget.spec().count() == 0 ? ChildOption.CASCADE : ChildOption.RETAIN)
                .apply(Untyped.parse(CLAIM));
        try (App first = start(fleet)) {
            widget("a", "{}");
            awaitNotReady("a", "not Bound");
            first.nudge("a");
        }
        edit("a", "{count: 1}");
        kube.delete("widgets", "a");
        spokeProxy.refuse();
        start(fleet);
        awaitNotReady("a", "The cluster spoke is unreachable");

        spokeProxy.resume();

        kube.awaitGone("widgets", "a");
        assertThat(spoke.get("persistentvolumeclaims", "data").has("metadata.deletionTimestamp"))
                .isFalse();
    }

    @Test
    void renamedSecretThatDoesNotWorkYetPrunesNothing() {
        App app = start(fleet);
        install("a", "spoke", MAP);
        kube.awaitReady("widgets", "a");
        String uid = spoke.get("configmaps", "map").uid();

        install("a", "renamed", MAP);
        awaitNotReady("a", "Its Secret does not exist");
        kube.apply(ControlPlane.second().kubeconfigSecret("renamed", spoke.namespace(), "expired-token-7f3a"));
        awaitStates("a", "renamed=UNAUTHORIZED");
        app.nudge("a");
        kube.apply(ControlPlane.second()
                .kubeconfigSecret(
                        "renamed", spoke.namespace(), ControlPlane.second().token()));

        kube.awaitReady("widgets", "a");
        assertThat(spoke.get("configmaps", "map").uid()).isEqualTo(uid);
    }

    @Test
    void clusterIsPrunedBesideOneThatHasNeverAnswered() {
        App app = start(fleet);
        install("a", "spoke,absent", MAP);
        awaitStates("a", "spoke=CONNECTED,absent=INVALID");
        spoke.await("configmaps", "map");

        install("a", "absent", MAP);

        spoke.awaitGone("configmaps", "map");
        assertThat(app.isReady()).isTrue();
    }

    @Test
    void secretThatNowLeadsElsewhereIsAnotherCluster() {
        Kube other = plane.kube().newNamespace();
        start(fleet);
        install("a", "spoke", MAP);
        kube.awaitReady("widgets", "a");

        kube.apply(plane.kubeconfigSecret("spoke", other.namespace(), plane.token()));

        Json ready = awaitNotReady("a", "now leads to another");
        assertThat(other.find("configmaps", "map")).isPresent();
        annotate("a", annotationIn(ready), "null");
        kube.awaitReady("widgets", "a");
        assertThat(spoke.find("configmaps", "map")).isPresent();
    }

    @Test
    void limitedAccountIsToldWhatItLacks() {
        ControlPlane second = ControlPlane.second();
        kube.apply(second.kubeconfigSecret(
                "limited", spoke.namespace(), second.serviceAccountToken(spoke.namespace(), "hub")));
        App app = start(fleet);
        install("a", "limited", ACCOUNT, MAP);
        awaitNotReady("a", "Cannot get namespaces kube-system: forbidden");
        awaitStates("a", "limited=FORBIDDEN");

        spoke.apply(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + namespace
                        + "}, rules: ["
                        + "{apiGroups: [''], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}, {apiGroups: [''], resources: [configmaps], verbs: ['*']}]}");
        spoke.apply("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: " + namespace
                + "}, roleRef: {kind: ClusterRole, name: " + namespace
                + "}, subjects: [{kind: ServiceAccount, name: hub, namespace: " + spoke.namespace() + "}]}");

        awaitNotReady("a", "Cannot list serviceaccounts: forbidden");
        assertThat(spoke.find("configmaps", "map")).isPresent();
        assertThat(app.overview().problems()).isEmpty();
    }

    @Test
    void withdrawnPermissionShowsAndItsKindIsGivenUpAlone() {
        start(fleet);
        install("a", "spoke", ACCOUNT, MAP);
        kube.awaitReady("widgets", "a");
        spokeProxy.awaitWatch("serviceaccounts");

        spokeProxy
                .always(request -> request.resource().equals("serviceaccounts"))
                .answer(403, Map.of(), "{\"message\": \"not any more\"}");
        spokeProxy.cutWatches("serviceaccounts");

        awaitNotReady("a", "not any more");
        kube.delete("widgets", "a");
        annotate("a", annotationIn(awaitNotReady("a", "delete them by hand")), "null");
        kube.awaitGone("widgets", "a");
        assertThat(spoke.find("configmaps", "map")).isEmpty();
    }

    @Test
    void invalidNameHoldsUpNoOtherCluster() {
        start(fleet);

        install("a", "Prod,spoke", MAP);

        awaitStates("a", "Prod=INVALID,spoke=CONNECTED");
        awaitNotReady("a", "cannot name a Secret");
        spoke.await("configmaps", "map");
    }

    @Test
    void tokenThatAServerQuotesIsShownNowhere() {
        String token = "very-secret-token-4d1c";
        String config =
                "{contexts: [{name: c, context: {cluster: c, user: c}}], clusters: [{name: c, cluster: {server: '"
                        + spokeProxy.url() + "'}}], users: [{name: c, user: {token: " + token + "}}]}";
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: quoted}, stringData: {value: \"" + config + "\"}}");
        spokeProxy.always(request -> true).answer(401, Map.of(), "{\"message\": \"" + token + " has expired\"}");
        App app = start(fleet);

        install("a", "quoted", MAP);

        awaitNotReady("a", "[redacted] has expired");
        assertThat(awaitEvent("ClusterUnavailable")
                        + app.overview()
                        + app.entry("a")
                        + logs.warnings("")
                        + logs.infos(""))
                .doesNotContain(token);
    }

    @Test
    void readOfAClusterThatIsDownFailsAndSaysSo() {
        fleet.logic = (widget, pass) -> pass.cluster("spoke", "value").list(V1ConfigMap.class);
        spokeProxy.refuse();
        start(fleet);

        widget("a", "{}");

        awaitNotReady("a", "The cluster spoke cannot be read");
        spokeProxy.resume();
        kube.awaitReady("widgets", "a");
    }

    @Test
    void forgedEntryOpensNoConnection() {
        start(fleet);

        kube.create(
                "{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, annotations: {clusters: '', fleet.cluster.reckon.dev/0123456789abcdef: '{\"uid\":\"u\",\"secrets\":[\""
                        + namespace + "/spoke/value\"],\"for\":\"" + namespace + "/a\"}'}}, spec: {text: ''}}");

        awaitNotReady("a", "is not signed");
        assertThat(spokeProxy.requests()).isEmpty();
    }

    @Test
    void editThatKeepsDataCountsAlthoughItsPassHasFoundTheClusterStillConnecting() {
        fleet.logic = (widget, pass) -> {
            Children there = pass.cluster("spoke", "value");
            (widget.spec().count() == 0 ? there.with(ChildOption.CASCADE) : there)
                    .apply(Untyped.parse(CLAIM))
                    .readyWhen("nothing", any -> true);
        };
        App app = start(fleet);
        readyWidget("a", "{}");
        app.close();
        AtomicBoolean thawed = new AtomicBoolean();
        spokeProxy
                .always(any -> true)
                .before(request -> eventually(() -> assertThat(thawed).isTrue()));

        edit("a", "{count: 1}");
        launch(fleet);
        awaitNotReady("a", "to answer");
        kube.delete("widgets", "a");
        thawed.set(true);

        kube.awaitGone("widgets", "a");
        assertThat(spoke.get("persistentvolumeclaims", "data").has("metadata.deletionTimestamp"))
                .isFalse();
    }
}
