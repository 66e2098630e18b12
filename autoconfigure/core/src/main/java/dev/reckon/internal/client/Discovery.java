package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server how it serves a kind, since a class cannot know its plural or whether it has a status subresource.
 */
public final class Discovery {
    private static final Pattern API_VERSION = Pattern.compile("([a-z0-9][a-z0-9.-]*/)?[a-z0-9]+");
    private static final long RECENT = Duration.ofSeconds(1).toNanos();

    /** What the server last said of one API version. Whoever asks meanwhile waits for that answer. */
    private static final class Answer {
        final ReentrantLock lock = new ReentrantLock();
        long askedAt = Long.MIN_VALUE;
        Map<String, JsonObject> served = Map.of();
    }

    private final ApiTransport transport;
    private final Clocks clocks;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final Map<KindId, Resource> known = new ConcurrentHashMap<>();
    private final Map<KindId, KindId.KindInfo> declared = new ConcurrentHashMap<>();

    public Discovery(ApiTransport transport, Clocks clocks) {
        this.clocks = clocks;
        this.transport = transport;
    }

    /** Notes what a class says of its kind. */
    public void declare(KindId.KindInfo info) {
        declared.putIfAbsent(info.id(), info);
    }

    /**
     * Finds out what a class would say of a kind, unless one has. It throws if that takes the server, which does not
     * serve it.
     */
    public void declare(KindId kind) {
        if (!declared.containsKey(kind.whole()) && !kind.equals(lookUp(kind.apiVersion(), kind.name()))) {
            throw unserved(kind, kind.name());
        }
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
        Resource resource = known.get(kind.whole());
        return resource == null ? info(kind).resource() : resource.fullName();
    }

    /** Returns how a kind is served, and throws {@link ApiFailure} if it is not. */
    public Resource resource(KindId kind) {
        if (kind.partial()) {
            return resource(kind.whole()).of(kind);
        }
        Resource resource = known.get(kind);
        return resource != null ? resource : find(kind, served(kind, clocks.nanos(), true));
    }

    /** Returns false only if the server says so. It throws {@link ApiFailure} if the server cannot be asked. */
    public boolean isServed(KindId kind) {
        try {
            resource(kind);
            return true;
        } catch (ApiFailure failure) {
            if (failure.is(ApiFailure.Meaning.UNSERVED)) {
                return false;
            }
            throw failure;
        }
    }

    /** Asks whether the server has a kind in any other version of its group. */
    public boolean isServedInOtherVersions(KindId kind) {
        return versionsOf(kind).stream().anyMatch(other -> !other.equals(kind));
    }

    /** Returns a kind in each version in which it is served. */
    public List<KindId> versionsOf(KindId kind) {
        return Trees.array(transport.send(Call.versionsOf(kind.group()).optional(), Span::tree), "versions")
                .asList()
                .stream()
                .map(version -> new KindId(kind.group(), Trees.text(version, "version"), kind.name()))
                .filter(other -> resourceOf(other).isPresent())
                .toList();
    }

    /** As {@link #refresh}, for informers, of which hundreds may ask about one kind again and again. */
    public Resource refreshUnlessRecent(KindId kind) {
        return find(kind.whole(), served(kind, clocks.nanos() - RECENT, false));
    }

    /** Asks again, as a CRD may have been replaced. */
    public Resource refresh(KindId kind) {
        return find(kind.whole(), served(kind, clocks.nanos(), false));
    }

    /** Asks whether objects of a kind can be created now. */
    public boolean allowsCreation(KindId kind) {
        return served(kind, clocks.nanos(), false).values().stream()
                .anyMatch(
                        each -> isFor(each, kind) && Trees.texts(each, "verbs").contains("create"));
    }

    /**
     * Looks up a kind for which the application has no class, so that its objects can be read.
     *
     * @param apiVersion as someone has written it into an annotation, so it may be anything
     * @return the kind in a version in which it is served, or null if there is none
     */
    public @Nullable KindId lookUp(String apiVersion, String name) {
        if (!API_VERSION.matcher(apiVersion).matches()) {
            return null;
        }
        KindId named = KindId.parse(apiVersion, name);
        List<KindId> versions = new ArrayList<>(List.of(named));
        try {
            if (resourceOf(named).isEmpty() && !named.group().isEmpty()) {
                versions = versionsOf(named);
            }
        } catch (ApiFailure failure) {
            if (failure.code() != 404) {
                throw failure;
            }
        }
        for (KindId kind : versions) {
            Optional<JsonObject> found = resourceOf(kind);
            if (found.isPresent()) {
                declare(new KindId.KindInfo(
                        kind,
                        Trees.text(found.get(), "name"),
                        Trees.text(found.get(), "namespaced").equals("true")));
                return kind;
            }
        }
        return null;
    }

    private Optional<JsonObject> resourceOf(KindId kind) {
        return served(kind, clocks.nanos() - RECENT, true).values().stream()
                .filter(each -> isFor(each, kind))
                .findFirst();
    }

    private static boolean isFor(JsonObject resource, KindId kind) {
        return Trees.text(resource, "kind").equals(kind.name())
                && !Trees.text(resource, "name").contains("/");
    }

    /** Asks, unless someone has since a time, or any answer that has the kind will do. */
    private Map<String, JsonObject> served(KindId kind, long since, boolean anyWithKind) {
        Answer answer = answers.computeIfAbsent(kind.apiVersion(), unused -> new Answer());
        Fence.lock(answer.lock);
        try {
            if (answer.askedAt < since
                    && !(anyWithKind
                            && answer.served.values().stream()
                                    .anyMatch(each -> Trees.text(each, "kind").equals(kind.name())))) {
                long now = clocks.nanos();
                answer.served = ask(kind);
                answer.askedAt = now;
            }
            return answer.served;
        } finally {
            answer.lock.unlock();
        }
    }

    private Map<String, JsonObject> ask(KindId kind) {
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
        return served;
    }

    private Resource find(KindId kind, Map<String, JsonObject> served) {
        for (Map.Entry<String, JsonObject> each : served.entrySet()) {
            String plural = each.getKey();
            if (isFor(each.getValue(), kind)) {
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
        throw unserved(kind, name(kind));
    }

    private static ApiFailure unserved(KindId kind, String resource) {
        return new ApiFailure(
                404,
                ApiFailure.Meaning.UNSERVED,
                "list " + resource,
                "the API server does not serve " + kind.name() + " in " + kind.apiVersion() + ". "
                        + (kind.isBuiltIn()
                                ? "Use a version that it serves."
                                : "Install its CustomResourceDefinition."));
    }

    private KindId.KindInfo info(KindId kind) {
        return requireNonNull(declared.get(kind.whole()), kind.name());
    }
}
