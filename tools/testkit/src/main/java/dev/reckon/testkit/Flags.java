package dev.reckon.testkit;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command lines of a control plane's programs. They run in the folder that {@link Credentials} fills. */
final class Flags {
    private Flags() {}

    static List<String> etcd(String etcdUrl) {
        String peer = "http://" + Ports.HOST + ":" + Ports.free();
        return List.of(
                "--data-dir=etcd",
                "--listen-client-urls=" + etcdUrl,
                "--advertise-client-urls=" + etcdUrl,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer,
                // A lone member still sits out one election timeout before it serves.
                "--heartbeat-interval=100",
                "--election-timeout=500");
    }

    static List<String> apiServer(URI url, String etcdUrl, List<String> extraFlags) {
        List<String> flags = new ArrayList<>(List.of(
                "--etcd-servers=" + etcdUrl,
                "--bind-address=" + Ports.HOST,
                "--advertise-address=" + Ports.HOST,
                "--secure-port=" + url.getPort(),
                "--endpoint-reconciler-type=none",
                "--tls-cert-file=server.crt",
                "--tls-private-key-file=server.key",
                "--client-ca-file=ca.crt",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://" + Ports.HOST,
                "--service-account-key-file=service-accounts.pub",
                "--service-account-signing-key-file=service-accounts.key",
                "--service-cluster-ip-range=10.0.0.0/16",
                "--allow-privileged=true",
                // It refuses Pods until a controller has made their namespace's default account.
                "--disable-admission-plugins=ServiceAccount"));
        flags.addAll(extraFlags);
        return flags;
    }

    static List<String> controllerManager(Path kubeconfig, List<String> controllers) {
        return List.of(
                "--kubeconfig=" + kubeconfig,
                "--controllers=" + String.join(",", controllers),
                "--leader-elect=false",
                "--secure-port=0",
                "--pvclaimbinder-sync-period=1s",
                "--kube-api-qps=500",
                "--kube-api-burst=500");
    }
}
