package dev.reckon.dashboard;

import dev.reckon.internal.view.LedgerView;
import java.time.Clock;
import java.util.Map;
import org.springframework.web.servlet.function.ServerResponse;

/** Renders the pages. */
final class Pages {
    private final LedgerView ledger;
    private final Clock clock;
    private final Templates templates = new Templates();

    Pages(LedgerView ledger, Clock clock) {
        this.ledger = ledger;
        this.clock = clock;
    }

    ServerResponse overview() {
        Map<String, Object> model =
                Map.of("rows", ResourceQuery.parse(Map.of()).run(ledger.resources()), "now", clock.instant());
        return Replies.html(200, templates.render("overview", model));
    }
}
