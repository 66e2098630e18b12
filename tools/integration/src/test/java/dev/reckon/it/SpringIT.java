package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reckon.Cluster;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.Ref;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.extended.controller.Controller;
import io.kubernetes.client.extended.controller.reconciler.Result;
import io.kubernetes.client.informer.ResourceEventHandler;
import io.kubernetes.client.informer.SharedIndexInformer;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.informer.cache.Lister;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import io.kubernetes.client.openapi.models.V1ServiceAccountList;
import io.kubernetes.client.spring.extended.controller.annotation.GroupVersionResource;
import io.kubernetes.client.spring.extended.controller.annotation.KubernetesInformer;
import io.kubernetes.client.spring.extended.controller.annotation.KubernetesInformers;
import io.kubernetes.client.spring.extended.controller.annotation.KubernetesReconciler;
import io.kubernetes.client.spring.extended.controller.annotation.KubernetesReconcilerWatch;
import io.kubernetes.client.spring.extended.controller.annotation.KubernetesReconcilerWatches;
import io.kubernetes.client.spring.extended.controller.factory.KubernetesControllerFactory;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;

/** Reckon among an application's other beans. */
class SpringIT extends OnACluster {
    @Operator(owns = V1ConfigMap.class)
    record Injected(
            Cluster cluster, ReconcilerRegistry registry, Lister<V1ConfigMap> maps, SharedIndexInformer<Widget> widgets)
            implements Reconciler<Widget> {
        @Override
        public void reconcile(Widget widget, Pass pass) {
            pass.apply(widget.name(), data("1"));
            widget.status(new Widget.Status(
                    null, maps.namespace(widget.namespace()).list().size()));
        }
    }

