package dev.reckon.it;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Remote;
import dev.reckon.Untyped;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/**
 * Adds a second real API server, with a namespace on it and the Secret {@code spoke} that leads there through a proxy.
 */
abstract class OnTwoClusters extends OnACluster {
    static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: map}, data: {a: b}}";
    static final String ACCOUNT = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: account}}";
    static final String CLAIM =
            "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";

    /** By default it puts the objects in the spec's text into the clusters that a Widget's annotation names. */
    @Operator(
            name = "fleet",
            owns = {V1ConfigMap.class, V1Secret.class},
            ownsRemotely = Untyped.class,
            plannable = true)
    static class Installer implements Reconciler<Widget> {
        volatile Reconciler<Widget> logic = (widget, pass) -> {
            List<String> states = new ArrayList<>();
            for (String name :
                    widget.getMetadata().getAnnotations().get("clusters").split(",", -1)) {
                if (!name.isEmpty()) {
                    Remote cluster = pass.cluster(name, "value");
                    cluster.applyAll(Untyped.parseAll(widget.spec().text()));
                    states.add(name + "=" + cluster.state());
                }
            }
            widget.status(new Widget.Status(String.join(",", states), 0));
        };

        @Override
        public void reconcile(Widget widget, Pass pass) throws Exception {
            logic.reconcile(widget, pass);
            pass.prune();
        }
    }

    final Installer fleet = new Installer();
    Kube spoke;
    FaultProxy spokeProxy;

    @BeforeEach
    final void connectSpoke() {
        spoke = ControlPlane.second().kube().newNamespace();
        spokeProxy = closing(FaultProxy.start(ControlPlane.second()));
        kube.apply(spokeProxy.kubeconfigSecret("spoke", spoke.namespace()));
    }

    /** Makes the hub a further cluster, under the Secret {@code other}, and returns the namespace there. */
    Kube otherCluster() {
        Kube other = plane.kube().newNamespace();
        kube.apply(plane.kubeconfigSecret("other", other.namespace(), plane.token()));
        return other;
    }

    Json install(String name, String clusters, String... objects) {
        return kube.apply("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: " + name
                + ", annotations: {clusters: '" + clusters + "'}}, spec: {" + AnyKindIT.manifests(objects) + "}}");
    }

    void awaitStates(String name, String states) {
        kube.await("widgets", name, widget -> widget.text("status.echo").equals(states));
    }

    /** Returns the annotation that a message says to remove. */
    static String annotationIn(Json condition) {
        return condition.text("message").replaceFirst("(?s).*remove the annotation (\\S+)\\..*", "$1");
    }
}
