package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Names;
import io.kubernetes.client.openapi.models.CoreV1Event;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import io.kubernetes.client.openapi.models.V1Lease;
import io.kubernetes.client.openapi.models.V1Secret;
import java.net.URLEncoder;

/** A kind as the server serves it. */
public record Resource(
        KindId kind, String plural, boolean namespaced, boolean hasStatus, boolean scales, boolean watchable) {
    public static final Resource EVENTS = builtIn(CoreV1Event.class);
    public static final Resource SECRETS = builtIn(V1Secret.class);
    public static final Resource LEASES = builtIn(V1Lease.class);
    public static final Resource CRDS = builtIn(V1CustomResourceDefinition.class);

    /** Returns the resource of an official model without discovery, and so with no subresources. */
    public static Resource builtIn(Class<?> model) {
        KindId.KindInfo info = KindId.info(model);
        return new Resource(info.id(), info.plural(), info.namespaced(), false, false, true);
    }

    /** The name that RBAC and kubectl use, such as {@code pages.samples.reckon.dev}. */
    public String fullName() {
        return kind.group().isEmpty() ? plural : plural + "." + kind.group();
    }

    /** Returns the same resource, to be read as another form of its kind. */
    public Resource of(KindId form) {
        return new Resource(form, plural, namespaced, hasStatus, scales, watchable);
    }

    public static String root(KindId kind) {
        return (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion();
    }

    String path(Ref ref) {
        String collection = root(kind) + (ref.namespace().isEmpty() ? "" : "/namespaces/" + segment(ref.namespace()))
                + "/" + plural;
        return ref.name().isEmpty() ? collection : collection + "/" + segment(ref.name());
    }

    private static String segment(String name) {
        String flaw = Names.flawOf(name);
        if (flaw != null) {
            throw new TerminalException(flaw + ".");
        }
        return escaped(name);
    }

    /** Returns a text as it stands in a URL. */
    static String escaped(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
