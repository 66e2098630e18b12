package dev.reckon.internal.reconcile.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import java.security.MessageDigest;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

/** The key that signs records. It is not a Java record, whose {@code toString} would print the secret. */
public final class RecordKey {
    private final String secret;
    private final String id;
    private final String createdAt;
    private final @Nullable String version;

    /**
     * @param createdAt as Kubernetes writes a time
     * @param version that of its Secret; null for a key from the configuration, which counts as made at the start
     */
    public RecordKey(String secret, String createdAt, @Nullable String version) {
        this.secret = secret;
        this.id = sign("id").substring(0, 8);
        this.createdAt = createdAt;
        this.version = version;
    }

    /** Tells this key from others, and gives nothing of it away. */
    String id() {
        return id;
    }

    /** Returns whether it was read from this state of its Secret. */
    public boolean isFrom(StoredObject secret) {
        return secret.version().equals(version);
    }

    String sign(String text) {
        return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret).hmacHex(text).substring(0, 32);
    }

    boolean hasSigned(String signed, String mac) {
        return MessageDigest.isEqual(sign(signed).getBytes(UTF_8), mac.getBytes(UTF_8));
    }

    /** Returns whether a primary was there before this key. */
    boolean isYoungerThan(StoredObject primary) {
        int order = primary.metadataText("creationTimestamp").compareTo(createdAt);
        if (version == null) {
            return order <= 0;
        }
        // Times have whole seconds. Within one, the versions tell, since both objects are in one etcd.
        return order < 0 || (order == 0 && Versions.isNewer(version, primary.version()));
    }
}
