package dev.reckon.internal.model;

import dev.reckon.internal.model.KindId.KindInfo;
import io.kubernetes.client.common.KubernetesObject;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The group and scope of the official models, whose classes state neither. */
public final class BuiltInKinds {
    private static final Pattern MODEL = Pattern.compile(
            "io\\.kubernetes\\.client\\.openapi\\.models\\.([A-Z][a-z]+)?(V\\d(?:(?:alpha|beta)\\d)?)(\\w+)");

    // A star marks a cluster-scoped kind.
    private static final Map<String, String> KINDS_BY_GROUP = Map.ofEntries(
            Map.entry(
                    "",
                    "ConfigMap Endpoints Event LimitRange *Namespace *Node *PersistentVolume PersistentVolumeClaim"
                            + " Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount"),
            Map.entry(
                    "admissionregistration.k8s.io",
                    "*MutatingAdmissionPolicy *MutatingAdmissionPolicyBinding"
                            + " *MutatingWebhookConfiguration *ValidatingAdmissionPolicy *ValidatingAdmissionPolicyBinding"
                            + " *ValidatingWebhookConfiguration"),
            Map.entry("apiextensions.k8s.io", "*CustomResourceDefinition"),
            Map.entry("apiregistration.k8s.io", "*APIService"),
            Map.entry("apps", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"),
            Map.entry("autoscaling", "HorizontalPodAutoscaler"),
            Map.entry("batch", "CronJob Job"),
            Map.entry("certificates.k8s.io", "*CertificateSigningRequest *ClusterTrustBundle PodCertificateRequest"),
            Map.entry("coordination.k8s.io", "Lease LeaseCandidate"),
            Map.entry("discovery.k8s.io", "EndpointSlice"),
            Map.entry("events.k8s.io", "EventsEvent"),
            Map.entry("flowcontrol.apiserver.k8s.io", "*FlowSchema *PriorityLevelConfiguration"),
            Map.entry("internal.apiserver.k8s.io", "*StorageVersion"),
            Map.entry("networking.k8s.io", "*IPAddress Ingress *IngressClass NetworkPolicy *ServiceCIDR"),
            Map.entry("node.k8s.io", "*RuntimeClass"),
            Map.entry("policy", "PodDisruptionBudget"),
            Map.entry("rbac.authorization.k8s.io", "*ClusterRole *ClusterRoleBinding Role RoleBinding"),
            Map.entry(
                    "resource.k8s.io",
                    "*DeviceClass *DeviceTaintRule ResourceClaim ResourceClaimTemplate"
                            + " *ResourcePoolStatusRequest *ResourceSlice"),
            Map.entry("scheduling.k8s.io", "PodGroup *PriorityClass Workload"),
            Map.entry(
                    "storage.k8s.io",
                    "*CSIDriver *CSINode CSIStorageCapacity *StorageClass *VolumeAttachment"
                            + " *VolumeAttributesClass"),
            Map.entry("storagemigration.k8s.io", "*StorageVersionMigration"));

    private BuiltInKinds() {}

    public static boolean hasGroup(String group) {
        return KINDS_BY_GROUP.containsKey(group);
    }

    static Optional<KindInfo> describe(Class<?> type) {
        Matcher model = MODEL.matcher(type.getName());
        if (!model.matches() || !KubernetesObject.class.isAssignableFrom(type)) {
            return Optional.empty();
        }
        String name = model.group(3);
        String listed = "Events".equals(model.group(1)) ? "EventsEvent" : name;
        for (Map.Entry<String, String> group : KINDS_BY_GROUP.entrySet()) {
            String kinds = " " + group.getValue() + " ";
            boolean namespaced = kinds.contains(" " + listed + " ");
            if (namespaced || kinds.contains(" *" + listed + " ")) {
                KindId id = new KindId(group.getKey(), model.group(2).toLowerCase(Locale.ROOT), name);
                return Optional.of(new KindInfo(id, KindId.plural(name), namespaced));
            }
        }
        return Optional.empty();
    }
}
