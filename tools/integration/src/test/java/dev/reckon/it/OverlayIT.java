package dev.reckon.it;

import static java.util.Objects.requireNonNullElseGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Overlay;
import dev.reckon.Overlay.Privilege;
import dev.reckon.Resources;
import dev.reckon.TerminalException;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodTemplate;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import java.util.EnumSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Overlay must refuse what the API server's own baseline level does, and no more, but for the account. */
class OverlayIT {
    private static Kube baseline;

    @BeforeAll
    static void enforceTheBaseline() {
        baseline = ControlPlane.shared().kube().newNamespace();
        baseline.patch(
                "namespaces",
                baseline.namespace(),
                "{metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}");
    }

    private static V1Deployment workload(String moreSpec) {
        return Resources.fromJson(
                "{spec: {template: {spec: {containers: [{name: app, image: a}], " + moreSpec + "}}}}",
                V1Deployment.class);
    }

    private static V1PodTemplateSpec template(String text) {
        return Resources.fromJson("{template: " + text + "}", V1PodTemplate.class)
                .getTemplate();
    }

    private static void tryPod(V1Deployment workload) {
        V1PodTemplateSpec template = workload.getSpec().getTemplate();
        V1ObjectMeta metadata =
                requireNonNullElseGet(template.getMetadata(), V1ObjectMeta::new).name("trial");
        baseline.request(
                "POST",
                "/api/v1/namespaces/" + baseline.namespace() + "/pods?dryRun=All",
                Resources.toJson(new V1Pod().metadata(metadata).spec(template.getSpec())));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        HOST_NETWORK | {spec: {hostNetwork: true}}
        HOST_PID     | {spec: {hostPID: true}}
        HOST_IPC     | {spec: {hostIPC: true}}
        HOST_PATH    | {spec: {volumes: [{name: root, hostPath: {path: /}}]}}
        HOST_PORT    | {spec: {containers: [{name: app, ports: [{containerPort: 1, hostPort: 1}]}]}}
        HOST_PROBE   | {spec: {containers: [{name: app, livenessProbe: {httpGet: {host: node, port: 1}}}]}}
        HOST_PROBE   | {spec: {containers: [{name: app, lifecycle: {preStop: {tcpSocket: {host: node, port: 1}}}}]}}
        HOST_PROCESS | {spec: {securityContext: {windowsOptions: {hostProcess: true}}, hostNetwork: true}}
        PRIVILEGED   | {spec: {initContainers: [{name: b, image: b, securityContext: {privileged: true}}]}}
        CAPABILITIES | {spec: {containers: [{name: app, securityContext: {capabilities: {add: [CHOWN, NET_RAW]}}}]}}
        APP_ARMOR    | {spec: {securityContext: {appArmorProfile: {type: Unconfined}}}}
        APP_ARMOR    | {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}}
        SE_LINUX     | {spec: {securityContext: {seLinuxOptions: {type: spc_t}}}}
        SE_LINUX     | {spec: {containers: [{name: app, securityContext: {seLinuxOptions: {user: root}}}]}}
        PROC_MOUNT   | {spec: {hostUsers: false, containers: [{name: app, securityContext: {procMount: Unmasked}}]}}
        SECCOMP      | {spec: {containers: [{name: app, securityContext: {seccompProfile: {type: Unconfined}}}]}}
        SYSCTLS      | {spec: {securityContext: {sysctls: [{name: kernel.msgmax, value: '1'}]}}}
        """)
    void whatTheBaselineForbidsIsRefusedUnlessItIsAllowed(Privilege privilege, String text) {
        Privilege[] others = EnumSet.complementOf(EnumSet.of(privilege)).toArray(Privilege[]::new);

        assertThatThrownBy(() -> Overlay.of(workload(""), template(text), others))
                .isInstanceOf(TerminalException.class)
                .hasMessageEndingWith("Privilege " + privilege + ".");
        V1Deployment merged = Overlay.of(workload(""), template(text), Privilege.values());
        assertThatThrownBy(() -> tryPod(merged)).hasMessageContaining("violates PodSecurity");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{spec: {hostPID: false, automountServiceAccountToken: true, volumes: [{name: a, emptyDir: {}}]}}",
                "{spec: {containers: [{name: app, ports: [{containerPort: 1, hostPort: 0}], securityContext: {privileged: false, runAsUser: 0, capabilities: {add: [KILL]}}}]}}",
                "{spec: {securityContext: {seccompProfile: {type: RuntimeDefault}, seLinuxOptions: {type: container_engine_t, level: s0}, sysctls: [{name: net.ipv4.tcp_rmem, value: '1'}]}}}"
            })
    void whatTheBaselineAllowsPasses(String text) {
        assertThatCode(() -> tryPod(Overlay.of(workload(""), template(text)))).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        "" | serviceAccountName: admin | spec.serviceAccountName
        "" | serviceAccount: admin | spec.serviceAccount
        serviceAccountName: app | serviceAccountName: '' | spec.serviceAccountName
        automountServiceAccountToken: false | automountServiceAccountToken: true | automountServiceAccountToken
        automountServiceAccountToken: false | volumes: [{name: t, projected: {sources: [{serviceAccountToken: {path: t}}]}}] | volumes[t]
        volumes: [{name: v, hostPath: {path: /logs}}] | volumes: [{name: v, hostPath: {path: /}}] | volumes[v].hostPath
        volumes: [{name: v, hostPath: {path: /logs}}] | initContainers: [{name: mine, volumeMounts: [{name: v, mountPath: /v}]}] | volumeMounts[v]
        """, quoteCharacter = '"')
    void templateGetsNoMoreThanTheOperatorsOwnHas(String own, String users, String field) {
        assertThatThrownBy(() -> Overlay.of(workload(own), template("{spec: {" + users + "}}")))
                .hasMessageContaining(field);
        assertThat(Overlay.of(workload(users), template("{spec: {" + users + "}}")))
                .isEqualTo(workload(users));
    }
}
