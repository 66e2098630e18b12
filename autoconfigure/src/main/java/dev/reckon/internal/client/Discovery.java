package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks the server how it serves a kind, since a class cannot know its plural or whether it has a status subresource.
 */
public final class Discovery {
    private final ApiTransport transport;
    private final Map<KindId, Resource> known = new ConcurrentHashMap<>();
    private final Map<KindId, KindId.KindInfo> declared = new ConcurrentHashMap<>();

    public Discovery(ApiTransport transport) {
        this.transport = transport;
    }

    /** Notes what a class says of its kind. */
    public void declare(KindId.KindInfo info) {
        declared.putIfAbsent(info.id(), info);
    }

    /** Returns whether a kind is known to have a status subresource, without asking. */
    public boolean hasStatus(KindId kind) {
        Resource resource = known.get(kind);
        return resource != null && resource.hasStatus();
    }

    public boolean isNamespaced(KindId kind) {
        return info(kind).namespaced();
    }

    /** Returns the kind's resource name without asking, so a guess until the kind has been found. */
    public String name(KindId kind) {
        Resource resource = known.get(kind);
        return resource == null ? info(kind).resource() : resource.fullName();
    }

    /** Returns how a kind is served, and throws {@link ApiFailure} if it is not. */
    public Resource resource(KindId kind) {
        Resource resource = known.get(kind);
        return resource != null ? resource : refresh(kind);
    }

    /** Asks again, as a CRD may have been replaced. */
    public Resource refresh(KindId kind) {
        Map<String, JsonObject> served = new HashMap<>();
        try {
            for (JsonElement each : Trees.array(transport.send(Call.discover(kind), Span::tree), "resources")) {
                served.put(Trees.text(each, "name"), Trees.object(each));
            }
        } catch (ApiFailure failure) {
            if (!failure.is(ApiFailure.Meaning.UNSERVED)) {
                throw failure;
            }
        }
        for (Map.Entry<String, JsonObject> each : served.entrySet()) {
            String plural = each.getKey();
            if (!plural.contains("/") && Trees.text(each.getValue(), "kind").equals(kind.name())) {
                boolean namespaced = Trees.text(each.getValue(), "namespaced").equals("true");
                if (namespaced != isNamespaced(kind)) {
                    throw new ApiFailure(
                            404,
                            ApiFailure.Meaning.OTHER,
                            "list " + name(kind),
                            "its class has the wrong scope. Set clusterScoped = " + !namespaced + " in its @Kind.");
                }
                Resource resource = new Resource(
                        kind,
                        plural,
                        namespaced,
                        served.containsKey(plural + "/status"),
                        served.containsKey(plural + "/scale"),
                        !each.getValue().has("verbs")
                                || Trees.array(each.getValue(), "verbs").contains(new JsonPrimitive("watch")));
                known.put(kind, resource);
                return resource;
            }
        }
        known.remove(kind);
        throw new ApiFailure(
                404,
                ApiFailure.Meaning.UNSERVED,
                "list " + name(kind),
                "the API server does not serve " + kind.name() + " in " + kind.apiVersion() + ". "
                        + (kind.isBuiltIn()
                                ? "Use a version that it serves."
                                : "Install its CustomResourceDefinition."));
    }

    private KindId.KindInfo info(KindId kind) {
        return requireNonNull(declared.get(kind), kind.name());
    }
}
