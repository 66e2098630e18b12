package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.CleanUp;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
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
