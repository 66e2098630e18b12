package dev.reckon.internal.history;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One resource in full.
 *
 * @param passes newest first; older ones are dropped
 * @param children in the order of their declaration, then those not declared
 * @param totalChildren also counts those that a long list leaves out
 * @param owner null unless it is the child of another resource here
 * @param heldBy the resources that hold it for their clean-ups, as one text for each reconciler
 * @param reads what its last pass read, besides its children
 * @param warnings what the API server said of the latest write to each object
 * @param refusals the writes to it that this replica's webhooks have refused, newest first
 * @param record the credentials, claims, holds and clusters that its record has
 */
public record ResourceDetail(
        ResourceView resource,
        List<PassView> passes,
        List<ChildView> children,
        int totalChildren,
        @Nullable Owner owner,
        List<String> heldBy,
        List<String> reads,
        int totalReads,
        List<ResourceDetail.Call> remembered,
        List<String> warnings,
        List<WebhooksView.Refusal> refusals,
        List<Condition> conditions,
        @Nullable Edit lastEdit,
        List<String> record) {
    /**
     * One condition in its status, whoever has written it.
     *
     * @param trouble whether it reports trouble, as far as its name tells
     */
    public record Condition(
            String type,
            String status,
            String reason,
            String message,
            @Nullable Instant since,
            @Nullable Long observedGeneration,
            boolean trouble) {}

    /** The last write to its spec, by its field manager. */
    public record Edit(String manager, @Nullable Instant at) {}

    /** The resource whose child it is. */
    public record Owner(String reconciler, String kind, String namespace, String name) {}

    /**
     * A call of {@code remember}, for people to look at.
     *
     * @param key the idempotency key
     * @param settled whether its result is stored
     * @param trusted false while the primary reports that its record is in doubt
     */
    public record Call(String name, String key, boolean settled, boolean trusted) {}
}
