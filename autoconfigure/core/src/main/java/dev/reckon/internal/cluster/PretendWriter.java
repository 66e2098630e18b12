package dev.reckon.internal.cluster;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.MemoryCluster;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Clocks;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends nothing, and stores each write in memory with the fields that it was given. There are no defaults and no
 * refusals.
 */
public final class PretendWriter implements ObjectWriter {
    private static final int MOST_UNREAD = 10_000;

    private final Consumer<WriteResult> listener;
    private final MemoryCluster objects;

    public PretendWriter(MemoryCluster objects, Consumer<WriteResult> listener) {
        this.objects = objects;
        this.listener = listener;
    }

    /** Returns one whose writes nobody reads. It ends a loop that waits to read them. */
    public static PretendWriter toNowhere(Clocks clocks) {
        AtomicInteger creations = new AtomicInteger();
        return new PretendWriter(MemoryCluster.of(clocks, List.of()), write -> {
            if (write.verb() == Verb.CREATE && creations.incrementAndGet() > MOST_UNREAD) {
                throw new TerminalException("It keeps creating objects, which no read shows during a deletion.");
            }
        });
    }

    @Override
    public StoredObject create(KindId kind, Ref ref, JsonObject object) {
        String name = ref.name().isEmpty()
                ? Trees.text(object, "metadata", "generateName") + (Long.parseLong(objects.version()) + 1)
                : ref.name();
        return created(Verb.CREATE, kind, new Ref(ref.namespace(), name), object);
    }

    @Override
    public StoredObject patch(StoredObject base, JsonObject patch, boolean toStatus) {
        return merged(toStatus ? Verb.STATUS : Verb.PATCH, base, patch);
    }

    @Override
    public StoredObject apply(KindId kind, Ref ref, @Nullable StoredObject base, JsonObject fields) {
        return base == null ? created(Verb.APPLY, kind, ref, fields) : merged(Verb.APPLY, base, fields);
    }

    @Override
    public @Nullable ApiFailure tryPatch(StoredObject base, JsonObject patch) {
        return null;
    }

    @Override
    public StoredObject tryApply(StoredObject base, JsonObject fields) {
        return base;
    }

    @Override
    public @Nullable ApiFailure tryCreate(KindId kind, Ref ref, JsonObject object) {
        return null;
    }

    @Override
    public @Nullable StoredObject delete(Gate.Permit permit, boolean locked) {
        StoredObject base = permit.object();
        objects.delete(base.kind(), base.ref());
        listener.accept(new WriteResult(
                Verb.DELETE, base.kind(), base.ref(), WriteResult.Outcome.CHANGED, base, null, List::of));
        return null;
    }

    @Override
    public void skip(Verb verb, StoredObject state) {
        listener.accept(
                new WriteResult(verb, state.kind(), state.ref(), WriteResult.Outcome.SKIPPED, state, state, List::of));
    }

    @Override
    public List<UnconfirmedWrite> unconfirmed() {
        return List.of();
    }

    @Override
    public void confirmWrites(boolean stillWanted) {}

    private StoredObject created(Verb verb, KindId kind, Ref ref, JsonObject object) {
        JsonObject tree = objects.asCreated(object.deepCopy());
        JsonObject metadata = Trees.ensure(tree, "metadata");
        metadata.addProperty("name", ref.name());
        Trees.object(metadata, "annotations")
                .asMap()
                .computeIfPresent(Marks.SELF, (key, incomplete) -> new JsonPrimitive(Marks.name(ref)));
        return stored(verb, kind, ref, null, tree);
    }

    private StoredObject merged(Verb verb, StoredObject base, JsonObject patch) {
        JsonObject tree = base.tree();
        MergePatch.apply(tree, patch.deepCopy());
        tree.keySet().removeAll(Set.of("apiVersion", "kind"));
        if (Trees.same(tree, base.tree())) {
            skip(verb, base);
            return base;
        }
        return stored(verb, base.kind(), base.ref(), base, tree);
    }

    private StoredObject stored(Verb verb, KindId kind, Ref ref, @Nullable StoredObject before, JsonObject tree) {
        StoredObject after = StoredObject.of(kind, objects.put(kind, ref, tree, false));
        listener.accept(new WriteResult(
                verb,
                kind,
                after.ref(),
                WriteResult.Outcome.CHANGED,
                before,
                after,
                () -> before == null ? List.of() : FieldPaths.between(before, after)));
        return after;
    }
}
