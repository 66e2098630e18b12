package dev.reckon;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.PodTemplates;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Merges a user's partial Pod template over the operator's own. */
public final class Overlay {
    /**
     * What a template may ask for only if the reconciler allows it. All but the first are the controls of the baseline
     * Pod Security Standard.
     */
    public enum Privilege {
        /** Another service account, or a token that the workload's own template withholds. */
        SERVICE_ACCOUNT,
        /** {@code hostNetwork}. */
        HOST_NETWORK,
        /** {@code hostPID}. */
        HOST_PID,
        /** {@code hostIPC}. */
        HOST_IPC,
        /** A {@code hostPath} volume. */
        HOST_PATH,
        /** A {@code hostPort}. */
        HOST_PORT,
        /** A {@code host} in a probe or a lifecycle hook. */
        HOST_PROBE,
        /** A Windows {@code hostProcess} container. */
        HOST_PROCESS,
        /** A {@code privileged} container. */
        PRIVILEGED,
        /** A capability beyond those that a container has by default. */
        CAPABILITIES,
        /** An unconfined AppArmor profile. */
        APP_ARMOR,
        /** An SELinux user or role, or a type that is not a container's. */
        SE_LINUX,
        /** An unmasked {@code procMount}. */
        PROC_MOUNT,
        /** An unconfined seccomp profile. */
        SECCOMP,
        /** A sysctl that Kubernetes does not count as safe. */
        SYSCTLS
    }

    private Overlay() {}

    /**
     * Returns a copy of a workload with a template merged over its own. Neither argument changes.
     *
     * <p>Maps and objects are merged. Containers, variables and volumes are matched by name, mounts by path, and ports
     * by name or by number and protocol; in general, lists are matched as Kubernetes matches them, and those that it
     * does not match replace the workload's. A variable comes after those that it uses. The labels of the workload's
     * selector stay as they are.
     *
     * @param workload anything with a {@code spec.template}, or a CronJob
     * @param template null for none
     * @throws TerminalException if the template asks for a {@link Privilege} that the workload does not have already
     */
    public static <T extends KubernetesObject> T of(T workload, @Nullable V1PodTemplateSpec template) {
        return of(workload, template, new Privilege[0]);
    }

    /** As {@link #of(KubernetesObject, V1PodTemplateSpec)}, and lets the template ask for some privileges. */
    public static <T extends KubernetesObject> T of(
            T workload, @Nullable V1PodTemplateSpec template, Privilege... allowed) {
        JsonObject tree = Codec.encode(workload);
        if (template != null) {
            JsonObject own = PodTemplates.in(tree).deepCopy();
            PodTemplates.merge(tree, Trees.object(Codec.encodeValue(template)));
            List<PodPrivileges.Use> refused = PodPrivileges.gained(own, PodTemplates.in(tree)).stream()
                    .filter(use -> !List.of(allowed).contains(use.privilege()))
                    .toList();
            if (!refused.isEmpty()) {
                throw new TerminalException("The template may not set "
                        + refused.stream()
                                .map(PodPrivileges.Use::field)
                                .distinct()
                                .collect(Collectors.joining(", "))
                        + ". Remove that from it. The operator's author can allow it by giving Overlay.of the Privilege "
                        + refused.stream()
                                .map(use -> use.privilege().name())
                                .distinct()
                                .collect(Collectors.joining(", "))
                        + ".");
            }
        }
        @SuppressWarnings("unchecked")
        Class<T> type = (Class<T>) workload.getClass();
        return Codec.decode(Trees.bytes(tree), type, "the template");
    }
}
