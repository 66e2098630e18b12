package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Children;
import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.Untyped;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the real garbage collector, namespace controller and volume binder. */
class GarbageCollectorIT extends OnACluster {
    private static ControlPlane own;

    @BeforeAll
    static void startPlane() {
        own = ControlPlane.start();
        // In CI they may not be skipped, and starting it says what is missing.
        assumeTrue(
                own.canStartControllerManager() || System.getenv("CI") != null,
                "Needs kube-controller-manager, which conda-forge has: put micromamba on PATH.");
        own.kube().installCrds(Crds.of("Widget", true));
        own.startControllerManager();
    }

    @AfterAll
    static void stopPlane() {
        own.close();
    }

    @Override
    ControlPlane plane() {
        return own;
    }

    private void storage(Widget widget, Pass pass) {
        Children data = pass.with(ChildOption.CASCADE);
        Child<Untyped> claim = data.after(data.apply(Manifests.volume(namespace)))
                .apply(Manifests.claim("data", "storageClassName: '', volumeName: " + namespace));
        pass.after(claim).apply("user", data("1"));
    }

    @Test
    void realBinderOpensTheGateAndTheVolumeGoesLast() {
        App app = run(this::storage);
        readyWidget("a", "{}");
        settle();
        app.nudge("a");
        assertThat(proxy.writes()).as("the binder's changes are no drift").isEmpty();

        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        assertThat(proxy.requests(request -> request.verb().equals("delete") && request.status() == 200))
                .map(Request::resource)
                .containsExactly("configmaps", "persistentvolumeclaims", "persistentvolumes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "widgets", "configmaps", "everything", "operator"})
    void orphaningLeavesTheChildrenWhateverLagsOrIsDown(String behind) {
        App app = run(this::storage);
        readyWidget("a", "{}");
        settle();
        switch (behind) {
            case "operator" -> app.close();
            case "everything" -> proxy.holdWatches(FaultProxy.ALL);
            default -> proxy.holdWatches(behind);
        }
        kube.delete("widgets", "a", Kube.Propagation.ORPHAN);
        eventually(() -> assertThat(kube.find("widgets", "a")
                        .filter(widget -> widget.text("metadata.finalizers").contains("orphan")))
                .isEmpty());
        if (behind.equals("operator")) {
            start(script);
        } else if (behind.equals("everything")) {
            // The relist skips the state with the orphan finalizer, while the children still seem to be owned.
            proxy.expireWatches("widgets");
        }
        kube.awaitGone("widgets", "a");
        proxy.releaseWatches(FaultProxy.ALL);
        proxy.awaitSilence(QUIET);

        assertThat(List.of(
                        kube.get("configmaps", "user"),
                        kube.get("persistentvolumeclaims", "data"),
                        kube.get("persistentvolumes", namespace)))
                .noneMatch(child -> child.has("metadata.ownerReferences") || child.has("metadata.deletionTimestamp"));
    }

    @Test
    void orphanOfAnOwnerWithNoFinalizerDoesNotGetItsReferenceBack() {
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");
        proxy.holdWatches("widgets");
        kube.delete("widgets", "a", Kube.Propagation.ORPHAN);
        kube.awaitGone("widgets", "a");
        proxy.awaitRequest(request -> request.is("get", "widgets"));
        proxy.releaseWatches("widgets");
        app.awaitEntry("a", view -> view.state() == State.DELETED);

        assertThat(kube.get("configmaps", "a").has("metadata.ownerReferences")).isFalse();
    }

    @Test
    void terminatingNamespaceFinishesAndTakesTheVolumeWithIt() {
        run(this::storage);
        readyWidget("a", "{}");
        kube.delete("namespaces", namespace);

        kube.withTimeout(Duration.ofSeconds(90)).awaitGone("namespaces", namespace);
        assertThat(kube.find("persistentvolumes", namespace)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void orphaningLeavesChildrenInOtherNamespacesThoughAnInputChangesFirst(boolean inputRenamesTheChild) {
        Kube elsewhere = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + elsewhere.namespace());
        configMap("input", "{key: one}");
        run((widget, pass) -> {
            String input = pass.require(V1ConfigMap.class, "input").getData().get("key");
            pass.apply(
                    V1ConfigMap.class,
                    new Ref(elsewhere.namespace(), inputRenamesTheChild ? input : "one"),
                    () -> data(input));
            widget.status(new Widget.Status(input, 0));
        });
        readyWidget("a", "{}");
        settle();
        proxy.holdWatches("widgets");
        kube.delete("widgets", "a", Kube.Propagation.ORPHAN);
        kube.await("widgets", "a", widget -> !widget.text("metadata.finalizers").contains("orphan"));

        configMap("input", "{key: two}");
        proxy.awaitRequest(request -> request.is("get", "widgets"));
        proxy.awaitSilence(QUIET);
        proxy.releaseWatches("widgets");

        kube.awaitGone("widgets", "a");
        assertThat(requests("delete", "configmaps")).isEmpty();
    }
}
