package dev.reckon.sample.etcd;

/**
 * Where the members of a cluster listen.
 *
 * @param localPorts the first port on a machine with no Pod network, and otherwise 0
 */
record Addresses(EtcdCluster cluster, int localPorts) {
    int clientPort(int member) {
        return localPorts == 0 ? 2379 : localPorts + 2 * member;
    }

    String client(int member) {
        return "http://" + host(member) + ":" + clientPort(member);
    }

    String peer(int member) {
        return "http://" + host(member) + ":" + (clientPort(member) + 1);
    }

    String listening(int port) {
        return "http://" + (localPorts == 0 ? "0.0.0.0" : "127.0.0.1") + ":" + port;
    }

    private String host(int member) {
        return localPorts == 0
                ? cluster.member(member) + "." + cluster.name() + "." + cluster.namespace() + ".svc"
                : "127.0.0.1";
    }
}
