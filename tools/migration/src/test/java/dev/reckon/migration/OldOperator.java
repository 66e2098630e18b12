package dev.reckon.migration;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.api.reconciler.dependent.GarbageCollected;
import io.javaoperatorsdk.operator.processing.dependent.Creator;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResource;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An operator on Java Operator SDK, with that framework's defaults. */
@ControllerConfiguration(name = "old-shop")
@Workflow(
        dependents = {
            @Dependent(type = OldOperator.Password.class),
            @Dependent(type = OldOperator.Settings.class),
            @Dependent(type = OldOperator.Server.class)
        })
public final class OldOperator implements Reconciler<OldOperator.Shop>, Cleaner<OldOperator.Shop> {
    final Set<String> cleanedUp = ConcurrentHashMap.newKeySet();

    @Group("example.com")
    @Version("v1")
    public static final class Shop extends CustomResource<Spec, Status> implements Namespaced {
        private static final long serialVersionUID = 1L;
    }

    public record Spec(Map<String, String> settings) {}

    public record Status(int settings) {}

    public static final class Password extends KubernetesDependentResource<Secret, Shop>
            implements Creator<Secret, Shop>, GarbageCollected<Shop> {
        @Override
        protected Secret desired(Shop shop, Context<Shop> context) {
            return manifests(shop).password();
        }
    }

    public static final class Settings extends CRUDKubernetesDependentResource<ConfigMap, Shop> {
        @Override
        protected ConfigMap desired(Shop shop, Context<Shop> context) {
            return manifests(shop).config();
        }
    }

    public static final class Server extends CRUDKubernetesDependentResource<Deployment, Shop> {
        @Override
        protected Deployment desired(Shop shop, Context<Shop> context) {
            return manifests(shop).deployment();
        }
    }

    /** Returns what stops it. */
    AutoCloseable start(Path kubeconfig) {
        KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
                .build();
        Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
        operator.register(this);
        operator.start();
        return operator::stop;
    }

    @Override
    public UpdateControl<Shop> reconcile(Shop shop, Context<Shop> context) {
        Shop patch = new Shop();
        patch.getMetadata().setName(shop.getMetadata().getName());
        patch.getMetadata().setNamespace(shop.getMetadata().getNamespace());
        patch.setStatus(new Status(shop.getSpec().settings().size()));
        return UpdateControl.patchStatus(patch);
    }

    @Override
    public DeleteControl cleanup(Shop shop, Context<Shop> context) {
        cleanedUp.add(shop.getMetadata().getName());
        return DeleteControl.defaultDelete();
    }

    private static Manifests manifests(Shop shop) {
        return new Manifests(
                shop.getMetadata().getNamespace(),
                shop.getMetadata().getName(),
                shop.getSpec().settings());
    }
}
