package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.testing.Plan;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** A plan says "no changes" only if a real run would make none. */
class PlanAllClearIT extends OnACluster {
    @Operator(
            name = "script",
            owns = {V1ConfigMap.class, V1Pod.class},
            plannable = true)
    static class Next extends Scripted<Widget> {}

    @Operator(
            name = "follower",
            owns = V1ConfigMap.class,
            condition = "Followed",
            wakeOnStatus = true,
            plannable = true)
    static class Follower implements Reconciler<Widget> {
        @Override
        public void reconcile(Widget widget, Pass pass) {
            if (widget.status() != null && "moved".equals(widget.status().echo())) {
                pass.apply("follows", data("x"));
            }
        }
    }

    private void lastVersion(Reconciler<Widget> logic, String... names) {
        try (App app = run(logic)) {
            for (String name : names) {
                widget(name, "{text: x}");
                app.entry(name);
            }
            settle();
        }
    }

    private Plan plan(Reconciler<Widget> logic) {
        Next next = new Next();
        next.logic = logic;
        next.prunes = false;
        return Plan.of(proxy.kubeconfig(), namespace, next);
    }

    @Test
    void outsideChangeCountsAndSilenceAfterAskingIsUnknown() {
        lastVersion(OnACluster::page, "a");

        Plan stated = plan((widget, pass) -> {
            page(widget, pass);
            pass.outsideChange("The quota goes from 100 to 1.");
        });
        assertThat(stated.toString())
                .contains("It has 1 change outside the cluster", "~ outside: The quota goes from 100 to 1.");
        assertThatThrownBy(stated::assertNoChanges).isInstanceOf(AssertionError.class);
        stated.assertNoDeletions();

        assertThat(plan((widget, pass) -> {
                            page(widget, pass);
                            pass.isPlan();
                        })
                        .toString())
                .startsWith("Could not tell")
                .contains("outsideChange or noOutsideChange");
        plan((widget, pass) -> {
                    page(widget, pass);
                    pass.isPlan();
                    pass.noOutsideChange();
                })
                .assertNoChanges();
    }

    @Test
    void earlyReturnHidesNoRestart() {
        lastVersion((widget, pass) -> pass.apply("app", pod(null)), "a");

        Plan plan = plan((widget, pass) -> {
            if (pass.apply("migration", pod(null)).isReady()) {
                pass.apply("app", pod(null));
            }
        });

        assertThatThrownBy(plan::assertNoRestarts).hasMessageContaining("after its wait is not known");
    }

    @Test
    void goesOnUntilNothingChangesOrSaysThatItCouldNotTell() {
        lastVersion((widget, pass) -> pass.apply(widget.name(), data("x")), "a", "b");
        IntFunction<Reconciler<Widget>> inSteps = steps -> (widget, pass) -> {
            int done = widget.status() == null ? 0 : widget.status().count();
            widget.status(new Widget.Status(null, Math.min(steps, done + 1)));
            pass.apply(widget.name(), data(done < steps ? "x" : "stepped"));
            pass.requeueAfter(Duration.ofSeconds(10));
        };

        assertThat(plan(inSteps.apply(3)).toString()).contains("2 to update", "stepped");
        assertThat(plan(inSteps.apply(100)).toString()).startsWith("Could not tell");
        plan((widget, pass) -> {
                    pass.apply(widget.name(), data("x"));
                    widget.status(new Widget.Status(Instant.now().toString(), 0));
                    pass.pollEvery(Duration.ofMinutes(1));
                })
                .assertNoChanges();
    }

    @Test
    void writeGivesItsReadersAnotherPass() {
        lastVersion((widget, pass) -> pass.apply(widget.name(), data("x")), "a", "b");
        // Whichever goes first copies the other's old value.
        Plan plan = plan((widget, pass) -> {
            V1ConfigMap other = pass.require(V1ConfigMap.class, widget.name().equals("a") ? "b" : "a");
            pass.apply("copy-" + widget.name(), data(other.getData().get("key")));
            pass.apply(widget.name(), data("new"));
        });

        assertThat(plan.toString()).contains("2 to create, 2 to update").doesNotContain("data.key: \"x\"\n");
    }

    @Test
    void statusGivesAReconcilerThatWakesOnItAnotherPass() {
        lastVersion((widget, pass) -> {}, "a");
        Next next = new Next();
        next.logic = (widget, pass) -> widget.status(new Widget.Status("moved", 0));

        assertThat(Plan.of(proxy.kubeconfig(), namespace, new Follower(), next).toString())
                .contains("1 to create");
    }
}
