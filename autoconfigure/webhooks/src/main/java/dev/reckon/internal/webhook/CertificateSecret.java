package dev.reckon.internal.webhook;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.CertifiedKey;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Clocks;
import io.kubernetes.client.openapi.models.V1Secret;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The serving certificate in its Secret. Every replica reads it from the API, as a mounted copy lags, and any may move
 * a rotation on, since each step is locked on a version. A rotation trusts both authorities, then switches, then drops
 * the old.
 */
final class CertificateSecret {
    private static final Logger LOG = LoggerFactory.getLogger(CertificateSecret.class);
    private static final String CERTIFICATE = "tls.crt";
    private static final String KEY = "tls.key";
    private static final String AUTHORITY = "ca.crt";
    // The prefix of the same three for the certificate that comes next, and the key of the authority that came before.
    private static final String NEXT = "next-";
    private static final String PREVIOUS = "previous-ca.crt";

    private final WebhookSettings settings;
    // A certificate that has only the first of these is served until a rotation has replaced it.
    private final List<String> hosts;
    private final Clocks clocks;
    private final Feed feed;
    private final ObjectWriter writer;
    private final Ref ref;
    private Map<String, String> last = Map.of();
    // Since when this replica has seen that state with every caBundle in line with it.
    private long spreadingSince;

    CertificateSecret(
            WebhookSettings settings,
            List<String> hosts,
            KubeCluster cluster,
            ObjectWriter writer,
            Feed.Listener listener) {
        this.settings = settings;
        this.hosts = hosts;
        this.clocks = cluster.clocks();
        this.writer = writer;
        this.ref = new Ref(settings.namespace(), settings.name());
        cluster.discovery().declare(KindId.info(V1Secret.class));
        this.feed = cluster.caches().open(KindId.SECRET, ref);
        feed.listen(listener);
    }

    /**
     * Takes the next step that is due, and returns what to serve with.
     *
     * @param trusted whether every caBundle had the authorities of the last call
     */
    Serving refresh(boolean trusted) {
        StoredObject secret = feed.get(ref);
        Map<String, String> stored = new TreeMap<>();
        JsonObject values = secret == null ? new JsonObject() : secret.tree("data");
        values.keySet().forEach(key -> stored.put(key, SecretData.value(values, key)));
        if (!trusted || (secret != null && !stored.equals(last))) {
            spreadingSince = clocks.nanos();
        }
        Map<String, String> wanted =
                settings.certificate() == WebhookSettings.Certificate.GENERATED ? next(stored) : stored;
        if (!wanted.equals(stored)) {
            write(secret, stored, wanted);
            spreadingSince = clocks.nanos();
        }
        CertifiedKey certificate = certificate(wanted, "");
        if (certificate == null) {
            throw new IllegalStateException(
                    "The Secret " + ref
                            + " has no tls.crt and tls.key that can be read. Have them issued, or set reckon.webhooks.certificate=generated.");
        }
        last = wanted;
        return new Serving(
                certificate,
                Stream.of(AUTHORITY, NEXT + AUTHORITY, PREVIOUS)
                        .map(key -> wanted.getOrDefault(key, ""))
                        .collect(Collectors.joining()));
    }

    private Map<String, String> next(Map<String, String> stored) {
        if (!isUsable(stored, "")) {
            // What is served now goes on until the new one is trusted, so a deleted Secret fails no request.
            return isUsable(last, "") ? withNew(last, NEXT) : withNew(Map.of(), "");
        }
        boolean spread = clocks.nanos() - spreadingSince >= settings.overlap().toNanos();
        Map<String, String> next = new TreeMap<>(stored);
        if (stored.containsKey(NEXT + CERTIFICATE) && !isUsable(stored, NEXT)) {
            return withNew(stored, NEXT);
        } else if (stored.containsKey(NEXT + CERTIFICATE) && spread) {
            next.put(PREVIOUS, stored.get(AUTHORITY));
            List.of(CERTIFICATE, KEY, AUTHORITY).forEach(key -> next.put(key, next.remove(NEXT + key)));
        } else if (stored.containsKey(PREVIOUS) && spread) {
            next.remove(PREVIOUS);
        } else if (!stored.containsKey(NEXT + CERTIFICATE)
                && !stored.containsKey(PREVIOUS)
                && isDue(requireNonNull(certificate(stored, "")).chain().get(0))) {
            return withNew(stored, NEXT);
        }
        return next;
    }

    /** In the last third of its own life, so that replicas with other settings agree. */
    private boolean isDue(X509Certificate certificate) {
        Instant end = certificate.getNotAfter().toInstant();
        return !hosts.stream().allMatch(host -> Issued.isFor(certificate, host))
                || clocks.now()
                        .isAfter(end.minus(Duration.between(
                                        certificate.getNotBefore().toInstant().plus(Issued.BACKDATED), end)
                                .dividedBy(3)));
    }

    private boolean isUsable(Map<String, String> data, String prefix) {
        CertifiedKey pair = certificate(data, prefix);
        return pair != null
                && data.containsKey(prefix + AUTHORITY)
                && Issued.isFor(pair.chain().get(0), hosts.get(0))
                && clocks.now().isBefore(pair.chain().get(0).getNotAfter().toInstant());
    }

    private Map<String, String> withNew(Map<String, String> data, String prefix) {
        Issued issued = Issued.forHosts(hosts, clocks.now(), settings.validity());
        Map<String, String> next = new TreeMap<>(data);
        next.putAll(Map.of(
                prefix + CERTIFICATE,
                issued.certificate(),
                prefix + KEY,
                issued.key(),
                prefix + AUTHORITY,
                issued.authority()));
        return next;
    }

    private void write(@Nullable StoredObject secret, Map<String, String> stored, Map<String, String> wanted) {
        JsonObject data = new JsonObject();
        stored.keySet().forEach(key -> data.add(key, JsonNull.INSTANCE));
        wanted.forEach((key, value) -> data.addProperty(key, SecretData.encode(value)));
        if (secret == null) {
            JsonObject object = Trees.of("apiVersion", "v1", "kind", "Secret", "type", "kubernetes.io/tls");
            object.add("metadata", Trees.of("namespace", ref.namespace(), "name", ref.name()));
            object.add("data", data);
            // By an apply, because RBAC can limit only that sort of creation to a name.
            writer.apply(KindId.SECRET, ref, null, object);
        } else {
            writer.patch(secret, Trees.holding("data", data), false);
        }
        LOG.info("The webhooks' Secret {} now holds {}.", ref, wanted.keySet());
    }

    private static @Nullable CertifiedKey certificate(Map<String, String> data, String prefix) {
        try {
            return CertifiedKey.read(data.getOrDefault(prefix + CERTIFICATE, ""), data.getOrDefault(prefix + KEY, ""));
        } catch (IOException unreadable) {
            return null;
        }
    }
}
