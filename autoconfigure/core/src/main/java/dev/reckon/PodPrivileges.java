package dev.reckon;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Overlay.Privilege;
import dev.reckon.internal.codec.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the privileges that a Pod template asks for, by the baseline Pod Security Standard of Kubernetes 1.34. */
final class PodPrivileges {
    private static final Set<String> DEFAULT_CAPABILITIES = Set.of(
            "AUDIT_WRITE",
            "CHOWN",
            "DAC_OVERRIDE",
            "FOWNER",
            "FSETID",
            "KILL",
            "MKNOD",
            "NET_BIND_SERVICE",
            "SETFCAP",
            "SETGID",
            "SETPCAP",
            "SETUID",
            "SYS_CHROOT");
    private static final Set<String> SAFE_SYSCTLS = Set.of(
            "kernel.shm_rmid_forced",
            "net.ipv4.ip_local_port_range",
            "net.ipv4.ip_local_reserved_ports",
            "net.ipv4.ip_unprivileged_port_start",
            "net.ipv4.ping_group_range",
            "net.ipv4.tcp_fin_timeout",
            "net.ipv4.tcp_keepalive_intvl",
            "net.ipv4.tcp_keepalive_probes",
            "net.ipv4.tcp_keepalive_time",
            "net.ipv4.tcp_rmem",
            "net.ipv4.tcp_syncookies",
            "net.ipv4.tcp_wmem");
    private static final String APP_ARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";
    private static final String OFF = "|false";
    private static final String CONFINED = "|RuntimeDefault|Localhost";

    /** One field that asks for a privilege. A different value is a different request. */
    record Use(Privilege privilege, String field, String value) {}

    private final List<Use> uses = new ArrayList<>();
    private final Set<String> hostVolumes = new HashSet<>();

    private PodPrivileges(JsonObject template, boolean tokenWithheld) {
        JsonObject pod = Trees.object(template, "spec");
        check(Privilege.SERVICE_ACCOUNT, pod, "spec", "serviceAccountName", "");
        check(Privilege.SERVICE_ACCOUNT, pod, "spec", "serviceAccount", "");
        check(Privilege.HOST_NETWORK, pod, "spec", "hostNetwork", OFF);
        check(Privilege.HOST_PID, pod, "spec", "hostPID", OFF);
        check(Privilege.HOST_IPC, pod, "spec", "hostIPC", OFF);
        if (tokenWithheld) {
            check(Privilege.SERVICE_ACCOUNT, pod, "spec", "automountServiceAccountToken", OFF);
        }
        for (JsonElement volume : Trees.array(pod, "volumes")) {
            String place = named("spec.volumes", volume);
            add(Privilege.HOST_PATH, place + ".hostPath", Trees.at(volume, "hostPath"));
            if (Trees.at(volume, "hostPath") != null) {
                hostVolumes.add(Trees.text(volume, "name"));
            }
            for (JsonElement source : tokenWithheld ? Trees.array(volume, "projected", "sources") : new JsonArray()) {
                add(Privilege.SERVICE_ACCOUNT, place + ".projected", Trees.at(source, "serviceAccountToken"));
            }
        }
        for (JsonElement sysctl : Trees.array(pod, "securityContext", "sysctls")) {
            if (!SAFE_SYSCTLS.contains(Trees.text(sysctl, "name"))) {
                add(Privilege.SYSCTLS, named("spec.securityContext.sysctls", sysctl), sysctl);
            }
        }
        Trees.object(template, "metadata", "annotations").asMap().forEach((key, profile) -> {
            if (key.startsWith(APP_ARMOR_ANNOTATION) && !Trees.text(profile).matches("|runtime/default|localhost/.*")) {
                add(Privilege.APP_ARMOR, "metadata.annotations[" + key + "]", profile);
            }
        });
        securityContext(pod, "spec");
        for (String list : List.of("containers", "initContainers", "ephemeralContainers")) {
            Trees.array(pod, list).forEach(container -> container(container, named("spec." + list, container)));
        }
    }

    /** Returns what a merged template asks for, and the operator's own did not. */
    static List<Use> gained(JsonObject own, JsonObject merged) {
        boolean tokenWithheld =
                Trees.text(own, "spec", "automountServiceAccountToken").equals("false");
        List<Use> gained = new PodPrivileges(merged, tokenWithheld).uses;
        gained.removeAll(new PodPrivileges(own, tokenWithheld).uses);
        // An empty name stands for the account "default", which is another than the operator chose.
        for (String field : List.of("serviceAccountName", "serviceAccount")) {
            if (!Trees.text(own, "spec", field).isEmpty()
                    && Trees.text(merged, "spec", field).isEmpty()) {
                gained.add(new Use(Privilege.SERVICE_ACCOUNT, "spec." + field, ""));
            }
        }
        return gained;
    }

    private void container(JsonElement container, String place) {
        securityContext(container, place);
        check(Privilege.PRIVILEGED, container, place, "securityContext.privileged", OFF);
        check(Privilege.PROC_MOUNT, container, place, "securityContext.procMount", "|Default");
        for (JsonElement capability : Trees.array(container, "securityContext", "capabilities", "add")) {
            if (!DEFAULT_CAPABILITIES.contains(Trees.text(capability))) {
                add(Privilege.CAPABILITIES, place + ".securityContext.capabilities.add", capability);
            }
        }
        for (JsonElement mount : Trees.array(container, "volumeMounts")) {
            if (hostVolumes.contains(Trees.text(mount, "name"))) {
                add(Privilege.HOST_PATH, named(place + ".volumeMounts", mount), mount);
            }
        }
        Trees.array(container, "ports")
                .forEach(port -> check(Privilege.HOST_PORT, port, place + ".ports[]", "hostPort", "|0"));
        for (String handler : List.of(
                "livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop")) {
            check(Privilege.HOST_PROBE, container, place, handler + ".httpGet.host", "");
            check(Privilege.HOST_PROBE, container, place, handler + ".tcpSocket.host", "");
        }
    }

    /** Checks what the Pod and a container can both set. */
    private void securityContext(JsonElement part, String place) {
        check(Privilege.HOST_PROCESS, part, place, "securityContext.windowsOptions.hostProcess", OFF);
        check(Privilege.APP_ARMOR, part, place, "securityContext.appArmorProfile.type", CONFINED);
        check(Privilege.SECCOMP, part, place, "securityContext.seccompProfile.type", CONFINED);
        check(
                Privilege.SE_LINUX,
                part,
                place,
                "securityContext.seLinuxOptions.type",
                "|container(_init|_kvm|_engine)?_t");
        check(Privilege.SE_LINUX, part, place, "securityContext.seLinuxOptions.user", "");
        check(Privilege.SE_LINUX, part, place, "securityContext.seLinuxOptions.role", "");
    }

    /** @param harmless a pattern for the values that need no privilege. A field that is unset has the empty one. */
    private void check(Privilege privilege, JsonElement part, String place, String path, String harmless) {
        JsonElement value = Trees.at(part, path.split("\\.", -1));
        if (value != null && !Trees.text(value).matches(harmless)) {
            add(privilege, place + "." + path, value);
        }
    }

    private void add(Privilege privilege, String field, @Nullable JsonElement value) {
        if (value != null) {
            uses.add(new Use(privilege, field, value.toString()));
        }
    }

    private static String named(String list, JsonElement element) {
        return list + "[" + Trees.text(element, "name") + "]";
    }
}
