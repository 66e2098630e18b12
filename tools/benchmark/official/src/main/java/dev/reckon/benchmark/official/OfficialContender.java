package dev.reckon.benchmark.official;

import io.kubernetes.client.extended.controller.Controller;
import io.kubernetes.client.extended.controller.builder.ControllerBuilder;
import io.kubernetes.client.extended.controller.reconciler.Request;
import io.kubernetes.client.informer.SharedIndexInformer;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.informer.cache.Lister;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ConfigMapList;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.util.List;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** A careful controller on {@link ControllerBuilder}: its filters keep its own writes from causing more. */
@SpringBootApplication(proxyBeanMethods = false)
class OfficialContender implements ApplicationRunner {

    /** Takes the kubeconfig and the number of workers. */
    public static void main(String[] args) {
        SpringApplication.run(OfficialContender.class, args);
        System.out.println("CONTENDER STARTED");
    }

    /** The readiness probe passes once this has returned, with the caches filled. */
    @Override
    public void run(ApplicationArguments arguments) throws IOException, InterruptedException {
        List<String> args = arguments.getNonOptionArgs();
        ApiClient client = Config.fromConfig(args.get(0)).setReadTimeout(0);
        CoreV1Api core = new CoreV1Api(client);
        SharedInformerFactory informers = new SharedInformerFactory(client);
        SharedIndexInformer<Page> pages = informers.sharedIndexInformerFor(Page.api(client), Page.class, 0);
        SharedIndexInformer<V1ConfigMap> configMaps = informers.sharedIndexInformerFor(
                call -> core.listConfigMapForAllNamespaces()
                        .labelSelector(PageReconciler.OWNED + "=page")
                        .resourceVersion(call.resourceVersion)
                        .timeoutSeconds(call.timeoutSeconds)
                        .watch(call.watch)
                        .buildCall(null),
                V1ConfigMap.class,
                V1ConfigMapList.class);
        Controller controller = ControllerBuilder.defaultBuilder(informers)
                .withName("page")
                .watch(queue -> ControllerBuilder.controllerWatchBuilder(Page.class, queue)
                        .withOnUpdateFilter((old, page) -> !page.metadata()
                                        .getGeneration()
                                        .equals(old.metadata().getGeneration())
                                || !page.isLabelled())
                        .build())
                .watch(queue -> ControllerBuilder.controllerWatchBuilder(V1ConfigMap.class, queue)
                        .withWorkQueueKeyFunc(OfficialContender::owner)
                        .withOnAddFilter(created -> false)
                        .build())
                .withReconciler(new PageReconciler(
                        client, new Lister<>(pages.getIndexer()), new Lister<>(configMaps.getIndexer())))
                .withReadyFunc(pages::hasSynced)
                .withReadyFunc(configMaps::hasSynced)
                .withWorkerCount(Integer.parseInt(args.get(1)))
                .build();
        informers.startAllRegisteredInformers();
        new Thread(controller, "controller").start();
        while (!pages.hasSynced() || !configMaps.hasSynced()) {
            Thread.sleep(10);
        }
    }

    private static Request owner(V1ConfigMap child) {
        return new Request(
                child.getMetadata().getNamespace(),
                child.getMetadata().getName().replaceFirst("-html$", ""));
    }
}
