package dev.reckon.internal.cluster;

import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import org.jspecify.annotations.Nullable;

/** Asks the server what it would make of a write. */
final class DryRuns {
    private DryRuns() {}

    static @Nullable ApiFailure refusalOfNew(KubeCluster cluster, Call create) {
        ApiFailure refusal = send(cluster, create);
        // The server validates before it finds the name taken.
        return refusal == null || refusal.is(ApiFailure.Meaning.CONFLICT) ? null : definite(refusal);
    }

    /** Returns null if the server refuses. */
    static @Nullable StoredObject resultOf(KubeCluster cluster, KindId kind, Call write) {
        try {
            return StoredObject.of(kind, cluster.transport().send(write.param("dryRun", "All")));
        } catch (ApiFailure failure) {
            definite(failure);
            return null;
        }
    }

    static @Nullable ApiFailure refusalOf(KubeCluster cluster, Call patch) {
        ApiFailure refusal = send(cluster, patch);
        return refusal == null ? null : definite(refusal);
    }

    /** Throws a failure that says nothing of the write. */
    private static ApiFailure definite(ApiFailure failure) {
        if (failure.is(ApiFailure.Meaning.INVALID) || failure.code() == 403) {
            return failure;
        }
        throw failure;
    }

    private static @Nullable ApiFailure send(KubeCluster cluster, Call call) {
        try {
            cluster.transport().send(call.param("dryRun", "All"));
            return null;
        } catch (ApiFailure failure) {
            return failure;
        }
    }
}
