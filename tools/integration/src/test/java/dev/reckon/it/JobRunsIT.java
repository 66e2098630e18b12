package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Resources;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1Job;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A Job that is to run once does so, whenever the operator dies and whatever happens to its primary. */
class JobRunsIT extends OnACluster {
    @BeforeEach
    void script() {
        script.logic = (widget, pass) -> pass.runOnce(
                "once", () -> Resources.fromJson(Resources.toJson(Manifests.job("once", "app")), V1Job.class));
    }

    private static boolean createsTheJob(Request request) {
        return request.resource().equals("jobs") && request.isApply();
    }

    /** Cuts the operator off at the creation of the Job, as if it were killed there. */
    private void dieAtTheCreation(boolean landed) {
        App first = start(script);
        FaultRule creation = proxy.always(JobRunsIT::createsTheJob);
        proxy.always(request -> creation.hits() > 0 && !createsTheJob(request) && !request.isWatch())
                .dropRequest();
        if (landed) {
            creation.dropReply();
        } else {
            creation.dropRequest();
        }
        widget("a", "{}");
        creation.awaitHit();
        if (landed) {
            kube.await("jobs", "once");
        }
        first.close();
        proxy.clearFaults();
    }

    @Test
    void jobThatRanAndWentBeforeItsCreationWasNotedWaitsForAPerson() {
        dieAtTheCreation(true);
        new WorkloadSimulator(kube).makeReady("jobs", "once");
        kube.delete("jobs", "once");

        start(script);

        awaitNotReady("a", "outcome is unknown. To run it again, remove the annotation script.job.reckon.dev/once");
        assertThat(names("jobs")).isEmpty();
        annotate("a", "script.job.reckon.dev/once", "null");
        kube.await("jobs", "once");
    }

    @Test
    void jobThatTheServerShowsWasNeverCreatedRuns() {
        dieAtTheCreation(false);
        assertThat(kube.get("widgets", "a").map("metadata.annotations")).containsKey("script.job.reckon.dev/once");

        start(script);

        assertThat(kube.await("jobs", "once").has("metadata.ownerReferences")).isTrue();
    }

    @Test
    void refusedJobLeavesNoIntentBehindAndItsRetriesDoNotWriteThePrimary() {
        FaultRule quota = proxy.always(request ->
                        request.resource().equals("jobs") && !request.method().equals("GET"))
                .fail(403);
        App first = start(script);
        widget("a", "{}");
        awaitNotReady("a", "refuses");
        proxy.clearRequests();
        first.nudge("a");
        assertThat(requests("patch", "widgets")).isEmpty();
        assertThat(kube.get("widgets", "a").has("metadata.annotations")).isFalse();
        first.close();
        quota.close();

        start(script);

        kube.await("jobs", "once");
    }

    @Test
    void endOfAnEarlierRunIsNotTakenForThatOfOneWhoseCreationWasLost() {
        run((widget, pass) -> {
            V1Job job = Resources.fromJson(
                    Resources.toJson(Manifests.job("expiring", widget.spec().text())), V1Job.class);
            job.getSpec().setTtlSecondsAfterFinished(0);
            pass.apply(job);
        });
        widget("a", "{text: one}");
        kube.await("jobs", "expiring");
        new WorkloadSimulator(kube).makeReady("jobs", "expiring");
        kube.awaitReady("widgets", "a");
        kube.delete("jobs", "expiring");
        settle();
        proxy.once(JobRunsIT::createsTheJob).fail(500);

        edit("a", "{text: two}");

        assertThat(kube.await("jobs", "expiring").text("spec.template.spec.containers[0].image"))
                .isEqualTo("two");
    }

    @Test
    void replaceAfterTheJobHasExpiredDoesNotRunItAgain() {
        App first = start(script);
        widget("a", "{}");
        kube.await("jobs", "once");
        new WorkloadSimulator(kube).makeReady("jobs", "once");
        kube.awaitReady("widgets", "a");
        first.close();
        kube.delete("jobs", "once");

        kube.patch("widgets", "a", "{metadata: {annotations: null}, spec: {count: 1}}");
        start(script);

        assertThat(kube.awaitReady("widgets", "a").map("metadata.annotations"))
                .containsKey("script.job.reckon.dev/once");
        assertThat(names("jobs")).isEmpty();
    }
}
