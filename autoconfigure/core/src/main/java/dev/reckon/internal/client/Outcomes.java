package dev.reckon.internal.client;

import java.util.function.BooleanSupplier;

/**
 * Tells the metrics and the health what has come of each request.
 *
 * @param serverIsReady asks the server, which tells an outage from the failure of one aggregated API
 */
record Outcomes(RequestListener listener, ApiHealth health, BooleanSupplier serverIsReady) {
    void succeeded(Call call, int code) {
        listener.request(call.verb, code);
        health.answered();
        if (health.hasProblems()) {
            health.clear(call.permission());
        }
    }

    void failed(Call call, ApiFailure failure) {
        failure.cameFrom(health);
        listener.request(call.verb, failure.code());
        if (call.optional) {
            return;
        } else if (failure.code() == 0
                || ((failure.code() == 502 || failure.code() == 503)
                        && !(call.mayBeAggregated() && serverIsReady.getAsBoolean()))) {
            health.unanswered(failure);
            return;
        }
        health.answered();
        // An informer reports its own lists and watches.
        boolean own = call.verb.equals("list") || call.verb.equals("watch") || call.resource == null;
        boolean dispensable =
                call.resource != null && call.deadline == null && health.canDoWithout(call.resource.kind());
        if (!own && !dispensable && (failure.is(ApiFailure.Meaning.DENIED) || failure.code() == 401)) {
            // Without the Lease nothing runs anywhere.
            health.report(
                    call.permission(),
                    failure.getMessage(),
                    call.deadline == null && failure.code() == 403 ? call.ref.namespace() : "");
        }
    }
}
