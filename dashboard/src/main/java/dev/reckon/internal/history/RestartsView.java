package dev.reckon.internal.history;

import dev.reckon.Ref;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.reconcile.restarts.RestartStage;
import dev.reckon.internal.support.Texts;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * The staged restarts.
 *
 * @param limit 0 if restarts are not staged
 * @param restarting the resources that hold a place, the oldest first
 * @param queue the first of those that wait for one
 * @param done how many need no restart, or have had it; 0 unless a restart is under way or due
 */
public record RestartsView(int limit, List<Place> restarting, int queued, List<Place> queue, int done) {
    private static final int MOST_LISTED = 100;

    /**
     * A resource whose Pods are being restarted, or wait for that.
     *
     * @param message why it is not ready; may be empty
     */
    public record Place(String reconciler, String namespace, String name, Instant since, String message) {}

    static RestartsView of(RestartPlaces places) {
        List<Place> restarting = list(places, RestartStage.RESTARTING, Integer.MAX_VALUE);
        int queued = places.count(RestartStage.QUEUED);
        int done = restarting.isEmpty() && queued == 0
                ? 0
                : places.count(RestartStage.NONE) + places.count(RestartStage.EDITED);
        return new RestartsView(
                places.limit(), restarting, queued, list(places, RestartStage.QUEUED, MOST_LISTED), done);
    }

    private static List<Place> list(RestartPlaces places, RestartStage stage, int most) {
        return places.in(stage, most)
                .map(RestartsView::of)
                .sorted(Comparator.comparing(Place::since))
                .limit(most)
                .toList();
    }

    private static Place of(RestartPlaces.Entry entry) {
        Ref ref = entry.primary().ref();
        String message =
                Conditions.text(entry.primary().tree("status"), entry.spec().condition(), "message");
        return new Place(entry.spec().name(), ref.namespace(), ref.name(), entry.since(), Texts.shorten(message));
    }
}
