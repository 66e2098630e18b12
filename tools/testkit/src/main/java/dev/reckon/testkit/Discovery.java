package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Finds where the API server serves a resource. A miss asks again, as a CRD may have been installed since. */
final class Discovery {
    private final Function<String, Optional<Json>> get;
    private final Map<String, List<ResourceType>> byVersion = new ConcurrentHashMap<>();
    private final Map<String, ResourceType> byName = new ConcurrentHashMap<>();

    Discovery(Function<String, Optional<Json>> get) {
        this.get = get;
    }

    ResourceType ofKind(String apiVersion, String kind) {
        return served(apiVersion, kind)
                .orElseThrow(() -> new IllegalArgumentException("The API server serves no kind \"" + kind + "\" in \""
                        + apiVersion + "\". Check apiVersion and kind, or install its CRD with installCrds."));
    }

    Optional<ResourceType> served(String apiVersion, String kind) {
        return apiVersion.isEmpty()
                ? Optional.empty()
                : find(apiVersion, type -> type.kind().equals(kind));
    }

    ResourceType named(String name) {
        ResourceType known = byName.get(name);
        if (known != null) {
            return known;
        }
        ResourceType found = find("v1", type -> type.isCalled(name))
                .or(() -> inGroups(name))
                .orElseThrow(() -> new IllegalArgumentException("The API server serves no resource \"" + name
                        + "\". Use its plural, such as configmaps, or install its CRD with installCrds."));
        byName.put(name, found);
        return found;
    }

    void forget() {
        byVersion.clear();
        byName.clear();
    }

    private Optional<ResourceType> inGroups(String name) {
        List<ResourceType> found = new ArrayList<>();
        for (Json group : get.apply("/apis").orElse(Json.MISSING).list("groups")) {
            if (!name.contains(".") || name.endsWith("." + group.text("name"))) {
                List<Json> versions = new ArrayList<>(group.list("versions"));
                versions.add(0, group.at("preferredVersion"));
                versions.stream()
                        .map(version -> version.text("groupVersion"))
                        .distinct()
                        .flatMap(version -> find(version, type -> type.isCalled(name)).stream())
                        .findFirst()
                        .ifPresent(found::add);
            }
        }
        if (found.size() > 1) {
            throw new IllegalArgumentException("Several groups serve \"" + name + "\". Use one of "
                    + found.stream()
                            .map(type -> type.plural() + "." + type.apiVersion().replaceAll("/.*", ""))
                            .toList());
        }
        return found.stream().findFirst();
    }

    private Optional<ResourceType> find(String apiVersion, Predicate<ResourceType> wanted) {
        return byVersion.getOrDefault(apiVersion, List.of()).stream()
                .filter(wanted)
                .findFirst()
                .or(() -> load(apiVersion).stream().filter(wanted).findFirst());
    }

    private List<ResourceType> load(String apiVersion) {
        List<ResourceType> types =
                get.apply(ResourceType.root(apiVersion)).orElse(Json.MISSING).list("resources").stream()
                        .filter(resource -> !resource.text("name").contains("/"))
                        .map(resource -> new ResourceType(
                                apiVersion,
                                resource.text("kind"),
                                resource.text("name"),
                                resource.text("namespaced").equals("true")))
                        .toList();
        byVersion.put(apiVersion, types);
        return types;
    }
}
