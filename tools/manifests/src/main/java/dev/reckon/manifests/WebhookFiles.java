package dev.reckon.manifests;

import com.google.gson.JsonObject;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.webhook.WebhookManifests;
import dev.reckon.internal.webhook.WebhookSettings;
import dev.reckon.internal.webhook.WebhookSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects that webhooks need in a cluster, and the rights to keep just those current. */
final class WebhookFiles {
    private static final List<String> KEEP = List.of("get", "list", "watch", "patch");

    private final Declarations found;
    private final Account account;
    private final String name;
    private final WebhookManifests manifests;

    /** With no namespaces, the hooks hear of all. */
    WebhookFiles(Declarations found, Account account, List<String> namespaces) {
        this.found = found;
        this.account = account;
        this.name = WebhookSettings.objectName(account.name());
        this.manifests = new WebhookManifests(found.hooks(), name, account.namespace(), null, namespaces);
    }

    String name() {
        return name;
    }

    void addConversions(Map<String, ObjectNode> crds) {
        manifests.conversions().forEach((resource, conversion) -> {
            if (crds.containsKey(resource)) {
                crds.get(resource)
                        .withObjectProperty("spec")
                        .set("conversion", Trees.JSON.readTree(conversion.toString()));
            }
        });
    }

    List<ObjectNode> documents(boolean migration) {
        Account.requireLabel("name", name);
        List<ObjectNode> documents = new ArrayList<>();
        WebhookManifests.services(found.hooks(), name).forEach((service, beforeReadiness) -> {
            ObjectNode document = Rbac.named("v1", "Service", service, account.namespace());
            ObjectNode spec = document.putObject("spec").put("publishNotReadyAddresses", beforeReadiness);
            spec.putObject("selector").put("app.kubernetes.io/name", account.name());
            spec.putArray("ports").addObject().put("port", 443).put("targetPort", WebhookSettings.DEFAULT_PORT);
            documents.add(document);
        });
        ArrayNode rules = Trees.JSON.createArrayNode();
        for (JsonObject configuration : manifests.configurations()) {
            documents.add((ObjectNode) Trees.JSON.readTree(configuration.toString()));
            rules.add(Rbac.byName(
                    "admissionregistration.k8s.io",
                    KindId.plural(configuration.get("kind").getAsString()),
                    KEEP,
                    List.of(name)));
        }
        Set<String> crds = manifests.conversions().keySet();
        if (!crds.isEmpty()) {
            rules.add(Rbac.byName("apiextensions.k8s.io", "customresourcedefinitions", KEEP, crds));
        }
        for (WebhookSpec hook : found.hooks()) {
            hook.reads().stream()
                    .map(KindId::info)
                    .forEach(kind -> rules.add(
                            Rbac.rule(kind.id().group(), List.of(kind.plural()), List.of("get", "list", "watch"))));
            if (!hook.guardedSubresource().isEmpty()) {
                // The review of a scaling or an eviction does not have the object.
                rules.add(Rbac.rule(
                        hook.kind().group(), List.of(KindId.info(hook.subject()).plural()), List.of("get")));
            }
            if (migration && hook.role() == WebhookSpec.Role.CONVERT) {
                rules.add(Rbac.rule(
                        hook.kind().group(),
                        List.of(KindId.info(hook.subject()).plural()),
                        List.of("get", "list", "patch")));
                rules.add(Rbac.byName(
                        "apiextensions.k8s.io",
                        "customresourcedefinitions/status",
                        List.of("patch"),
                        List.of(hook.resource())));
            }
        }
        Rbac rbac = new Rbac(List.of(), account);
        rbac.addRole(documents, name, null, rules);
        rbac.addRole(
                documents,
                name,
                account.namespace(),
                Trees.JSON
                        .createArrayNode()
                        .add(Rbac.byName(
                                "", "secrets", List.of("get", "list", "watch", "create", "patch"), List.of(name))));
        return documents;
    }
}
