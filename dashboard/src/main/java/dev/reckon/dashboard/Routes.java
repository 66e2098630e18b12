package dev.reckon.dashboard;

import static org.springframework.web.servlet.function.RequestPredicates.methods;
import static org.springframework.web.servlet.function.RequestPredicates.path;

import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.history.LedgerView;
import java.time.Clock;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RequestPredicate;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** Every URL of the dashboard. The guard wraps the handlers, not a path, so no spelling of a URL gets around it. */
final class Routes {
    private final DashboardProperties properties;
    private final Api api;
    private final Actions actions;
    private final Pages pages;
    private final Assets assets = new Assets();

    Routes(LedgerView ledger, ReconcilerRegistry registry, DashboardProperties properties, Clock clock) {
        this.properties = properties;
        this.api = new Api(ledger);
        this.actions = new Actions(ledger, registry, properties.allowActions());
        this.pages = new Pages(ledger, properties.allowActions(), clock);
    }

    RouterFunction<ServerResponse> build() {
        return RouterFunctions.route()
                .route(read("/reckon").or(read("/reckon/")), page(pages::overview))
                .route(read("/reckon/resources"), page(pages::resources))
                .route(read("/reckon" + Target.PATTERN), page(pages::resource))
                .route(read("/reckon/assets/{name}"), assets::serve)
                .route(read("/reckon/api/overview"), request -> api.overview())
                .route(read("/reckon/api/resources"), api::resources)
                .route(read("/reckon/api" + Target.PATTERN), api::resource)
                .POST("/reckon/api" + Actions.PATTERN, actions::perform)
                .route(path("/reckon/api" + Actions.PATTERN), request -> Replies.allowOnly("POST"))
                .route(read("/reckon/api/**"), Routes::unknown)
                .route(read("/reckon/**"), page(Routes::unknown))
                .route(path("/reckon/**"), request -> Replies.allowOnly("GET, HEAD"))
                .filter(this::guard)
                .build();
    }

    private static RequestPredicate read(String pattern) {
        return methods(HttpMethod.GET, HttpMethod.HEAD).and(path(pattern));
    }

    private static ServerResponse unknown(ServerRequest request) {
        throw new Problem(
                HttpStatus.NOT_FOUND,
                "Nothing has this address. Start at /reckon, /reckon/api/overview or /reckon/api/resources.");
    }

    private HandlerFunction<ServerResponse> page(HandlerFunction<ServerResponse> handler) {
        return request -> {
            try {
                return handler.handle(request);
            } catch (Problem problem) {
                return pages.problem(request, problem);
            }
        };
    }

    private ServerResponse guard(ServerRequest request, HandlerFunction<ServerResponse> handler) throws Exception {
        try {
            if (!properties.allowRemote()) {
                AccessGuard.requireLoopback(request.servletRequest());
            }
            return handler.handle(request);
        } catch (Problem problem) {
            boolean browser =
                    String.valueOf(request.headers().firstHeader("Accept")).contains("text/html")
                            && !request.path().contains("/reckon/api/");
            return browser ? pages.refusal(problem) : Replies.problem(problem);
        }
    }
}
