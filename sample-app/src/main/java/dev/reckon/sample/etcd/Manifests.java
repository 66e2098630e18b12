package dev.reckon.sample.etcd;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.TerminalException;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ConfigMapKeySelector;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1EnvVar;
import io.kubernetes.client.openapi.models.V1EnvVarSource;
import io.kubernetes.client.openapi.models.V1HTTPGetAction;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaimSpec;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaimVolumeSource;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodDisruptionBudget;
import io.kubernetes.client.openapi.models.V1PodDisruptionBudgetSpec;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1Probe;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1ServicePort;
import io.kubernetes.client.openapi.models.V1ServiceSpec;
import io.kubernetes.client.openapi.models.V1Volume;
import io.kubernetes.client.openapi.models.V1VolumeMount;
import io.kubernetes.client.openapi.models.V1VolumeResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the children of an EtcdCluster look like. */
record Manifests(EtcdCluster cluster, Addresses addresses, String image) {
    private static final String DATA = "/var/lib/etcd";
    // With these, a member would lose its data or its identity.
    private static final Pattern RESERVED = Pattern.compile(
            "name|(data|wal)-dir|config-file|force-new-cluster|(initial-(cluster|advertise)|listen|advertise|discovery|proxy).*|.*[^a-z0-9-].*|-.*|");

    String peersName() {
        return cluster.name() + "-peers";
    }

    static List<Integer> membersIn(V1ConfigMap peers) {
        return Stream.of(requireNonNullElse(requireNonNull(peers.getData()).get("members"), "0")
                        .split(",", -1))
                .map(Integer::valueOf)
                .toList();
    }

    /** etcd reads it only at a member's first start. It is kept out of the Pods, so that scaling restarts none. */
    V1ConfigMap peers(List<Integer> members, boolean founded) {
        return new V1ConfigMap()
                .putDataItem("members", members.stream().map(String::valueOf).collect(Collectors.joining(",")))
                .putDataItem(
                        "cluster",
                        members.stream()
                                .map(member -> cluster.member(member) + "=" + addresses.peer(member))
                                .collect(Collectors.joining(",")))
                .putDataItem("state", founded ? "existing" : "new");
    }

    static boolean isFounded(V1ConfigMap peers) {
        return "existing".equals(requireNonNull(peers.getData()).get("state"));
    }

    V1Service service() {
        // Members have to find each other before any can be ready.
        return new V1Service()
                .spec(new V1ServiceSpec()
                        .clusterIP("None")
                        .publishNotReadyAddresses(true)
                        .selector(labels())
                        .addPortsItem(new V1ServicePort().name("client").port(addresses.clientPort(0))));
    }

    /** One or two members have no majority to spare, and could never roll under a budget that asked for it. */
    V1PodDisruptionBudget budget(int members) {
        return new V1PodDisruptionBudget()
                .spec(new V1PodDisruptionBudgetSpec()
                        .minAvailable(new IntOrString(Math.min(members / 2 + 1, members - 1)))
                        .unhealthyPodEvictionPolicy("AlwaysAllow")
                        .selector(new V1LabelSelector().matchLabels(labels())));
    }

    V1PersistentVolumeClaim claim() {
        return new V1PersistentVolumeClaim()
                .spec(new V1PersistentVolumeClaimSpec()
                        .addAccessModesItem("ReadWriteOnce")
                        .resources(new V1VolumeResourceRequirements()
                                .putRequestsItem(
                                        "storage", new Quantity(cluster.spec().storage()))));
    }

    V1Pod pod(int member) {
        String name = cluster.member(member);
        V1Container container = new V1Container()
                .name("etcd")
                .image(image + ":" + cluster.spec().version())
                .command(List.of("etcd"))
                .args(flags(member))
                .addEnvItem(fromPeers("ETCD_INITIAL_CLUSTER", "cluster"))
                .addEnvItem(fromPeers("ETCD_INITIAL_CLUSTER_STATE", "state"))
                .addVolumeMountsItem(new V1VolumeMount().name("data").mountPath(DATA))
                .readinessProbe(new V1Probe()
                        .periodSeconds(2)
                        .httpGet(new V1HTTPGetAction()
                                .path("/health")
                                .port(new IntOrString(addresses.clientPort(member)))));
        return new V1Pod()
                .metadata(new V1ObjectMeta().name(name).labels(labels()))
                .spec(new V1PodSpec()
                        .hostname(name)
                        .subdomain(cluster.name())
                        .automountServiceAccountToken(false)
                        .enableServiceLinks(false)
                        .addContainersItem(container)
                        .addVolumesItem(new V1Volume()
                                .name("data")
                                .persistentVolumeClaim(new V1PersistentVolumeClaimVolumeSource().claimName(name))));
    }

    private List<String> flags(int member) {
        Map<String, String> flags =
                new TreeMap<>(requireNonNullElse(cluster.spec().flags(), Map.of()));
        for (String flag : flags.keySet()) {
            if (RESERVED.matcher(flag).matches()) {
                throw new TerminalException("The flag \"" + flag + "\" cannot be set. Remove it from spec.flags.");
            }
        }
        flags.put("name", cluster.member(member));
        flags.put("data-dir", DATA + "/data");
        flags.put("listen-client-urls", addresses.listening(addresses.clientPort(member)));
        flags.put("listen-peer-urls", addresses.listening(addresses.clientPort(member) + 1));
        flags.put("advertise-client-urls", addresses.client(member));
        flags.put("initial-advertise-peer-urls", addresses.peer(member));
        return flags.entrySet().stream()
                .map(flag -> "--" + flag.getKey() + "=" + flag.getValue())
                .toList();
    }

    private V1EnvVar fromPeers(String variable, String key) {
        return new V1EnvVar()
                .name(variable)
                .valueFrom(new V1EnvVarSource()
                        .configMapKeyRef(
                                new V1ConfigMapKeySelector().name(peersName()).key(key)));
    }

    private Map<String, String> labels() {
        return Map.of("samples.reckon.dev/etcd", cluster.name());
    }
}
