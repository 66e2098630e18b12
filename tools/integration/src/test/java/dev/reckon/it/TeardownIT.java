package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.CleanUp;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.Untyped;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Finalizers, the clean-up hook and the order of deletion, with no garbage collector to help. */
class TeardownIT extends OnACluster {
    private static final String FINALIZER = "reckon.dev/script";

    @Operator(name = "script", owns = V1ConfigMap.class, reads = V1Secret.class)
    static class Hooked extends Scripted<Widget> implements CleanUp<Widget> {
        volatile Reconciler<Widget> hook = (widget, pass) -> {};

        @Override
        public void cleanUp(Widget widget, Pass pass) throws Exception {
            hook.reconcile(widget, pass);
        }
    }

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Addressee extends Untyped {}

    @Operator(owns = {V1ServiceAccount.class, V1RoleBinding.class, V1ConfigMap.class, Addressee.class})
    static class WithAController extends Scripted<Widget> implements CleanUp<Widget> {
        final AtomicInteger cleanUps = new AtomicInteger();

        @Override
        public void cleanUp(Widget widget, Pass pass) {
            cleanUps.incrementAndGet();
        }
    }

    private Addressee addressee(String finalizers) {
        synchronized (TeardownIT.class) {
            plane.kube().installCrds(Crds.of("Addressee", false));
        }
        Addressee addressee = new Addressee();
        addressee.getMetadata().name("x").finalizers(finalizers.isEmpty() ? null : List.of(finalizers));
        return addressee;
    }

    private V1RoleBinding binding(String kind, String name) {
        return new V1RoleBinding()
                .roleRef(new V1RoleRef()
                        .apiGroup("rbac.authorization.k8s.io")
                        .kind("ClusterRole")
                        .name("view"))
                .addSubjectsItem(
                        new RbacV1Subject().kind(kind).name(name).namespace(kind.equals("User") ? null : namespace));
    }

    @Test
    void controllerAmongTheChildrenKeepsItsRightsUntilItHasLetItsResourceGo() {
        Addressee held = addressee("example.com/controller");
        WithAController operator = new WithAController();
        operator.logic = (widget, pass) -> {
            pass.apply("controller", new V1ServiceAccount());
            pass.apply("person", binding("User", "ann"));
            pass.after(pass.apply("controller", binding("ServiceAccount", "controller")))
                    .apply(held);
        };
        start(operator);
        readyWidget("a", "{}");

        kube.delete("widgets", "a");

        awaitNotReady("a", "example.com/controller");
        assertThat(names("rolebindings")).containsExactly("controller");
        kube.patch("addressees", "x", "{metadata: {finalizers: null}}");
        kube.awaitGone("widgets", "a");
        assertThat(names("rolebindings")).isEmpty();
    }

    @Test
    void childrenThatLostTheirReferencesEarlierDoNotMakeADeletionAnOrphaning() {
        Addressee data = addressee("");
        WithAController operator = new WithAController();
        operator.logic = (widget, pass) -> {
            if (widget.spec().count() == 0) {
                pass.apply(data);
            }
            if (pass.owned(V1ConfigMap.class).isEmpty()) {
                pass.create(data("1").metadata(new V1ObjectMeta().name("made")));
            }
        };
        start(operator);
        readyWidget("a", "{}");
        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");
        kube.patch("addressees", "x", "{metadata: {ownerReferences: null}}");
        kube.patch("configmaps", "made", "{metadata: {ownerReferences: null}}");
        kube.await("configmaps", "made", found -> found.has("metadata.ownerReferences"));
        kube.await(
                "addressees", "x", found -> found.text("metadata.annotations").contains("retain"));

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(operator.cleanUps).hasValue(1);
        assertThat(names("configmaps")).isEmpty();
        assertThat(names("addressees")).containsExactly("x");
    }

    private static void chain(Widget widget, Pass pass) {
        pass.require(V1Secret.class, "input");
        pass.after(pass.after(pass.apply("first", data("1"))).apply("second", data("1")))
                .apply("third", data("1"));
    }

    private List<String> finalizers() {
        return kube.get("widgets", "a").list("metadata.finalizers").stream()
                .map(each -> each.text(""))
                .toList();
    }

