package dev.reckon.benchmark.josdk;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;

/** A Page's child, as a managed dependent resource. */
@KubernetesDependent(informer = @Informer(labelSelector = "app.kubernetes.io/managed-by=page"))
public final class HtmlConfigMap extends CRUDKubernetesDependentResource<ConfigMap, Page> {
    @Override
    protected ConfigMap desired(Page page, Context<Page> context) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName(page.getMetadata().getName() + "-html")
                .withNamespace(page.getMetadata().getNamespace())
                .addToLabels("app.kubernetes.io/managed-by", "page")
                .endMetadata()
                .addToData("index.html", page.getSpec().html())
                .build();
    }
}
