package dev.reckon.migration;

import dev.reckon.CleanUp;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Resources;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.annotation.Profile;

/** The same operator on Reckon. */
abstract class Port implements Reconciler<Port.Shop>, CleanUp<Port.Shop> {
    final Set<String> cleanedUp = ConcurrentHashMap.newKeySet();
    private final KubernetesSerialization json = new KubernetesSerialization();

    @Kind(group = "example.com", version = "v1")
    static final class Shop extends CustomResource<OldOperator.Spec, OldOperator.Status> {}

    /** Its first release does not name the old field manager. */
    @Operator(
            name = "shop",
            owns = {V1Secret.class, V1ConfigMap.class, V1Deployment.class},
            formerFinalizers = "shops.example.com/finalizer",
            plannable = true)
    @Profile("First")
    static class First extends Port {}

    @Operator(
            name = "shop",
            owns = {V1Secret.class, V1ConfigMap.class, V1Deployment.class},
            formerFinalizers = "shops.example.com/finalizer",
            adoptsFieldsOf = "old-shop",
            plannable = true)
    @Profile("Second")
    static class Second extends Port {}

    @Override
    public void reconcile(Shop shop, Pass pass) {
        Manifests make =
                new Manifests(shop.namespace(), shop.name(), shop.spec().settings());
        pass.once(V1Secret.class, shop.name(), () -> Resources.fromJson(json.asJson(make.password()), V1Secret.class));
        pass.apply(Resources.fromJson(json.asJson(make.config()), V1ConfigMap.class));
        pass.apply(Resources.fromJson(json.asJson(make.deployment()), V1Deployment.class));
        shop.status(new OldOperator.Status(shop.spec().settings().size()));
        pass.prune();
    }

    @Override
    public void cleanUp(Shop shop, Pass pass) {
        cleanedUp.add(shop.name());
    }
}
