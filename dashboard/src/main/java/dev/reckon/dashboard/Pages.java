package dev.reckon.dashboard;

import dev.reckon.internal.view.LedgerView;
import dev.reckon.internal.view.Overview;
import dev.reckon.internal.view.ResourceDetail;
import dev.reckon.internal.view.State;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Gathers what each page shows. A live update asks for the same page again, so there are no partial views. */
final class Pages {
    private static final ResourceQuery FIRST_ROWS = ResourceQuery.parse(Map.of("size", List.of("12")));

    private final LedgerView ledger;
    private final boolean allowActions;
    private final Clock clock;
    private final Templates templates = new Templates();

    Pages(LedgerView ledger, boolean allowActions, Clock clock) {
        this.ledger = ledger;
        this.allowActions = allowActions;
        this.clock = clock;
    }

    ServerResponse overview(ServerRequest request) {
        Listing listing =
                new Listing(ResourceQuery.parse(Map.of()), FIRST_ROWS.run(ledger.resources()), links(request));
        return render(request, 200, "overview", Map.of("listing", listing, "charts", new Charts()));
    }

    ServerResponse resources(ServerRequest request) {
        ResourceQuery query = ResourceQuery.parse(request.params());
        Listing listing = new Listing(query, query.run(ledger.resources()), links(request));
        return render(request, 200, "resources", Map.of("listing", listing, "states", List.of(State.values())));
    }

    ServerResponse resource(ServerRequest request) {
        ResourceDetail detail = Target.of(request).findIn(ledger);
        Map<String, Object> model = Map.of(
                "r",
                detail.resource(),
                "passes",
                detail.passes(),
                "graph",
                new ChildGraph(detail.children()),
                "actions",
                allowActions && detail.resource().state() != State.DELETED,
                "formFields",
                allowActions ? csrfField(request) : Map.of());
        return render(request, 200, "resource", model);
    }

    ServerResponse problem(ServerRequest request, Problem problem) {
        return render(request, problem.body().status(), "problem", Map.of("problem", problem.body()));
    }

    private ServerResponse render(ServerRequest request, int status, String page, Map<String, Object> own) {
        Overview overview = ledger.overview();
        Map<String, Object> model = new HashMap<>(own);
        model.putAll(Map.of(
                "page", page, "overview", overview, "links", links(request), "say", new Wording(clock.instant())));
        return Replies.html(status, templates.render(page, model));
    }

    private static Links links(ServerRequest request) {
        String home = ServletUriComponentsBuilder.fromServletMapping(request.servletRequest())
                .path("/reckon")
                .build()
                .getPath();
        return new Links(Objects.requireNonNull(home));
    }

    // The attribute is named in text, so that its class is loaded only where Spring Security has set it.
    private static Map<String, String> csrfField(ServerRequest request) {
        Object attribute = request.servletRequest().getAttribute("org.springframework.security.web.csrf.CsrfToken");
        if (attribute == null) {
            return Map.of();
        }
        CsrfToken token = (CsrfToken) attribute;
        return Map.of(token.getParameterName(), token.getToken());
    }
}
