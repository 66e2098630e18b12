package dev.reckon.testkit;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The resource from which an exploration starts.
 *
 * @param inputs the objects that it needs, which are created first
 */
record Example(List<Json> inputs, Json resource) {
    static final Set<String> NOT_CONTENT = Set.of("apiVersion", "kind", "metadata", "status");

    /** Takes the last document for the resource. Each run puts them all in a namespace of its own. */
    static Example parse(String yaml) {
        List<Json> documents = Documents.parse(yaml);
        if (documents.isEmpty()
                || documents.stream().anyMatch(each -> each.name().isEmpty() || !each.has("kind"))) {
            throw new IllegalArgumentException(
                    "The example is no resource. Give YAML with a kind and a metadata.name in each document, and the resource last.");
        }
        documents.forEach(each -> each.tree()
                .getAsJsonObject()
                .getAsJsonObject("metadata")
                .keySet()
                .retainAll(Set.of("name", "labels", "annotations")));
        return new Example(documents.subList(0, documents.size() - 1), documents.get(documents.size() - 1));
    }

    /** Returns what an edit can change of an object. */
    static JsonObject contentOf(Json object) {
        JsonObject content = object.tree().getAsJsonObject().deepCopy();
        content.keySet().removeAll(NOT_CONTENT);
        return content;
    }

    String name() {
        return resource.name();
    }

    ResourceType type(Kube kube) {
        return kube.type(resource.text("apiVersion"), resource.text("kind"));
    }

    /** Returns the resource with another content. */
    Json with(JsonObject content) {
        JsonObject object = resource.tree().getAsJsonObject().deepCopy();
        object.keySet().retainAll(Set.of("apiVersion", "kind", "metadata"));
        content.asMap().forEach(object::add);
        return new Json(object);
    }

    /** Returns nothing for a built-in kind. */
    Json schema(Kube kube) {
        String[] api = resource.text("apiVersion").split("/", -1);
        return kube.find("customresourcedefinitions", type(kube).plural() + "." + api[0])
                .orElse(Json.MISSING)
                .at("spec.versions[name=" + api[api.length - 1] + "].schema.openAPIV3Schema");
    }

    String yaml() {
        return Stream.concat(inputs.stream(), Stream.of(resource))
                .map(each -> Documents.yaml(new Json(Redaction.of(each.tree(), false))))
                .collect(Collectors.joining("---\n"));
    }
}
