package dev.reckon.internal.cluster;

import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.cache.WatchListener;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.HttpTransport;
import dev.reckon.internal.client.Permissions;
import dev.reckon.internal.client.RequestListener;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Names;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One cluster: how it is reached, what it serves, what is cached of it, and how well it answers. */
public record KubeCluster(
        ApiTransport transport,
        ApiHealth health,
        Discovery discovery,
        Caches caches,
        Clocks clocks,
        ObjectWriter.Factory writers,
        SharedRefusals refusals,
        Permissions permissions) {
    /** Sends nothing until the caches are started. */
    public static KubeCluster connect(
            ApiClient client,
            Settings settings,
            Clocks clocks,
            Threads threads,
            RequestListener requests,
            WatchListener watches) {
        ApiHealth health = new ApiHealth(clocks, client.getBasePath());
        return over(
                new HttpTransport(client, settings, clocks, threads, health, requests),
                health,
                settings,
                clocks,
                threads,
                watches,
                ObjectWriter.Factory.SENDING);
    }

    /** As {@link #connect}, with any transport and writer. */
    public static KubeCluster over(
            ApiTransport transport,
            ApiHealth health,
            Settings settings,
            Clocks clocks,
            Threads threads,
            WatchListener watches,
            ObjectWriter.Factory writers) {
        Discovery discovery = new Discovery(transport, clocks);
        settings.reconcilers()
                .keySet()
                .forEach(spec -> spec.classes().forEach(type -> discovery.declare(KindId.info(type))));
        settings.alsoRead().forEach(type -> discovery.declare(KindId.info(type)));
        return new KubeCluster(
                transport,
                health,
                discovery,
                new Caches(transport, discovery, settings, clocks, threads, health, watches),
                clocks,
                writers,
                new SharedRefusals(clocks),
                new Permissions(transport, clocks));
    }

    /** Returns another cluster, whose writes are as real as this one's. */
    public KubeCluster another(
            String name, ApiTransport other, ApiHealth itsHealth, Settings settings, Threads threads) {
        return over(
                transport.likewise(name, other),
                itsHealth,
                settings.ofAnotherCluster(),
                clocks,
                threads,
                WatchListener.NONE,
                writers);
    }

    /**
     * Returns a writer for one author.
     *
     * @param manager the field manager
     * @param unconfirmed what an earlier writer of the same author left open
     */
    public ObjectWriter writer(
            String manager, Fence fence, Consumer<WriteResult> listener, List<UnconfirmedWrite> unconfirmed) {
        return writers.create(this, manager, fence, listener, unconfirmed);
    }

    /**
     * Asks whether a namespace is being deleted, by a dry run of an Event. Reading the namespace would take a
     * permission that operators do not have.
     */
    public boolean isTerminating(String namespace) {
        try {
            transport.send(Call.create(
                            Resource.EVENTS,
                            new Ref(namespace, ""),
                            Trees.holding("metadata", Trees.of("name", "reckon-probe")))
                    .param("dryRun", "All")
                    .optional());
            return false;
        } catch (ApiFailure failure) {
            if (failure.isNamespaceTerminating() || failure.is(ApiFailure.Meaning.INVALID)) {
                return failure.isNamespaceTerminating();
            }
            throw failure;
        }
    }

    /**
     * Returns whether the CRD of a kind is being deleted. An operator that may not read the CRD goes by discovery,
     * which drops the verb {@code create} a moment later.
     *
     * @param momentHasPassed whether a deletion that began with the CRD's would show there by now
     * @return nothing if it is too early to tell
     */
    public Optional<Boolean> isBeingDeleted(KindId kind, boolean momentHasPassed) {
        Ref crd = new Ref("", discovery.name(kind));
        if (kind.isBuiltIn()) {
            return Optional.of(false);
        } else if (!permissions.allow("get", Resource.CRDS, crd)) {
            return momentHasPassed ? Optional.of(!discovery.allowsCreation(kind)) : Optional.empty();
        }
        StoredObject definition =
                transport.get(Resource.CRDS.of(Resource.CRDS.kind().metadataOnly()), crd);
        return Optional.of(definition != null && definition.isDeleting());
    }

    /** Returns whether a patch of the status came to nothing because its CRD now has the subresource. */
    public boolean hasGainedStatus(StoredObject before, StoredObject after) {
        return before.statusDigest() == after.statusDigest()
                && discovery.refresh(before.kind()).hasStatus();
    }

    /** Drops the namespace of a cluster-scoped kind, and insists on one for any other. */
    public Ref locate(KindId kind, Ref ref, String defaultNamespace) {
        discovery.declare(kind);
        if (!discovery.isNamespaced(kind)) {
            return ref.namespace().isEmpty() ? ref : new Ref("", ref.name());
        } else if (!ref.namespace().isEmpty()) {
            String flaw = ref.namespace().equals(defaultNamespace) ? null : Names.flawOfNamespace(ref.namespace());
            if (flaw != null) {
                throw new TerminalException(flaw + ".");
            }
            return ref;
        } else if (defaultNamespace.isEmpty()) {
            throw new TerminalException(
                    kind.describe(ref)
                            + " has no namespace. Give it one: in its metadata, or where a name is asked for, with a Ref in its place.");
        }
        return new Ref(defaultNamespace, ref.name());
    }
}
