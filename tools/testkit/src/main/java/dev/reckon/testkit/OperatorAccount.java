package dev.reckon.testkit;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.rbac.Rights;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.webhook.WebhookSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;

/** A service account with the rights that the build generates for the operators of an application. */
final class OperatorAccount {
    static final String PROPERTY = "reckon.testkit.rbac";
    static final String HINT =
            "The operator has only the rights that the build generates for it. If it lacks one, declare the kind in its @Operator, or add a @Grant. To test as an administrator, set "
                    + PROPERTY + "=false.";

    private static final String HOME = "default";
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final List<String> ALL = List.of("*");

    private OperatorAccount() {}

    /** Makes a proxy forward as such an account, once the server knows its roles. */
    static void use(FaultProxy proxy, Settings settings, ListableBeanFactory beans) {
        Rights rights = new Rights(settings.reconcilers().keySet());
        List<Map<String, ?>> rules = new ArrayList<>();
        rights.verbs()
                .forEach((resource, verbs) -> rules.add(rule(resource.group(), resource.name(), verbs, List.of())));
        rights.byName()
                .forEach(grant -> rules.add(
                        rule(grant.group(), grant.resource(), List.of(grant.verbs()), List.of(grant.names()))));
        rules.add(rule("coordination.k8s.io", "leases", rights.onLeases(), List.of()));
        rules.add(rule("", "secrets", Rights.ON_RECORD_KEY, List.of(Marks.RECORD_KEY)));
        // Here it installs its own CRDs and registers its own webhooks, part of which the chart does in a cluster.
        rules.add(rule("apiextensions.k8s.io", "*", List.of("create", "get", "list", "patch", "watch"), List.of()));
        List<WebhookSpec> hooks = hooksIn(beans);
        hooks.forEach(hook -> rules.addAll(rulesOf(hook)));

        Kube admin = proxy.plane().kube();
        String name = "reckon-test-" + Long.toHexString(Digest.of(Json.of(rules).tree()));
        synchronized (OperatorAccount.class) {
            if (admin.find("clusterrolebindings", name).isEmpty()) {
                if (!hooks.isEmpty()) {
                    bind(admin, "Role", name, List.of(rule("", "secrets", ALL, List.of())));
                }
                bind(admin, "ClusterRole", name, rules);
                awaitBinding(admin, name);
            }
            proxy.forwardAs(HOME, name);
        }
    }

    private static List<WebhookSpec> hooksIn(ListableBeanFactory beans) {
        return Stream.of(WebhookSpec.Role.values())
                .flatMap(role -> Stream.of(beans.getBeanNamesForType(role.api(), true, false)))
                .flatMap(name ->
                        WebhookSpec.of(ClassUtils.getUserClass(requireNonNull(beans.getType(name, false)))).stream())
                .toList();
    }

    private static List<Map<String, ?>> rulesOf(WebhookSpec hook) {
        List<Map<String, ?>> rules =
                new ArrayList<>(List.of(rule("admissionregistration.k8s.io", "*", ALL, List.of())));
        hook.reads().stream()
                .map(KindId::info)
                .forEach(kind ->
                        rules.add(rule(kind.id().group(), kind.plural(), List.of("get", "list", "watch"), List.of())));
        rules.add(rule(
                hook.kind().group(),
                KindId.info(hook.subject()).plural(),
                hook.role() == WebhookSpec.Role.CONVERT ? List.of("get", "list", "patch") : List.of("get"),
                List.of()));
        return rules;
    }

    private static Map<String, ?> rule(String group, String resource, Collection<String> verbs, List<String> names) {
        return Map.of(
                "apiGroups",
                List.of(group),
                "resources",
                List.of(resource),
                "verbs",
                List.copyOf(verbs),
                "resourceNames",
                names);
    }

    private static void bind(Kube admin, String kind, String name, List<Map<String, ?>> rules) {
        Map<String, String> metadata = Map.of("name", name);
        admin.apply(Json.of(Map.of("apiVersion", RBAC + "/v1", "kind", kind, "metadata", metadata, "rules", rules))
                .toJson());
        admin.apply(Json.of(Map.of(
                        "apiVersion",
                        RBAC + "/v1",
                        "kind",
                        kind + "Binding",
                        "metadata",
                        metadata,
                        "roleRef",
                        Map.of("apiGroup", RBAC, "kind", kind, "name", name),
                        "subjects",
                        List.of(Map.of("kind", "ServiceAccount", "namespace", HOME, "name", name))))
                .toJson());
    }

    private static void awaitBinding(Kube admin, String name) {
        String review =
                "{spec: {user: 'system:serviceaccount:%s:%s', resourceAttributes: {group: coordination.k8s.io, resource: leases, verb: get}}}"
                        .formatted(HOME, name);
        Await.until(
                "the operator's role to take effect",
                Await.DEFAULT_TIMEOUT,
                () -> admin.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
                        .text("status.allowed")
                        .equals("true"),
                () -> "");
    }
}
