package dev.reckon.dashboard;

import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.ResourceView;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Shares the work of going through all resources among the open pages. With many resources, a survey is kept for less
 * than a second.
 */
final class Surveys {
    private static final long LONGEST = Duration.ofMillis(700).toNanos();
    private static final int WORTH_KEEPING = 1000;

    private record Kept(Survey survey, long until) {}

    private final LedgerView ledger;
    private final Map<Map<String, String>, Kept> byQuery = new HashMap<>();

    Surveys(LedgerView ledger) {
        this.ledger = ledger;
    }

    /** One at a time, so that however many pages are open, they take one core at most. */
    synchronized Survey of(ResourceQuery query) {
        long now = System.nanoTime();
        byQuery.values().removeIf(kept -> now - kept.until() > 0);
        Kept kept = byQuery.get(query.given());
        if (kept != null) {
            return kept.survey();
        }
        List<ResourceView> resources = ledger.resources();
        Survey survey = Survey.of(query, resources);
        if (resources.size() >= WORTH_KEEPING) {
            byQuery.put(query.given(), new Kept(survey, now + LONGEST));
        }
        return survey;
    }
}
