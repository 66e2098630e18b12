package dev.reckon.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.Ref;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.ReconcilerView;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.ResourceView;
import java.util.List;
import java.util.stream.Collectors;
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
        return ledger.resource(reconciler, ref).orElseThrow(() -> unknownIn(ledger));
    }

    private Problem unknownIn(LedgerView ledger) {
        List<ReconcilerView> reconcilers = ledger.overview().reconcilers();
        ReconcilerView own = reconcilers.stream()
                .filter(each -> each.name().equals(reconciler))
                .findFirst()
                .orElse(null);
        if (own != null && !own.loaded()) {
            return new Problem(
                    HttpStatus.NOT_FOUND,
                    "The resources of \"" + reconciler + "\" are not loaded yet, so it is not known whether there is a "
                            + ref + ".");
        }
        List<String> knowing = reconcilers.stream()
                .map(ReconcilerView::name)
                .filter(name -> ledger.resource(name, ref).isPresent())
                .toList();
        if (own == null && !reconcilers.isEmpty()) {
            return new Problem(
                    HttpStatus.NOT_FOUND,
                    "There is no reconciler \"" + reconciler + "\". "
                            + (knowing.isEmpty()
                                    ? "Use one of "
                                            + reconcilers.stream()
                                                    .map(ReconcilerView::name)
                                                    .collect(Collectors.joining(", "))
                                    : ref + " is known to " + String.join(" and ", knowing))
                            + ".");
        }
        return knowing.isEmpty()
                ? unknown()
                : new Problem(
                        HttpStatus.NOT_FOUND,
                        "The reconciler \"" + reconciler + "\" has no resource " + ref + ". That name is known to "
                                + String.join(" and ", knowing) + ".");
    }

    Problem unknown() {
        return new Problem(
                HttpStatus.NOT_FOUND,
                "No reconciler \"" + reconciler + "\" knows a resource " + ref
                        + ". It may have been deleted; the list of resources shows what is known.");
    }
}