    @Test
    void teardownGoesInReverseAfterARestartWithTheInputsGone() {
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: input}}");
        App first = run(TeardownIT::chain);
        readyWidget("a", "{}");
        assertThat(proxy.writes())
                .map(Request::toString)
                .containsSubsequence("patch widgets/a 200", "apply configmaps/second 201");
        first.close();
        kube.delete("secrets", "input");
        kube.patch("configmaps", "second", "{metadata: {finalizers: [example.com/hold]}}");
        kube.delete("widgets", "a");
        proxy.clearRequests();

        start(script);
        awaitNotReady("a", "second: it is being deleted, and held by example.com/hold");
        assertThat(kube.list("configmaps")).map(Json::name).containsExactly("first", "second");
        kube.patch("configmaps", "second", "{metadata: {finalizers: null}}");
        kube.awaitGone("widgets", "a");

        assertThat(requests("delete", "configmaps")).map(Request::name).containsExactly("third", "second", "first");
    }

    @Test
    void finalizerComesAndGoesWithTheNeedAndSparesOthers() {
        run((widget, pass) -> {
            Child<V1ConfigMap> first = pass.apply("first", data("1"));
            if (widget.spec().count() > 0) {
                pass.after(first).apply("second", data("1"));
            }
        });
        readyWidget("a", "{}");
        assertThat(finalizers()).isEmpty();
        proxy.once(request -> request.is("patch", "widgets"))
                .before(request -> kube.patch("widgets", "a", "{metadata: {finalizers: [example.com/theirs]}}"));
        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");
        assertThat(finalizers()).containsExactly("example.com/theirs", FINALIZER);

        edit("a", "{count: 0}");
        eventually(() -> assertThat(finalizers()).containsExactly("example.com/theirs"));
    }

    @Test
    void hookRunsBeforeTheChildrenGoAndCanHoldTheDeletion() {
        Hooked operator = new Hooked();
        List<Boolean> guarded = new CopyOnWriteArrayList<>();
        operator.logic = (widget, pass) -> {
            guarded.add(finalizers().contains(FINALIZER));
            pass.apply("child", data("1"));
        };
        start(operator);
        readyWidget("a", "{}");
        operator.hook = (widget, pass) -> {
            throw new IOException("the cloud is down");
        };
        kube.delete("widgets", "a");
        awaitNotReady("a", "the cloud is down");
        operator.hook = (widget, pass) -> pass.waitFor("the bucket to empty");
        awaitNotReady("a", "the bucket");
        assertThat(kube.list("configmaps")).hasSize(1);
        operator.hook = (widget, pass) -> {};

        kube.awaitGone("widgets", "a");
        assertThat(kube.list("configmaps")).isEmpty();
        assertThat(guarded).containsExactly(true);
    }

    @Test
    void childrenOutsideTheNamespaceGoWithTheirOwnerAndRetainedOnesStay() {
        Kube elsewhere = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + elsewhere.namespace());
        run((widget, pass) -> {
            pass.with(ChildOption.CASCADE).apply(Manifests.volume(namespace));
            pass.apply(V1ConfigMap.class, new Ref(elsewhere.namespace(), "far"), () -> data("1"));
            pass.with(widget.spec().count() > 0 ? new ChildOption[] {ChildOption.RETAIN} : new ChildOption[0])
                    .apply("kept", data("1"));
        });
        readyWidget("a", "{}");
        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");
        assertThat(List.of(
                        elsewhere.get("configmaps", "far"),
                        kube.get("persistentvolumes", namespace),
                        kube.get("configmaps", "kept")))
                .noneMatch(child -> child.has("metadata.ownerReferences"));
        elsewhere.delete("configmaps", "far");
        elsewhere.await("configmaps", "far");

        kube.delete("widgets", "a");
        kube.await("persistentvolumes", namespace, volume -> volume.has("metadata.deletionTimestamp"));
        kube.patch("persistentvolumes", namespace, "{metadata: {finalizers: null}}");
        kube.awaitGone("widgets", "a");
        assertThat(elsewhere.list("configmaps")).isEmpty();
        assertThat(kube.list("configmaps")).map(Json::name).containsExactly("kept");
    }
}
