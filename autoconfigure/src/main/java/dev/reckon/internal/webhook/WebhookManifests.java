package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.spec.WebhookSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What tells the API server of the hooks. The manifests plugin writes it, and an operator outside a cluster registers
 * it.
 */
public final class WebhookManifests {
    static final int TIMEOUT_SECONDS = 10;
    // The server itself skips an update of only finalizers, so it passes while the operator is down.
    private static final String MORE_THAN_FINALIZERS = "request.operation != 'UPDATE'"
            + " || !object.all(k, k == 'metadata' || (k in oldObject && object[k] == oldObject[k])) || !oldObject.all(k, k in object)"
            + " || ['labels', 'annotations', 'ownerReferences'].exists(k, (k in object.metadata) != (k in oldObject.metadata)"
            + " || (k in object.metadata && object.metadata[k] != oldObject.metadata[k]))";

    private final List<WebhookSpec> hooks;
    private final String name;
    private final String namespace;
    private final @Nullable String url;

    /** With no URL, the server comes through the Service of that name. */
    public WebhookManifests(List<WebhookSpec> hooks, String name, String namespace, @Nullable String url) {
        this.hooks = hooks;
        this.name = name;
        this.namespace = namespace;
        this.url = url;
    }

    /** Returns the mutating and the validating configuration, as far as there are such hooks. */
    public List<JsonObject> configurations() {
        List<JsonObject> configurations = new ArrayList<>();
        for (WebhookSpec.Role role : List.of(WebhookSpec.Role.DEFAULT, WebhookSpec.Role.VALIDATE)) {
            JsonArray webhooks = new JsonArray();
            hooks.stream()
                    .filter(hook -> hook.role() == role)
                    .sorted(Comparator.comparing(WebhookSpec::name))
                    .forEach(hook -> webhooks.add(webhook(hook)));
            JsonObject configuration = Trees.of(
                    "apiVersion",
                    "admissionregistration.k8s.io/v1",
                    "kind",
                    (role == WebhookSpec.Role.DEFAULT ? "Mutating" : "Validating") + "WebhookConfiguration");
            configuration.add("metadata", Trees.of("name", name));
            configuration.add("webhooks", webhooks);
            if (!webhooks.isEmpty()) {
                configurations.add(configuration);
            }
        }
        return configurations;
    }

    /** Returns the {@code spec.conversion} of each CRD that has converters, by its name. */
    public Map<String, JsonObject> conversions() {
        Map<String, JsonObject> conversions = new TreeMap<>();
        for (WebhookSpec hook : hooks) {
            if (hook.role() == WebhookSpec.Role.CONVERT) {
                JsonObject conversion = Trees.of("strategy", "Webhook");
                Trees.ensure(conversion, "webhook").add("conversionReviewVersions", Trees.strings(List.of("v1")));
                Trees.ensure(conversion, "webhook").add("clientConfig", clientConfig(hook));
                conversions.put(hook.resource(), conversion);
            }
        }
        return conversions;
    }

    private JsonObject webhook(WebhookSpec hook) {
        KindId kind = hook.kind();
        List<String> operations = new ArrayList<>(List.of("CREATE"));
        // Hardly anything in a Pod may change, so a default that came later would make every update fail.
        if (hook.role() != WebhookSpec.Role.DEFAULT || !kind.is("", "Pod")) {
            operations.add("UPDATE");
        }
        if (hook.guardsDeletion()) {
            operations.add("DELETE");
        }
        JsonObject rule = new JsonObject();
        rule.add("apiGroups", Trees.strings(List.of(kind.group())));
        // Reckon converts by itself, or the server would call the operator before it sees that only finalizers change.
        rule.add(
                "apiVersions",
                Trees.strings(List.of(conversions().containsKey(hook.resource()) ? "*" : kind.version())));
        rule.add("resources", Trees.strings(List.of(KindId.info(hook.subject()).plural())));
        rule.add("operations", Trees.strings(operations));
        JsonObject webhook =
                Trees.of("name", hook.name() + ".reckon.dev", "sideEffects", "None", "failurePolicy", "Fail");
        webhook.addProperty("timeoutSeconds", TIMEOUT_SECONDS);
        webhook.add("admissionReviewVersions", Trees.strings(List.of("v1")));
        webhook.add("clientConfig", clientConfig(hook));
        webhook.add("rules", only(rule));
        webhook.add(
                "matchConditions", only(Trees.of("name", "more-than-finalizers", "expression", MORE_THAN_FINALIZERS)));
        if (!hook.labels().isAll()) {
            webhook.add("objectSelector", hook.labels().toJson());
        }
        if (kind.isBuiltIn()) {
            // Or a hook that is down would keep the operator's own Pod from starting.
            webhook.add(
                    "namespaceSelector",
                    LabelSelector.parse("kubernetes.io/metadata.name notin (kube-system," + namespace + ")")
                            .toJson());
        }
        return webhook;
    }

    private JsonObject clientConfig(WebhookSpec hook) {
        return url != null
                ? Trees.of("url", url + hook.path())
                : Trees.holding("service", Trees.of("namespace", namespace, "name", name, "path", hook.path()));
    }

    private static JsonArray only(JsonObject element) {
        JsonArray list = new JsonArray();
        list.add(element);
        return list;
    }
}
