package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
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
    private final List<String> watched;

    /**
     * @param url null if the server comes through the {@linkplain #services Services}
     * @param watched the only namespaces whose objects reach the hooks; empty for all
     */
    public WebhookManifests(
            List<WebhookSpec> hooks, String name, String namespace, @Nullable String url, List<String> watched) {
        this.watched = watched;
        this.hooks = hooks;
        this.name = name;
        this.namespace = namespace;
        this.url = url;
    }

    /**
     * Returns the names of the Services, each with whether it leads to Pods that are not ready. Conversion needs that,
     * because readiness needs the first list, which may need a conversion. Admission must not have it, or Pods that are
     * starting or crashing would fail users' writes.
     */
    public static Map<String, Boolean> services(List<WebhookSpec> hooks, String name) {
        Map<String, Boolean> services = new TreeMap<>();
        hooks.forEach(hook -> services.put(serviceOf(hook, hooks, name), hook.role() == WebhookSpec.Role.CONVERT));
        return services;
    }

    /** Returns the mutating and the validating configuration, as far as there are such hooks. */
    public List<JsonObject> configurations() {
        List<JsonObject> configurations = new ArrayList<>();
        for (WebhookSpec.Role role : List.of(WebhookSpec.Role.DEFAULT, WebhookSpec.Role.VALIDATE)) {
            JsonArray webhooks = new JsonArray();
            hooks.stream()
                    .filter(hook -> hook.role() == role)
                    .sorted(Comparator.comparing(WebhookSpec::name))
                    .forEach(hook -> webhooks(hook).forEach(webhooks::add));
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

    private List<JsonObject> webhooks(WebhookSpec hook) {
        KindId kind = hook.kind();
        String plural = KindId.info(hook.subject()).plural();
        List<String> resources = new ArrayList<>(List.of(plural));
        if (hook.role() == WebhookSpec.Role.VALIDATE && kind.is("", "Pod")) {
            resources.addAll(List.of("pods/ephemeralcontainers", "pods/resize"));
        }
        String subresource = hook.guardedSubresource();
        if (!subresource.isEmpty() && hook.labels().isAll()) {
            resources.add(plural + "/" + subresource);
        } else if (!subresource.isEmpty()) {
            // A Scale or an Eviction has no labels, so all of them come here. Those of others must pass while we are
            // down.
            JsonObject unselected = webhook(hook, List.of(plural + "/" + subresource));
            unselected.remove("objectSelector");
            unselected.addProperty("name", subresource + "." + Trees.text(unselected, "name"));
            unselected.addProperty("failurePolicy", "Ignore");
            return List.of(webhook(hook, resources), unselected);
        }
        return List.of(webhook(hook, resources));
    }

    private JsonObject webhook(WebhookSpec hook, List<String> resources) {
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
        rule.add("resources", Trees.strings(resources));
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
        List<String> selectors = new ArrayList<>();
        if (kind.isBuiltIn()) {
            // Or a hook that is down would keep the operator's own Pod from starting.
            selectors.add("kubernetes.io/metadata.name notin (kube-system," + namespace + ")");
        }
        if (!watched.isEmpty() && KindId.info(hook.subject()).namespaced()) {
            selectors.add("kubernetes.io/metadata.name in (" + String.join(",", watched) + ")");
        }
        if (!selectors.isEmpty()) {
            webhook.add(
                    "namespaceSelector",
                    LabelSelector.parse(String.join(",", selectors)).toJson());
        }
        return webhook;
    }

    private JsonObject clientConfig(WebhookSpec hook) {
        return url != null
                ? Trees.of("url", url + hook.path())
                : Trees.holding(
                        "service",
                        Trees.of("namespace", namespace, "name", serviceOf(hook, hooks, name), "path", hook.path()));
    }

    private static String serviceOf(WebhookSpec hook, List<WebhookSpec> all, String name) {
        return hook.role() != WebhookSpec.Role.CONVERT
                        && all.stream().anyMatch(each -> each.role() == WebhookSpec.Role.CONVERT)
                ? name.replaceFirst("(-webhooks)?$", "-admit")
                : name;
    }

    private static JsonArray only(JsonObject element) {
        JsonArray list = new JsonArray();
        list.add(element);
        return list;
    }
}
