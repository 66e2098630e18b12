package dev.reckon.exploration;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.ChildOption;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentSpec;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaimSpec;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1VolumeResourceRequirements;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** Small operators that each have one ordinary bug. */
final class Gallery {
    static final String CRD = "classpath:foreign/shops.yaml";

    @Kind(group = "gallery.reckon.dev", version = "v1")
    static final class Shop extends CustomResource<Shop.Spec, Shop.Status> {
        record Spec(String image, Boolean exposed, Map<String, String> settings) {}

        record Status(Boolean failed, Long visits) {}
    }

    private Gallery() {}

    private static V1PodSpec pod(Shop shop) {
        return new V1PodSpec()
                .addContainersItem(
                        new V1Container().name("main").image(shop.spec().image()));
    }

    private static V1Deployment deployment(Shop shop, Map<String, String> annotations) {
        Map<String, String> labels = Map.of("shop", shop.name());
        return new V1Deployment()
                .spec(new V1DeploymentSpec()
                        .selector(new V1LabelSelector().matchLabels(labels))
                        .template(new V1PodTemplateSpec()
                                .metadata(new V1ObjectMeta().labels(labels).annotations(annotations))
                                .spec(pod(shop))));
    }

    @Operator(owns = V1ConfigMap.class)
    static class ForgetsToPrune implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            if (Boolean.TRUE.equals(shop.spec().exposed())) {
                pass.apply(shop.name() + "-route", new V1ConfigMap());
            }
        }
    }

    @Operator(owns = V1ConfigMap.class)
    static class OnlyAddsSettings implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            Map<String, String> data = new HashMap<>(Map.of("shop", "yes"));
            pass.get(V1ConfigMap.class, shop.name())
                    .ifPresent(old -> old.getData().forEach((key, value) -> data.putIfAbsent(key, value)));
            data.putAll(requireNonNullElse(shop.spec().settings(), Map.of()));
            pass.apply(shop.name(), new V1ConfigMap().data(data));
        }
    }

    @Operator
    static class NeverRecovers implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            if (!shop.spec().image().contains(":")
                    || (shop.status() != null
                            && Boolean.TRUE.equals(shop.status().failed()))) {
                shop.status(new Shop.Status(true, null));
                pass.waitFor("someone to look at the failure");
            }
        }
    }

    @Operator
    static class CountsItsPasses implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            shop.status(new Shop.Status(null, System.nanoTime()));
            pass.requeueAfter(Duration.ofMillis(20));
        }
    }

    @Operator(owns = V1PersistentVolumeClaim.class)
    static class NamesItsClaimAfterTheImage implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            pass.with(ChildOption.PRUNE)
                    .apply(
                            shop.name() + "-"
                                    + Integer.toHexString(shop.spec().image().hashCode()),
                            new V1PersistentVolumeClaim()
                                    .spec(new V1PersistentVolumeClaimSpec()
                                            .addAccessModesItem("ReadWriteOnce")
                                            .resources(new V1VolumeResourceRequirements()
                                                    .putRequestsItem("storage", new Quantity("1Gi")))));
            pass.prune();
        }
    }

    @Operator(owns = V1Secret.class)
    static class MakesANewPassword implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            pass.apply(
                    shop.name(),
                    new V1Secret().putStringDataItem("password", FaultyOperators.PASSWORD_PREFIX + UUID.randomUUID()));
        }
    }

    @Operator(owns = V1Deployment.class)
    static class StampsItsTemplate implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            pass.apply(
                    shop.name(),
                    deployment(shop, Map.of("deployed-at", Instant.now().toString())));
        }
    }

    @Operator(owns = V1Deployment.class)
    static class SaltsItsTemplateAtEachStart implements Reconciler<Shop> {
        private final String salt = UUID.randomUUID().toString();

        @Override
        public void reconcile(Shop shop, Pass pass) {
            pass.apply(shop.name(), deployment(shop, Map.of("checksum", salt)));
        }
    }

    @Operator(writes = V1ConfigMap.class)
    static class OwnsNothing implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            if (pass.get(V1ConfigMap.class, shop.name()).isEmpty()) {
                pass.create(new V1ConfigMap().metadata(new V1ObjectMeta().name(shop.name())));
            }
        }
    }

    /** It should use {@code pass.roll}. */
    @Operator(owns = V1Pod.class)
    static class ReplacesAllMembersAtOnce implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            for (int i = 0; i < 3; i++) {
                pass.with(ChildOption.RECREATE).apply(shop.name() + "-" + i, member(shop));
            }
        }
    }

    /** It has no bug, and much of its state depends on its history. */
    @Operator(owns = {V1Pod.class, V1ConfigMap.class, V1Service.class})
    static class Sound implements Reconciler<Shop> {
        @Override
        public void reconcile(Shop shop, Pass pass) {
            pass.once(
                    V1ConfigMap.class,
                    shop.name(),
                    () -> new V1ConfigMap().putDataItem("first", shop.spec().image()));
            pass.apply(
                    shop.name() + "-fixed",
                    new V1ConfigMap()
                            .immutable(true)
                            .putDataItem("exposed", "" + shop.spec().exposed()));
            pass.roll(IntStream.range(0, 3)
                    .mapToObj(i -> member(shop).metadata(new V1ObjectMeta().name(shop.name() + "-" + i)))
                    .toList());
        }
    }

    private static V1Pod member(Shop shop) {
        V1PodSpec spec = pod(shop);
        spec.getContainers().get(0).addArgsItem(shop.spec().image());
        return new V1Pod().spec(spec);
    }
}
