package dev.reckon.internal.client;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.support.Clocks;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Objects that exist only in memory: those that a plan, a pass with no server or a clean-up's replay has written. */
public final class MemoryCluster {
    // Above any real version, so that the caches of a plan keep showing what it has written.
    private static final BigInteger ABOVE_ANY_REAL = BigInteger.TEN.pow(30);

    /**
     * One object.
     *
     * @param json null if it is deleted
     * @param onServer whether a server has this very object, and not only one of its name
     */
    public record Entry(KindId kind, @Nullable Span json, boolean onServer) {
        public @Nullable StoredObject state() {
            return json == null ? null : StoredObject.of(kind, json);
        }
    }

    private final Map<ObjectKey, Entry> objects = Collections.synchronizedMap(new LinkedHashMap<>());
    private final AtomicLong writes = new AtomicLong();
    private final BigInteger firstVersion;
    private final Clocks clocks;

    private MemoryCluster(Clocks clocks, BigInteger firstVersion) {
        this.clocks = clocks;
        this.firstVersion = firstVersion;
    }

    /** Returns one whose objects are laid over those of a server. */
    public static MemoryCluster overAServer(Clocks clocks) {
        return new MemoryCluster(clocks, ABOVE_ANY_REAL);
    }

    /** Returns one with these objects and no others. They get the versions from 1 on. */
    public static MemoryCluster of(Clocks clocks, List<StoredObject> objects) {
        MemoryCluster memory = new MemoryCluster(clocks, BigInteger.ZERO);
        objects.forEach(object -> memory.put(object.kind(), object.ref(), object.tree(), false));
        return memory;
    }

    /** Returns whether a state was written to one that is laid over a server. */
    public static boolean wrote(StoredObject object) {
        return Versions.isNumeric(object.version()) && Versions.isNewer(object.version(), ABOVE_ANY_REAL.toString());
    }

    public @Nullable Entry get(ObjectKey key) {
        return objects.get(key);
    }

    public List<Entry> entries() {
        return List.copyOf(objects.values());
    }

    /** Returns the version of the last write. */
    public String version() {
        return firstVersion.add(BigInteger.valueOf(writes.get())).toString();
    }

    /** Gives an object what a server gives each new one, and returns it. */
    public JsonObject asCreated(JsonObject object) {
        JsonObject metadata = Trees.ensure(object, "metadata");
        metadata.addProperty("uid", UUID.randomUUID().toString());
        metadata.addProperty("generation", 1);
        metadata.addProperty("creationTimestamp", clocks.timestamp());
        return object;
    }

    /** Gives the object its version, and returns it as the reply to its write. */
    public Span put(KindId kind, Ref ref, JsonObject object, boolean onServer) {
        Trees.ensure(object, "metadata")
                .addProperty(
                        "resourceVersion",
                        firstVersion
                                .add(BigInteger.valueOf(writes.incrementAndGet()))
                                .toString());
        Span json = Span.of(Trees.bytes(object));
        objects.put(ObjectKey.of(kind, ref), new Entry(kind, json, onServer));
        return json;
    }

    public void delete(KindId kind, Ref ref) {
        objects.put(ObjectKey.of(kind, ref), new Entry(kind, null, false));
    }

    /** Returns a list from a server as it would be after the writes to this. */
    public List<StoredObject> over(
            List<StoredObject> listed, KindId kind, Scope scope, Function<StoredObject, @Nullable StoredObject> keep) {
        Stream<StoredObject> own = entries().stream()
                .filter(entry -> entry.kind().equals(kind.whole()))
                .map(Entry::state)
                .filter(object -> object != null && scope.covers(object.ref()) && scope.selects(object))
                .map(object -> keep.apply(object.seenAs(kind)))
                .filter(Objects::nonNull);
        return Stream.concat(listed.stream().filter(object -> !objects.containsKey(object.key())), own)
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
