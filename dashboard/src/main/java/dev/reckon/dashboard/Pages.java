package dev.reckon.dashboard;

import dev.reckon.internal.history.Inquiry;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.Overview;
import dev.reckon.internal.history.ReconcilerView;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.State;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Gathers what each page shows. A live update asks for the same page again, so there are no partial views. */
final class Pages {
    private static final ResourceQuery FIRST_ROWS = ResourceQuery.parse(Map.of("size", List.of("12")));

    private static final int LONGEST_SEARCH = 200;

    private final LedgerView ledger;
    private final Surveys surveys;
    private final boolean allowActions;
    private final Clock clock;
    // Made at the first page, since most replicas never show one.
    private final Supplier<Templates> templates = SingletonSupplier.of(Templates::new);

    Pages(LedgerView ledger, boolean allowActions, Clock clock) {
        this.ledger = ledger;
        this.surveys = new Surveys(ledger);
        this.allowActions = allowActions;
        this.clock = clock;
    }

    ServerResponse overview(ServerRequest request) {
        Survey survey = surveys.of(FIRST_ROWS);
        return render(
                request,
                200,
                "overview",
                Map.of(
                        "listing",
                        new Listing(ResourceQuery.parse(Map.of()), survey.result(), links(request)),
                        "survey",
                        survey,
                        "charts",
                        new Charts()));
    }

    ServerResponse resources(ServerRequest request) {
        ResourceQuery query = ResourceQuery.parse(request.params());
        requireKnown(query);
        Survey survey = surveys.of(query);
        return render(
                request,
                200,
                "resources",
                Map.of(
                        "listing",
                        new Listing(query, survey.result(), links(request)),
                        "survey",
                        survey,
                        "states",
                        List.of(State.values())));
    }

    ServerResponse resource(ServerRequest request) {
        ResourceDetail detail = Target.of(request).findIn(ledger);
        ResourceView resource = detail.resource();
        Inquiry inquiry =
                ledger.inquire(resource.reconciler(), Target.of(resource).ref());
        Map<String, Object> model = Map.of(
                "r",
                resource,
                "inquiry",
                inquiry,
                "moments",
                Moment.of(detail.passes(), inquiry.events()),
                "detail",
                detail,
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

    /** For a browser that may see nothing of the operator, and so gets no style sheet either. */
    ServerResponse refusal(Problem problem) {
        return Replies.html(
                problem.body().status(), templates.get().render("refusal", Map.of("problem", problem.body())));
    }

    private ServerResponse render(ServerRequest request, int status, String page, Map<String, Object> own) {
        ledger.isBeingWatched();
        Overview overview = ledger.overview();
        Map<String, Object> model = new HashMap<>(own);
        model.putAll(Map.of(
                "page",
                page,
                "overview",
                overview,
                "links",
                links(request),
                "say",
                new Wording(clock.instant()),
                "port",
                request.servletRequest().getLocalPort(),
                "loaded",
                overview.reconcilers().stream().allMatch(ReconcilerView::loaded),
                "watches",
                WatchGroup.of(page.equals("overview") ? overview.informers() : List.of())));
        // Messages are clean already, but some kinds allow any character in a name.
        return Replies.html(status, Texts.printable(templates.get().render(page, model)));
    }

    /** A filter that can match nothing would otherwise read as "all is well". */
    private void requireKnown(ResourceQuery query) {
        Map<String, String> given = query.given();
        if (given.getOrDefault("q", "").length() > LONGEST_SEARCH) {
            throw Problem.badParameter(
                    "q", "is longer than " + LONGEST_SEARCH + " characters. Search for a few words of it");
        }
        if (given.containsKey("reconciler") || given.containsKey("kind")) {
            List<ReconcilerView> reconcilers = ledger.overview().reconcilers();
            query.requireOneOf(
                    "reconciler", reconcilers.stream().map(ReconcilerView::name).toList());
            query.requireOneOf(
                    "kind",
                    reconcilers.stream().map(ReconcilerView::kind).distinct().toList());
        }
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