    @Test
    void injectedListerSeesOwnWritesAndTheInformerSharesTheWatch() {
        Injected operator = start(Injected.class).bean(Injected.class);
        List<String> notices = new CopyOnWriteArrayList<>();
        proxy.holdWatches("configmaps");
        assertThat(readyWidget("a", "{}").number("status.count")).isEqualTo(1);
        operator.widgets()
                .addIndexers(Map.of(
                        "text", widget -> List.of(String.valueOf(widget.spec().text()))));
        operator.widgets().addEventHandler(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Widget widget) {
                notices.add("add " + widget.name());
            }

            @Override
            public void onUpdate(Widget before, Widget after) {
                notices.add("update " + after.spec().text());
            }

            @Override
            public void onDelete(Widget widget, boolean stateUnknown) {
                notices.add("delete " + widget.name());
            }
        });
        eventually(() -> assertThat(notices).containsExactly("add a"));
        edit("a", "{text: z}");
        eventually(() -> assertThat(notices).contains("update z"));
        assertThat(operator.widgets().getIndexer().indexKeys("text", "z")).containsExactly(namespace + "/a");
        kube.delete("widgets", "a");

        eventually(() -> assertThat(notices).endsWith("delete a"));
        assertThat(proxy.openWatches("widgets")).hasSize(1);
    }

    @KubernetesInformers(
            @KubernetesInformer(
                    apiTypeClass = V1ServiceAccount.class,
                    apiListTypeClass = V1ServiceAccountList.class,
                    groupVersionResource =
                            @GroupVersionResource(
                                    apiGroup = "",
                                    apiVersion = "v1",
                                    resourcePlural = "serviceaccounts")))
    static class Legacy {
        @Bean
        KubernetesControllerFactory legacyController(SharedInformerFactory factory, LegacyReconciler reconciler) {
            return new KubernetesControllerFactory(factory, reconciler);
        }
    }

    @KubernetesReconciler(
            watches = @KubernetesReconcilerWatches(@KubernetesReconcilerWatch(apiTypeClass = V1ServiceAccount.class)))
    static class LegacyReconciler implements io.kubernetes.client.extended.controller.reconciler.Reconciler {
        final Set<String> seen = ConcurrentHashMap.newKeySet();

        @Autowired
        Lister<V1ServiceAccount> accounts;

        @Override
        public Result reconcile(io.kubernetes.client.extended.controller.reconciler.Request request) {
            seen.add(Ref.of(accounts.namespace(request.getNamespace()).get(request.getName()))
                    .toString());
            return new Result(false);
        }
    }

    @Test
    void integrationsAnnotationsKeepWorkingBesideIt() {
        App app = start(script, Legacy.class, LegacyReconciler.class);
        Controller controller = app.bean(Controller.class);
        SharedInformerFactory factory = app.bean(SharedInformerFactory.class);
        closing(controller::shutdown);
        closing(factory::stopAllRegisteredInformers);
        factory.startAllRegisteredInformers();
        new Thread(controller).start();
        kube.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: old}}");
        readyWidget("a", "{}");

        eventually(() -> assertThat(app.bean(LegacyReconciler.class).seen).contains(namespace + "/old"));
    }

    @Test
    void ownApiClientIsUsedAndLeftAsItIs() throws IOException {
        ApiClient own = Config.fromConfig(plane.kubeconfig().toString());
        var http = own.getHttpClient();
        properties.remove("reckon.kubeconfig");
        App app = start(script, own);
        readyWidget("a", "{}");

        assertThat(app.bean(ApiClient.class).getHttpClient()).isSameAs(http);
    }

    @Test
    void withNoNamespacesOneWatchCoversThemAll() {
        kube.installCrds(Crds.of("Roamer", true));
        properties.remove("reckon.namespaces");
        start(new RoamerOperator());
        for (Kube each : List.of(kube, kube.newNamespace())) {
            each.create("{apiVersion: test.reckon.dev/v1, kind: Roamer, metadata: {name: a}, spec: {}}");
            each.awaitReady("roamers", "a");
        }

        assertThat(proxy.openWatches("roamers"))
                .singleElement()
                .matches(watch -> watch.namespace().isEmpty());
    }

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Roamer extends CustomResource<Widget.Spec, Void> {}

    @Operator
    static class RoamerOperator extends Scripted<Roamer> {}

    @Test
    void virtualThreadsAreUsedWhereTheJvmHasThem() {
        properties.put("spring.threads.virtual.enabled", true);
        run((widget, pass) ->
                widget.status(new Widget.Status(Thread.currentThread().toString(), 0)));

        assertThat(readyWidget("a", "{}").text("status.echo").startsWith("VirtualThread"))
                .isEqualTo(Runtime.version().feature() >= 21);
    }

    @Test
    void stoppedInformerLetsGoOfItsHandlers() {
        SharedIndexInformer<Widget> widgets =
                start(Injected.class).bean(Injected.class).widgets();
        WeakReference<Object> handler = addHandler(widgets);

        widgets.stop();

        await().pollInterval(Duration.ofSeconds(1))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    System.gc();
                    return handler.get() == null;
                });
    }

    private static WeakReference<Object> addHandler(SharedIndexInformer<Widget> widgets) {
        ResourceEventHandler<Widget> handler = new ResourceEventHandler<>() {
            @Override
            public void onAdd(Widget widget) {}

            @Override
            public void onUpdate(Widget before, Widget after) {}

            @Override
            public void onDelete(Widget widget, boolean stateUnknown) {}
        };
        widgets.addEventHandler(handler);
        return new WeakReference<>(handler);
    }

    @Test
    void threadThatRunsOutOfMemoryFailsLiveness() {
        App app = start(Injected.class);
        assertThat(app.isLive()).isTrue();
        app.bean(Injected.class).widgets().addEventHandler(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Widget widget) {
                throw new OutOfMemoryError("thrown by the test");
            }

            @Override
            public void onUpdate(Widget before, Widget after) {}

            @Override
            public void onDelete(Widget widget, boolean stateUnknown) {}
        });

        widget("a", "{}");

        eventually(() -> assertThat(app.isLive()).isFalse());
        assertThat(app.bean(Engine.class).health().defects())
                .singleElement()
                .asString()
                .contains("reckon-handler-Widget");
    }

    /** Runs something once all other beans exist, and before the engine starts. */
    record LastBean(Runnable work) implements SmartInitializingSingleton {
        @Override
        public void afterSingletonsInstantiated() {
            work.run();
        }
    }

    @Test
    void watchesOpenWhileTheApplicationIsStillStartingAndTheirRequestsAreCounted() {
        Runnable slowBean =
                () -> eventually(() -> assertThat(requests("watch", "widgets")).isNotEmpty());

        App app = start(script, LastBean.class, slowBean);

        assertThat(app.count("reckon.api.requests", "verb", "list")).isPositive();
    }

    @Test
    void startThatFailsLeavesNoWatch() {
        Runnable brokenBean = () -> {
            eventually(() -> assertThat(requests("watch", "widgets")).isNotEmpty());
            throw new IllegalStateException("broken bean");
        };
        assertThatThrownBy(() -> launch(script, LastBean.class, brokenBean)).hasMessage("broken bean");
        settle();

        proxy.cutWatches(FaultProxy.ALL);

        proxy.awaitSilence(QUIET.multipliedBy(3));
        assertThat(proxy.requests()).isEmpty();
    }
}
