package dev.reckon.manifests;

import dev.reckon.internal.codec.Documents;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Helm chart. Its templates are the same for every operator. All that comes from the classes is in plain files
 * which they read, so that no description or rule is ever taken for a template.
 */
record Chart(Declarations found, Installation installation, Rbac rbac, Workload workload, boolean migration) {
    // The templates put the release's own names in the place of these.
    private static final Account PLACEHOLDER = new Account("reckon-chart-name", "reckon-chart-namespace");
    private static final List<String> WATCHED = List.of("reckon-chart-watched");
    private static final List<String> TEMPLATES = List.of(
            "_helpers.tpl",
            "NOTES.txt",
            "crds.yaml",
            "deployment.yaml",
            "monitoring.yaml",
            "rbac.yaml",
            "webhooks.yaml");
    private static final Pattern VERSION = Pattern.compile("v?(\\d{1,9})(?:\\.(\\d{1,9}))?(?:\\.(\\d{1,9}))?(.*)");

    /** Returns the files by their paths in the chart. */
    Map<String, String> files() {
        Map<String, String> files = new TreeMap<>();
        TEMPLATES.forEach(name -> files.put("templates/" + name, Workload.resource("chart/templates/" + name)));
        files.put(
                "Chart.yaml",
                Trees.yaml(List.of(Trees.object()
                        .put("apiVersion", "v2")
                        .put("name", workload.account().name())
                        .put("description", "The operator " + workload.account().name() + ", which installs its CRDs.")
                        .put("type", "application")
                        .put("version", semantic(workload.version()))
                        .put("appVersion", workload.tag()))));
        files.put(
                "values.yaml",
                Workload.resource("chart/values.yaml")
                        .replace(
                                "$RESOURCES",
                                workload.podTemplate()
                                        .at("/spec/containers/0/resources")
                                        .toString())
                        .replace("$REPOSITORY", Workload.quoted(workload.repository())));
        ObjectNode schema = (ObjectNode) Trees.JSON.readTree(
                Documents.parse(Workload.resource("chart/values-schema.yaml")).toString());
        files.put("values.schema.json", json(schema.without("definitions")));
        files.put("files/pod.yaml", Trees.yaml(List.of((ObjectNode) workload.podTemplate())));
        files.put("files/rules.yaml", json(rbac.byScope(PLACEHOLDER.name())));
        files.put("files/alerts.yaml", Workload.resource("alerts.yaml"));
        ObjectNode crds =
                Trees.object().put("converts", installation.converts()).set("rules", installation.rules(PLACEHOLDER));
        installation.crds().forEach(crds.putArray("names")::add);
        files.put("files/crd-rules.yaml", json(crds));
        if (!found.hooks().isEmpty()) {
            files.put("files/webhooks.yaml", webhooks(List.of()));
            files.put("files/webhooks-namespaced.yaml", webhooks(WATCHED));
        }
        return files;
    }

    /** Returns a Maven version in the form that Helm demands. */
    static String semantic(String version) {
        Matcher parts = VERSION.matcher(version);
        String rest = (parts.matches() ? parts.group(4) : version)
                .replaceAll("[^A-Za-z0-9]+", "-")
                .replaceAll("^-|-$", "");
        return IntStream.rangeClosed(1, 3)
                        .mapToObj(i -> parts.matches() && parts.group(i) != null
                                ? String.valueOf(Integer.parseInt(parts.group(i)))
                                : "0")
                        .collect(Collectors.joining("."))
                + (rest.isEmpty() ? "" : "-" + rest.replaceFirst("^0+(?=\\d+$)", ""));
    }

    private String webhooks(List<String> namespaces) {
        ObjectNode list = Trees.object();
        list.putArray("items").addAll(new WebhookFiles(found, PLACEHOLDER, namespaces).documents(migration));
        return json(list);
    }

    // JSON quotes every text, so a name such as 1 or "no" stays one when it replaces a placeholder.
    private static String json(JsonNode node) {
        return node.toPrettyString().replace("\r", "") + "\n";
    }
}
