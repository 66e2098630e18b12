package dev.reckon.internal.reconcile.outside;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

/** Decides what a credential needs next, from its Secret and from what is known to be installed. */
public final class CredentialRules {
    public static final String PASSWORD = "password";

    /** What is to be done. */
    public enum Step {
        NOTHING,
        /** The Secret's password is to be installed again, since the outside may have another. */
        REINSTALL,
        RENEW
    }

    private final JsonObject data;
    private final String uid;
    private final String mark;

    /** @param secret null if there is none yet */
    public CredentialRules(@Nullable StoredObject secret) {
        this.data = secret == null ? new JsonObject() : secret.tree("data");
        this.uid = secret == null ? "" : secret.uid();
        this.mark = secret == null ? "" : secret.annotations().getOrDefault(Marks.CREDENTIAL, "");
    }

    /** Returns the mark of a Secret whose password has been installed at some time. */
    public static String mark(String version, Instant installed) {
        return digest(version) + " " + installed.truncatedTo(ChronoUnit.MILLIS);
    }

    public String mark() {
        return mark;
    }

    /** Returns the value under a key, or an empty text. */
    public String value(String key) {
        return SecretData.value(data, key);
    }

    /**
     * Returns what stands for the password in the primary's record. A password that people can edit is signed with the
     * Secret's UID, so no guess at it can be checked, and a restore has it installed again. An issued one can only be
     * replaced, so it outlasts a restore.
     */
    public String stamp(boolean issued) {
        return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, issued ? mark + " issued" : uid + " installed")
                .hmacHex(value(PASSWORD))
                .substring(0, 16);
    }

    /** Returns when the password gets too old. */
    public Instant expiry(Duration maxAge) {
        try {
            return Instant.parse(mark.substring(mark.indexOf(' ') + 1)).plus(maxAge);
        } catch (DateTimeParseException edited) {
            return Instant.MIN;
        }
    }

    /** Decides, given the stamp that the record has for this Secret, which is empty if it has none. */
    public Step next(String version, @Nullable Duration maxAge, String installed, boolean issued, Instant now) {
        // A password that was being installed may be the true one by now, whatever has been undone since.
        if (value(PASSWORD).isEmpty()
                || data.has(Marks.NEXT_PASSWORD)
                || !mark.startsWith(digest(version) + " ")
                || (maxAge != null && !expiry(maxAge).isAfter(now))) {
            return Step.RENEW;
        }
        return installed.equals(stamp(issued)) ? Step.NOTHING : issued ? Step.RENEW : Step.REINSTALL;
    }

    private static String digest(String version) {
        return Long.toHexString(Digest.of(version));
    }
}
