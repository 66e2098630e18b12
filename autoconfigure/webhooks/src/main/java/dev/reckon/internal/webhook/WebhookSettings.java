package dev.reckon.internal.webhook;

import io.kubernetes.client.common.KubernetesObject;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an application's webhooks are served.
 *
 * @param name of its configurations, its Service and its Secret
 * @param namespace where the operator runs
 * @param url null if the API server comes through the Service
 * @param address null to go by the URL
 * @param overlap how long each step of a rotation is left to spread
 */
public record WebhookSettings(
        List<WebhookSpec> hooks,
        String name,
        String namespace,
        int port,
        @Nullable URI url,
        @Nullable InetAddress address,
        Certificate certificate,
        Duration validity,
        Duration overlap,
        Duration shutdownDelay,
        boolean migrateStorage) {
    /** The file on the class path in which the manifests plugin leaves the name that it used. */
    public static final String NAME_FILE = "META-INF/reckon/webhooks/name.txt";

    public static final int DEFAULT_PORT = 9443;

    /** Where the certificate comes from. */
    public enum Certificate {
        GENERATED,
        SECRET,
        SSL_BUNDLE
    }

    /** Returns the name of an application's objects. */
    public static String objectName(String application) {
        return application + "-webhooks";
    }

    public List<Class<? extends KubernetesObject>> reads() {
        return hooks.stream().flatMap(hook -> hook.reads().stream()).toList();
    }
}
