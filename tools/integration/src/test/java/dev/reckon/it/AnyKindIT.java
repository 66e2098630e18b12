package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonPrimitive;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Untyped;
import org.junit.jupiter.api.Test;

/** An operator that owns {@code Untyped} itself may declare whatever the cluster serves. */
class AnyKindIT extends OnACluster {
    private static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: map}, data: {a: b}}";
    private static final String ACCOUNT = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: account}}";

    @Operator(owns = Untyped.class)
    static class Installer implements Reconciler<Widget> {
        @Override
        public void reconcile(Widget widget, Pass pass) {
            pass.applyAll(Untyped.parseAll(widget.spec().text()));
            pass.prune();
        }
    }

    static String manifests(String... objects) {
        return "text: " + new JsonPrimitive(String.join("\n---\n", objects));
    }

    private static String spec(String... objects) {
        return "{" + manifests(objects) + "}";
    }

    @Test
    void watchesOpenAndCloseWithNeedAndDriftIsMended() {
        start(new Installer());
        assertThat(proxy.openWatches("serviceaccounts")).isEmpty();
        readyWidget("a", spec(MAP, ACCOUNT));
        kube.patch("configmaps", "map", "{data: {a: edited}}");
        kube.await("configmaps", "map", map -> map.text("data.a").equals("b"));
        proxy.awaitWatch("serviceaccounts");

        edit("a", spec(MAP));

        kube.awaitGone("serviceaccounts", "account");
        eventually(() -> assertThat(proxy.openWatches("serviceaccounts")).isEmpty());
        kube.delete("widgets", "a");
        eventually(() -> assertThat(proxy.openWatches("configmaps")).isEmpty());
    }

    @Test
    void kindThatLeavesWhileTheOperatorIsDownIsPrunedAlthoughTheAnnotationsAreReplaced() {
        App first = start(new Installer());
        readyWidget("a", spec(MAP, ACCOUNT));
        first.close();
        kube.patch("widgets", "a", "{metadata: {annotations: null}, spec: " + spec(MAP) + "}");

        App second = start(new Installer());

        kube.awaitGone("serviceaccounts", "account");
        kube.awaitReady("widgets", "a");
        settle();
        second.close();
        start(new Installer()).entry("a");
        proxy.assertWrites();
    }

    @Test
    void missingPermissionIsNamedAndTroublesOnlyItsResource() {
        grantOnly(
                "[{apiGroups: [test.reckon.dev], resources: ['*'], verbs: ['*']}, {apiGroups: [''], resources: [configmaps, events], verbs: ['*']},"
                        + " {apiGroups: [''], resources: [services], verbs: [list, watch]}]");
        App app = start(new Installer());
        widget("a", spec(ACCOUNT, MAP));
        widget("b", spec("{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}"));

        awaitNotReady("a", "serviceaccounts in namespace " + namespace + ": forbidden. Grant \"list\" and \"watch\"");
        awaitNotReady("b", "forbidden. Grant \"patch\"");
        kube.await("configmaps", "map");
        assertThat(app.overview().problems()).isEmpty();

        edit("a", spec(MAP));
        kube.awaitReady("widgets", "a");
    }

    @Test
    void kindThatIsNotServedHoldsUpNoOtherAndComesAfterItsCrd() {
        String group = namespace + ".example.com";
        String thing = "{apiVersion: " + group + "/v1, kind: Trinket, metadata: {name: one}}";
        start(new Installer());
        widget("a", spec(thing, MAP));
        awaitNotReady("a", "does not serve Trinket");
        kube.await("configmaps", "map");

        edit(
                "a",
                spec(
                        thing,
                        MAP,
                        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: trinkets."
                                + group + "}, spec: {group: " + group
                                + ", scope: Namespaced, names: {kind: Trinket, plural: trinkets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}"));
        kube.awaitReady("widgets", "a");

        edit("a", spec(MAP));
        kube.await(
                "widgets",
                "a",
                widget -> widget.condition("Leftovers").text("message").contains("Trinket " + namespace + "/one"));
        assertThat(kube.find("trinkets." + group, "one")).isPresent();
    }

    @Test
    void hookThatIsLeftOutCausesNoWrites() {
        start(new Installer());

        readyWidget(
                "a",
                spec(
                        MAP,
                        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: probe, annotations: {helm.sh/hook: test}}}"));

        settle();
        assertThat(proxy.requests()).noneMatch(request -> request.resource().equals("serviceaccounts"));
    }

    @Test
    void bindingThatIsDeclaredInAMistypedVersionStays() {
        String binding =
                "{apiVersion: rbac.authorization.k8s.io/%s, kind: RoleBinding, metadata: {name: readers}, roleRef: {kind: ClusterRole, name: view}}";
        start(new Installer());
        readyWidget("a", spec(binding.formatted("v1")));

        edit("a", spec(binding.formatted("v1beta1")));

        awaitNotReady("a", "does not serve RoleBinding");
        assertThat(kube.find("rolebindings", "readers")).isPresent();
    }

    @Test
    void bindingThatGivesMoreThanTheOperatorHasNamesTheCure() {
        grantOnly(
                "[{apiGroups: [test.reckon.dev], resources: ['*'], verbs: ['*']}, {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: ['*']}]");
        start(new Installer());

        widget(
                "a",
                spec(
                        "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: admins}, roleRef: {kind: ClusterRole, name: cluster-admin}}"));

        awaitNotReady("a", "Add a @Grant of \"bind\"");
    }

    @Test
    void dataStaysAndIsTakenBackByAPrimaryOfTheSameName() {
        String claim =
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
        start(new Installer());
        widget("a", spec(claim));
        String uid = kube.await("persistentvolumeclaims", "data").uid();
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");

        String owner = widget("a", spec(claim)).uid();

        assertThat(kube.await(
                                "persistentvolumeclaims",
                                "data",
                                found -> found.toJson().contains(owner))
                        .uid())
                .isEqualTo(uid);
    }
}
