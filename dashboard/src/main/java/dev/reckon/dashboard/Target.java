package dev.reckon.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.Ref;
import dev.reckon.internal.view.LedgerView;
import dev.reckon.internal.view.ResourceDetail;
import dev.reckon.internal.view.ResourceView;
import org.springframework.http.HttpStatus;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.util.UriUtils;

/** One reconciler's resource, as a URL's path names it. */
record Target(String reconciler, Ref ref) {
    static final String PATTERN = "/resources/{reconciler}/{namespace}/{name}";

    // No namespace can have this name.
    private static final String CLUSTER_SCOPE = "-";

    static Target of(ServerRequest request) {
        String namespace = request.pathVariable("namespace");
        return new Target(
                request.pathVariable("reconciler"),
                new Ref(namespace.equals(CLUSTER_SCOPE) ? "" : namespace, request.pathVariable("name")));
    }

    static Target of(ResourceView resource) {
        return new Target(resource.reconciler(), new Ref(resource.namespace(), resource.name()));
    }

    String path() {
        String namespace = ref.namespace().isEmpty() ? CLUSTER_SCOPE : ref.namespace();
        return "/resources/" + UriUtils.encode(reconciler, UTF_8) + "/" + UriUtils.encode(namespace, UTF_8) + "/"
                + UriUtils.encode(ref.name(), UTF_8);
    }

    ResourceDetail findIn(LedgerView ledger) {
        return ledger.resource(reconciler, ref).orElseThrow(this::unknown);
    }

    Problem unknown() {
        return new Problem(
                HttpStatus.NOT_FOUND,
                "No reconciler \"" + reconciler + "\" knows a resource " + ref
                        + ". It may have been deleted; the list of resources shows what is known.");
    }
}
