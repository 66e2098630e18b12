package dev.reckon.internal.cluster;

import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import org.jspecify.annotations.Nullable;

/** Asks the server what it would make of a write. */
final class DryRuns {
    private DryRuns() {}

    static boolean couldCreate(KubeCluster cluster, Call create) {
        ApiFailure refusal = send(cluster, create);
        // The server validates before it finds the name taken.
        if (refusal == null || refusal.is(ApiFailure.Meaning.CONFLICT)) {
            return true;
        } else if (refusal.is(ApiFailure.Meaning.INVALID) || refusal.code() == 403) {
            return false;
        }
        throw refusal;
    }

    static @Nullable ApiFailure refusalOf(KubeCluster cluster, Call patch) {
        ApiFailure refusal = send(cluster, patch);
        if (refusal == null || refusal.is(ApiFailure.Meaning.INVALID) || refusal.code() == 403) {
            return refusal;
        }
        throw refusal;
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
