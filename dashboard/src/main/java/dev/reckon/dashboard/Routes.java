package dev.reckon.dashboard;

import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.view.LedgerView;
import java.time.Clock;
import org.springframework.web.servlet.function.HandlerFunction;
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

    Routes(LedgerView ledger, ReconcilerRegistry registry, DashboardProperties properties, Clock clock) {
        this.properties = properties;
        this.api = new Api(ledger);
        this.actions = new Actions(ledger, registry, properties.allowActions());
        this.pages = new Pages(ledger, clock);
    }

    RouterFunction<ServerResponse> build() {
        return RouterFunctions.route()
                .GET("/reckon", request -> pages.overview())
                .GET("/reckon/api/overview", request -> api.overview())
                .GET("/reckon/api/resources", api::resources)
                .GET("/reckon/api" + Target.PATTERN, api::resource)
                .POST("/reckon/api" + Actions.PATTERN, actions::perform)
                .filter(this::guard)
                .build();
    }

    private ServerResponse guard(ServerRequest request, HandlerFunction<ServerResponse> handler) throws Exception {
        try {
            if (!properties.allowRemote()) {
                AccessGuard.requireLoopback(request.servletRequest());
            }
            return handler.handle(request);
        } catch (Problem problem) {
            return Replies.problem(problem);
        }
    }
}
