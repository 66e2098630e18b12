package dev.reckon.benchmark.official;

import io.kubernetes.client.custom.V1Patch;
import io.kubernetes.client.extended.controller.reconciler.Reconciler;
import io.kubernetes.client.extended.controller.reconciler.Request;
import io.kubernetes.client.extended.controller.reconciler.Result;
import io.kubernetes.client.informer.cache.Lister;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1OwnerReference;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Compares with the informers' caches, and writes only what differs. */
final class PageReconciler implements Reconciler {
    static final String OWNED = "app.kubernetes.io/managed-by";

    private final Lister<Page> pages;
    private final Lister<V1ConfigMap> configMaps;
    private final GenericKubernetesApi<Page, Page.Items> pageApi;
    private final CoreV1Api core;

    PageReconciler(ApiClient client, Lister<Page> pages, Lister<V1ConfigMap> configMaps) {
        this.pages = pages;
        this.configMaps = configMaps;
        pageApi = Page.api(client);
        core = new CoreV1Api(client);
    }

    @Override
    public Result reconcile(Request request) {
        Page page = pages.namespace(request.getNamespace()).get(request.getName());
        if (page == null || page.metadata().getDeletionTimestamp() != null) {
            return new Result(false);
        }
        try {
            publish(page);
            if (!page.isLabelled()) {
                V1Patch label =
                        new V1Patch("{\"metadata\":{\"labels\":{\"" + Page.SIZE + "\":\"" + page.size() + "\"}}}");
                pageApi.patch(request.getNamespace(), request.getName(), V1Patch.PATCH_FORMAT_JSON_MERGE_PATCH, label)
                        .throwsApiException();
            }
            Page.Status status = page.status();
            if (status == null || status.observedGeneration() != page.metadata().getGeneration()) {
                pageApi.updateStatus(page, PageReconciler::ready).throwsApiException();
            }
            return new Result(false);
        } catch (ApiException e) {
            System.err.println(request + " is retried: " + e.getCode() + " " + e.getResponseBody());
            return new Result(true);
        }
    }

    private void publish(Page page) throws ApiException {
        String namespace = page.metadata().getNamespace();
        String name = page.metadata().getName() + "-html";
        V1ConfigMap wanted = new V1ConfigMap()
                .metadata(new V1ObjectMeta()
                        .name(name)
                        .putLabelsItem(OWNED, "page")
                        .addOwnerReferencesItem(new V1OwnerReference()
                                .apiVersion("samples.reckon.dev/v1")
                                .kind("Page")
                                .name(page.metadata().getName())
                                .uid(page.metadata().getUid())
                                .controller(true)
                                .blockOwnerDeletion(true)))
                .data(Map.of("index.html", page.spec().html()));
        V1ConfigMap actual = configMaps.namespace(namespace).get(name);
        if (actual == null) {
            core.createNamespacedConfigMap(namespace, wanted).execute();
        } else if (!wanted.getData().equals(actual.getData())) {
            wanted.getMetadata().setResourceVersion(actual.getMetadata().getResourceVersion());
            core.replaceNamespacedConfigMap(name, namespace, wanted).execute();
        }
    }

    private static Page.Status ready(Page page) {
        long generation = page.metadata().getGeneration();
        Page.Status old = page.status();
        OffsetDateTime since = old == null
                ? OffsetDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS)
                : old.conditions().get(0).getLastTransitionTime();
        V1Condition ready = new V1Condition()
                .type("Ready")
                .status("True")
                .reason("Reconciled")
                .message("")
                .observedGeneration(generation)
                .lastTransitionTime(since);
        return new Page.Status(page.bytes(), generation, List.of(ready));
    }
}
