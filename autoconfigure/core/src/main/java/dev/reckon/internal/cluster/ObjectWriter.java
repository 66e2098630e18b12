package dev.reckon.internal.cluster;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes single writes for one author, and reports each as a {@link WriteResult}. Once a write returns, the caches show
 * it. A refusal is thrown as an {@link ApiFailure}, conflicts included.
 */
public interface ObjectWriter {
    /** Makes the writers of a cluster. */
    @FunctionalInterface
    interface Factory {
        /** Its writers send through the cluster's transport. */
        Factory SENDING = LiveWriter::new;

        ObjectWriter create(
                KubeCluster cluster,
                String manager,
                Fence fence,
                Consumer<WriteResult> listener,
                List<UnconfirmedWrite> unconfirmed);
    }

    /** Creates an object at most once, also if its name is to be generated. */
    StoredObject create(KindId kind, Ref ref, JsonObject object);

    /** Sends a merge patch, locked on a state. */
    StoredObject patch(StoredObject base, JsonObject patch, boolean toStatus);

    /** Applies fields to a state, or with no state, creates the object and fails if it exists. */
    StoredObject apply(KindId kind, Ref ref, @Nullable StoredObject base, JsonObject fields);

    /** Returns why the server would refuse a patch as invalid, or null if it would take it. */
    @Nullable
    ApiFailure tryPatch(StoredObject base, JsonObject patch);

    /** Returns what an apply would make of a state, or null if the server would refuse it. */
    @Nullable
    StoredObject tryApply(StoredObject base, JsonObject fields);

    /** Returns why the server would refuse an object as a new one were its name free, or null if it would take it. */
    @Nullable
    ApiFailure tryCreate(KindId kind, Ref ref, JsonObject object);

    /**
     * Deletes an object, and never a later one of its name.
     *
     * @param locked whether to fail with a conflict if it has changed
     * @return its state while it terminates, or null if it is gone
     */
    @Nullable
    StoredObject delete(Gate.Permit permit, boolean locked);

    /** Reports a write that was not needed. */
    void skip(Verb verb, StoredObject state);

    /** Returns the writes that got no definite answer. */
    List<UnconfirmedWrite> unconfirmed();

    /**
     * Finds out what became of those writes, and throws if it cannot.
     *
     * @param stillWanted whether to finish creations that did not happen
     */
    void confirmWrites(boolean stillWanted);
}
