package dev.reckon.internal.plan;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The states that planned writes have produced. Their versions are above any real one, so caches keep showing them. */
final class PlannedObjects {
    private static final String VERSION_PREFIX = "9".repeat(20);
    // The server refuses an object that refers to one of these, if it is missing.
    private static final Set<String> PREREQUISITES =
            Set.of("ServiceAccount", "Role", "ClusterRole", "PriorityClass", "RuntimeClass");

    /**
     * One object.
     *
     * @param json null if it is deleted
     * @param onServer whether the server has this very object, and not only one of its name
     */
    record Planned(KindId kind, @Nullable Span json, boolean onServer) {
        @Nullable
        StoredObject state() {
            return json == null ? null : StoredObject.of(kind, json);
        }
    }

    private final Map<ObjectKey, Planned> objects = new ConcurrentHashMap<>();
    private final AtomicLong versions = new AtomicLong(1_000_000_000);

    static boolean isPlanned(StoredObject object) {
        return object.version().startsWith(VERSION_PREFIX);
    }

    @Nullable
    Planned get(ObjectKey key) {
        return objects.get(key);
    }

    /** Gives the object its version, and returns it as the reply to its write. */
    Span put(KindId kind, Ref ref, JsonObject object, boolean onServer) {
        Trees.ensure(object, "metadata").addProperty("resourceVersion", VERSION_PREFIX + versions.incrementAndGet());
        Span json = Span.of(Trees.bytes(object));
        objects.put(ObjectKey.of(kind, ref), new Planned(kind, json, onServer));
        return json;
    }

    void delete(KindId kind, Ref ref) {
        objects.put(ObjectKey.of(kind, ref), new Planned(kind, null, false));
    }

    boolean createsPrerequisite() {
        return objects.values().stream()
                .anyMatch(each ->
                        !each.onServer() && PREREQUISITES.contains(each.kind().name()));
    }

    /** Returns a list from the server as it would be after the planned writes. */
    List<StoredObject> over(
            List<StoredObject> listed, KindId kind, Scope scope, Function<StoredObject, @Nullable StoredObject> keep) {
        Stream<StoredObject> planned = objects.entrySet().stream()
                .filter(each -> each.getValue().kind().equals(kind.whole())
                        && scope.covers(each.getKey().ref()))
                .map(each -> each.getValue().state())
                .filter(Objects::nonNull)
                .filter(scope::selects)
                .map(object -> keep.apply(object.seenAs(kind)))
                .filter(Objects::nonNull);
        return Stream.concat(listed.stream().filter(object -> !objects.containsKey(object.key())), planned)
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
