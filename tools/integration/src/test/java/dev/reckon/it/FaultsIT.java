package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.history.ChildView;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The network and the API server misbehave. */
class FaultsIT extends OnACluster {
    private long podsEverCreated() {
        return requests("create", "pods").stream()
                .filter(request -> request.status() == 201)
                .count();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lost reply", "timeout after the commit", "lost request", "error for long"})
    void createWithNoDefiniteAnswerMakesExactlyOnePod(String fault) {

        App app = run(OnACluster::pool);
        proxy.holdWatches("pods");
        Predicate<Request> create = request -> request.is("create", "pods");
        switch (fault) {
            case "lost reply" -> proxy.once(create).dropReply();
            case "timeout after the commit" -> proxy.once(create).failAfterCommit(504);
            case "lost request" -> proxy.once(create).dropRequest();
            default -> proxy.times(7, create).failAfterCommit(500);
        }
        readyWidget("a", "{count: 3}");
        app.nudge("a");

        assertThat(kube.list("pods")).hasSize(3);
        assertThat(requests("delete", "pods")).isEmpty();
        assertThat(app.count("reckon.writes", "outcome", "unknown")).isPositive();
    }

    @Test
    void createThatCommitsAfterItsTimeLimitMakesNoTwin() {

        properties.put("reckon.request-timeout", "2s");
        run(OnACluster::pool);
        proxy.once(request -> request.is("create", "pods")).before(request -> kube.awaitReady("widgets", "a"));
        readyWidget("a", "{count: 1}");
        proxy.awaitRequest(request -> request.is("create", "pods") && request.status() == 409);

        assertThat(podsEverCreated()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"configmaps", "widgets", "widgets/status"})
    void lostReplyToAnyOtherWriteIsSettledByARead(String resource) {

        App app = run(OnACluster::page);
        proxy.holdWatches("configmaps");
        proxy.once(Request::isWrite).before(request -> proxy.holdWatches("widgets"));
        proxy.once(request -> request.is("patch", resource)).dropReply();
        readyWidget("a", "{text: x}");
        app.awaitEntry("a", view -> view.state() == State.READY);

        assertThat(proxy.writes()).hasSize(3);
    }

    @Test
    void restartMakesNoDuplicateThoughWatchesAreHeld() {
        proxy.holdWatches("pods");
        App first = run(OnACluster::pool);
        readyWidget("a", "{count: 3}");
        first.close();
        start(script).nudge("a");

        assertThat(podsEverCreated()).isEqualTo(3);
    }

    @Test
    void listOlderThanWhatWasReadIsRefused() {
        App app = run(OnACluster::pool);
        String stale = kube.request("GET", "/api/v1/namespaces/" + namespace + "/pods", "")
                .toJson();
        readyWidget("a", "{count: 2}");
        eventually(() -> assertThat(app.entry("a").children()).hasSize(2).noneMatch(ChildView::watchBehind));
        proxy.clearRequests();
        proxy.once(request -> request.is("list", "pods")).answer(200, Map.of(), stale);
        proxy.expireWatches("pods");
        eventually(() -> assertThat(requests("list", "pods")).hasSize(2));
        app.nudge("a");

        assertThat(podsEverCreated()).isZero();
    }

    @Test
    void silentWatchIsNoticedAndCaughtUp() {
        properties.put("reckon.watch-timeout", "2s");
        App app = run(OnACluster::page);
        proxy.awaitWatch("widgets");
        proxy.muteWatches("widgets");
        readyWidget("a", "{text: x}");

        assertThat(app.count("reckon.watch.restarts", "reason", "silent")).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"410 event", "410 status", "cut"})
    void brokenWatchMissesNoChangeAndNoDeletion(String fault) {
        App app = run(OnACluster::page);
        readyWidget("stays", "{text: x}");
        readyWidget("goes", "{text: x}");
        settle();
        proxy.holdWatches("widgets");
        kube.delete("widgets", "goes");
        edit("stays", "{text: z}");
        switch (fault) {
            case "410 event" -> proxy.expireWatches("widgets");
            case "410 status" -> proxy.expireWatchesByStatus("widgets");
            default -> proxy.cutWatches("widgets");
        }
        proxy.releaseWatches("widgets");

        kube.awaitReady("widgets", "stays");
        app.awaitEntry("goes", view -> view.state() == State.DELETED);
        assertThat(requests("list", "widgets")).hasSize(fault.equals("cut") ? 0 : 1);
    }

