package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Names;
import java.net.URLEncoder;

/** A kind as the server serves it. */
public record Resource(
        KindId kind, String plural, boolean namespaced, boolean hasStatus, boolean scales, boolean watchable) {
    public static final Resource EVENTS =
            new Resource(new KindId("", "v1", "Event"), "events", true, false, false, true);

    public static final Resource SECRETS = new Resource(KindId.SECRET, "secrets", true, false, false, true);
    public static final Resource CRDS = new Resource(
            new KindId("apiextensions.k8s.io", "v1", "CustomResourceDefinition"),
            "customresourcedefinitions",
            false,
            true,
            false,
            true);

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
