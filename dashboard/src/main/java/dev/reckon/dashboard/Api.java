package dev.reckon.dashboard;

import dev.reckon.internal.history.LedgerView;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** The reading half of the JSON API. */
final class Api {
    private final LedgerView ledger;

    Api(LedgerView ledger) {
        this.ledger = ledger;
    }

    ServerResponse overview() {
        return Replies.json(ledger.overview());
    }

    ServerResponse resources(ServerRequest request) {
        return Replies.json(ResourceQuery.parse(request.params()).run(ledger.resources()));
    }

    ServerResponse resource(ServerRequest request) {
        return Replies.json(Target.of(request).findIn(ledger));
    }
}