    @Test
    void expiredPageTokenRestartsTheList() {
        proxy.once(request -> request.is("list", "widgets"))
                .answer(200, Map.of(), "{\"metadata\": {\"continue\": \"old\"}, \"items\": []}");
        proxy.once(request -> request.query().containsKey("continue")).fail(410);
        widget("a", "{text: x}");
        run(OnACluster::page);

        kube.awaitReady("widgets", "a");
        assertThat(requests("list", "widgets")).map(Request::status).containsExactly(200, 410, 200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<html>a captive portal</html>\n", "{\"type\": \"ADDED\", \"obj"})
    void emptyOrGarbledStreamsAreRetriedWithBackoff(String stream) {
        run(OnACluster::page);
        proxy.clearRequests();
        proxy.times(4, request -> request.is("watch", "widgets")).answer(200, Map.of(), stream);
        proxy.cutWatches("widgets");
        readyWidget("a", "{text: x}");

        List<Request> watches = requests("watch", "widgets");
        assertThat(Duration.between(watches.get(0).time(), watches.get(3).time()))
                .isGreaterThan(Duration.ofMillis(500));
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 503})
    void retryAfterIsHonoured(int status) {
        run(OnACluster::page);
        var refusal = proxy.once(Request::isApply).fail(status, Map.of("Retry-After", "2"));
        widget("a", "{text: x}");
        refusal.awaitHit();
        edit("a", "{text: z}");
        kube.await("widgets", "a", widget -> widget.text("status.echo").equals("z"));

        List<Request> applies = requests("patch", "configmaps");
        assertThat(Duration.between(applies.get(0).time(), applies.get(1).time()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void notFoundForTheKindIsNotADeletion() {
        run(OnACluster::page);
        proxy.once(request -> request.is("patch", "widgets")).answer(404, Map.of(), "404 page not found");

        assertThat(readyWidget("a", "{text: x}").text("metadata.labels.length")).isEqualTo("1");
    }

    @Test
    void bodyOnWhichTheServerAlwaysFailsDoesNotOutliveItsSpec() {
        run((widget, pass) -> {
            if (pass.owned(V1Pod.class).isEmpty()) {
                pass.create(pod(widget.spec().text()));
            }
        });
        proxy.always(request -> request.is("create", "pods") && request.name().startsWith("bad"))
                .fail(500);
        widget("a", "{text: bad}");
        awaitNotReady("a", "Cannot create pods");
        edit("a", "{text: good}");
        kube.awaitReady("widgets", "a");

        assertThat(kube.list("pods")).singleElement().matches(pod -> pod.name().startsWith("good"));
    }

    @Test
    void statusThatLandsAfterTheRetryIsCorrected() {
        properties.put("reckon.request-timeout", "2s");
        App app = run(
                (widget, pass) -> widget.status(new Widget.Status(script.passes.get() == 2 ? "stale" : "fresh", 0)));
        readyWidget("a", "{}");
        proxy.once(Request::isWrite).before(request -> app.awaitEntry("a", view -> view.reconciles() == 3));
        app.nudge("a");
        proxy.awaitRequest(request -> request.reply().text("status.echo").equals("stale"));

        kube.await("widgets", "a", widget -> widget.text("status.echo").equals("fresh"));
    }

    @Test
    void watchThatAlwaysEndsInAnErrorIsMadeUpForByLists() {
        run(OnACluster::page);
        proxy.always(request -> request.is("watch", "widgets"))
                .answer(200, Map.of(), "{\"type\": \"ERROR\", \"object\": {\"code\": 500}}\n");
        proxy.cutWatches("widgets");

        assertThat(readyWidget("a", "{text: x}").text("status.echo")).isEqualTo("x");
    }

    @Test
    void replyThatIsNotJsonIsRetriedAndNamed() {
        App app = run(OnACluster::page);
        FaultRule portal = proxy.always(
                        request -> request.isWrite() && request.resource().equals("configmaps"))
                .answer(200, Map.of(), "<html>Sign in</html>");

        widget("a", "{text: x}");

        app.awaitEntry("a", view -> view.message().contains("is not JSON"));
        portal.close();
        kube.awaitReady("widgets", "a");
    }

    @Test
    void discoveryThatIsNotJsonIsNamed() {
        FaultRule portal = proxy.always(request -> request.target().startsWith("/apis/test.reckon.dev/v1")
                        && request.resource().isEmpty())
                .answer(200, Map.of(), "{\"resources\": [}");
        App app = launch(script);

        eventually(() -> assertThat(app.overview().problems())
                .anyMatch(problem -> problem.contains("JSON"))
                .noneMatch(problem -> problem.contains("nested")));
        portal.close();
        readyWidget("a", "{}");
    }
}
