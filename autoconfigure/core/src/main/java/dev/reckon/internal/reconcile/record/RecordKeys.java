package dev.reckon.internal.reconcile.record;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.spec.Settings;
import io.kubernetes.client.openapi.models.V1Secret;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Provides the key that signs records. It makes no request until some primary has a note to sign, and follows the
 * Secret from then on.
 */
public final class RecordKeys {

    private static final String FIELD = "key";

    private final KubeCluster cluster;
    private final Settings.@Nullable Records settings;
    private final boolean seals;
    private final String startedAt;

    private volatile @Nullable RecordKey key;

    public RecordKeys(KubeCluster cluster, Settings settings) {
        this(cluster, settings, settings.records() != null);
    }

    /** Returns keys that check signatures, and with which neither a key nor a signature is made. */
    public static RecordKeys forReading(KubeCluster cluster, Settings settings) {
        return new RecordKeys(cluster, settings, false);
    }

    private RecordKeys(KubeCluster cluster, Settings settings, boolean seals) {
        this.seals = seals;
        this.cluster = cluster;
        this.settings = settings.records();
        cluster.discovery().declare(KindId.info(V1Secret.class));
        this.startedAt = cluster.clocks().timestamp();
        if (this.settings != null && !this.settings.key().isEmpty()) {
            key = new RecordKey(this.settings.key(), startedAt, null);
        }
    }

    /** Returns whether signatures and copies are written. */
    boolean seals() {
        return seals;
    }

    /** Returns whether a primary's notes count with no signature. */
    boolean trustsAll(StoredObject primary, boolean firstPass) {
        return settings == null
                || (firstPass
                        && (settings.trusted().contains(primary.uid())
                                || (settings.trusted().contains("all")
                                        && primary.metadataText("creationTimestamp")
                                                        .compareTo(startedAt)
                                                < 0)));
    }

    /**
     * Returns the key, or null if there is none. It throws if the key cannot be read.
     *
     * @param reads through which a change of the Secret causes another pass, which signs the record anew
     * @param anew whether to read the Secret whatever its watch shows
     */
    @Nullable
    RecordKey find(TrackedReads reads, boolean anew) {
        if (settings != null && settings.key().isEmpty()) {
            if (anew || key == null) {
                load(Call.get(Resource.SECRETS, ref()));
            }
            RecordKey known = key;
            // Watched only once it exists, or its creation would give the pass that made it another.
            if (known != null
                    && seals
                    && Stream.of("list", "watch")
                            .allMatch(verb -> cluster.permissions().allow(verb, Resource.SECRETS, ref()))) {
                StoredObject secret = reads.byName(KindId.SECRET, ref());
                if (secret == null || !known.isFrom(secret)) {
                    load(Call.get(Resource.SECRETS, ref()));
                }
            }
        }
        return key;
    }

    /** As {@link #find}, but it makes the Secret if there is none. */
    @Nullable
    RecordKey obtain(TrackedReads reads, boolean anew, Fence fence) {
        if (find(reads, anew) == null && seals()) {
            byte[] random = new byte[32];
            new SecureRandom().nextBytes(random);
            JsonObject secret = Trees.of("apiVersion", "v1", "kind", "Secret");
            // By an apply, because RBAC can limit only that sort of creation to a name. No object has version 1.
            secret.add(
                    "metadata", Trees.of("namespace", ref().namespace(), "name", ref().name(), "resourceVersion", "1"));
            secret.add("data", Trees.of(FIELD, SecretData.encode(HexFormat.of().formatHex(random))));
            load(Call.apply(Resource.SECRETS, ref(), secret)
                    .param("fieldManager", Marks.MANAGER)
                    .behind(fence));
            // If another pass or replica was first, its key counts.
            return find(reads, false);
        }
        return key;
    }

    /** Says how an administrator lets the doubtful notes of a primary count. */
    String cure(StoredObject primary) {
        return "restore "
                + (settings == null || !settings.key().isEmpty() ? "the reckon.record-key" : "the Secret " + ref())
                + " that signed it, or check it and start the operator once with reckon.trusted-records="
                + primary.uid();
    }

    /** One at a time, so that a slow reply cannot bring back a key that has gone since. */
    private synchronized void load(Call call) {

        try {
            StoredObject secret =
                    cluster.transport().send(call.optional(), reply -> StoredObject.of(KindId.SECRET, reply));
            String text = SecretData.value(secret.tree("data"), FIELD).strip();
            if (text.length() < Settings.Records.SHORTEST_KEY) {
                key = null;
                throw new IllegalStateException(
                        "The Secret " + ref() + " has no \"" + FIELD + "\" of at least " + Settings.Records.SHORTEST_KEY
                                + " characters. Restore it, or delete it to have a new one made.");
            }
            key = new RecordKey(text, secret.metadataText("creationTimestamp"), secret.version());

        } catch (ApiFailure failure) {
            key = failure.code() == 404 ? null : key;
            if (failure.isRace()) {
                return;
            } else if (failure.code() != 403 && failure.code() != 404) {
                throw failure;
            } else if (key == null) {
                throw new ClusterException(
                        failure.code(),
                        "The resource waits for the key that signs its record. " + failure.getMessage()
                                + " Apply the generated RBAC, or set reckon.record-key.");
            }
        }
    }

    private Ref ref() {
        return new Ref(requireNonNull(settings).namespace(), Marks.RECORD_KEY);
    }
}
