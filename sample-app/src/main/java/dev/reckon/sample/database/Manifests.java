package dev.reckon.sample.database;

import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1ContainerPort;
import io.kubernetes.client.openapi.models.V1EnvVar;
import io.kubernetes.client.openapi.models.V1EnvVarSource;
import io.kubernetes.client.openapi.models.V1HostPathVolumeSource;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1ObjectFieldSelector;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ObjectReference;
import io.kubernetes.client.openapi.models.V1PersistentVolume;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaimSpec;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaimVolumeSource;
import io.kubernetes.client.openapi.models.V1PersistentVolumeSpec;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import io.kubernetes.client.openapi.models.V1ResourceRequirements;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1SecretKeySelector;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1ServicePort;
import io.kubernetes.client.openapi.models.V1ServiceSpec;
import io.kubernetes.client.openapi.models.V1StatefulSet;
import io.kubernetes.client.openapi.models.V1StatefulSetSpec;
import io.kubernetes.client.openapi.models.V1Volume;
import io.kubernetes.client.openapi.models.V1VolumeMount;
import io.kubernetes.client.openapi.models.V1VolumeResourceRequirements;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;

/** What a Database's children look like. */
final class Manifests {
    private static final int PORT = 5432;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Manifests() {}

    static V1Secret randomPassword() {
        byte[] random = new byte[24];
        RANDOM.nextBytes(random);
        return new V1Secret()
                .putStringDataItem("password", Base64.getUrlEncoder().encodeToString(random));
    }

    static V1Service service(Database db) {
        return new V1Service()
                .spec(new V1ServiceSpec()
                        .clusterIP("None")
                        .selector(podLabels(db))
                        .addPortsItem(new V1ServicePort().port(PORT)));
    }

    static V1PersistentVolume volume(Database db) {
        return new V1PersistentVolume()
                .spec(new V1PersistentVolumeSpec()
                        .putCapacityItem("storage", new Quantity(db.spec().storage()))
                        .addAccessModesItem("ReadWriteOnce")
                        .hostPath(new V1HostPathVolumeSource()
                                .path("/var/lib/databases/" + db.namespace() + "/" + db.name()))
                        .claimRef(new V1ObjectReference()
                                .namespace(db.namespace())
                                .name(db.name() + "-data")));
    }

    static V1PersistentVolumeClaim claim(Database db, String volume) {
        return new V1PersistentVolumeClaim()
                .spec(new V1PersistentVolumeClaimSpec()
                        .volumeName(volume)
                        .storageClassName("")
                        .addAccessModesItem("ReadWriteOnce")
                        .resources(new V1VolumeResourceRequirements()
                                .putRequestsItem(
                                        "storage", new Quantity(db.spec().storage()))));
    }

    static V1StatefulSet statefulSet(Database db, String image, String claim, String secret) {
        V1PodSpec pod = new V1PodSpec()
                .addContainersItem(container(db, secret).image(image))
                .addVolumesItem(new V1Volume()
                        .name("data")
                        .persistentVolumeClaim(new V1PersistentVolumeClaimVolumeSource().claimName(claim)));
        return new V1StatefulSet()
                .spec(new V1StatefulSetSpec()
                        .serviceName(db.name())
                        .replicas(db.spec().replicas())
                        .selector(new V1LabelSelector().matchLabels(podLabels(db)))
                        .template(new V1PodTemplateSpec()
                                .metadata(new V1ObjectMeta().labels(podLabels(db)))
                                .spec(pod)));
    }

    private static V1Container container(Database db, String secret) {
        V1EnvVarSource password = new V1EnvVarSource()
                .secretKeyRef(new V1SecretKeySelector().name(secret).key("password"));
        V1EnvVarSource podName = new V1EnvVarSource().fieldRef(new V1ObjectFieldSelector().fieldPath("metadata.name"));
        return new V1Container()
                .name("postgres")
                .addPortsItem(new V1ContainerPort().containerPort(PORT))
                .addEnvItem(new V1EnvVar().name("POSTGRES_PASSWORD").valueFrom(password))
                .addEnvItem(new V1EnvVar().name("POD_NAME").valueFrom(podName))
                .addVolumeMountsItem(new V1VolumeMount().name("data").mountPath("/var/lib/postgresql/data"))
                .resources(new V1ResourceRequirements()
                        .putRequestsItem("cpu", new Quantity(db.spec().cpu()))
                        .putRequestsItem("memory", new Quantity(db.spec().memory())));
    }

    private static Map<String, String> podLabels(Database db) {
        return Map.of("samples.reckon.dev/database", db.name());
    }
}
