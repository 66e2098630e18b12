package dev.reckon.testing;

import static java.util.Objects.requireNonNull;

import dev.reckon.Reconciler;
import dev.reckon.internal.client.Locator;
import dev.reckon.internal.plan.Concern;
import dev.reckon.internal.plan.PlanEngine;
import dev.reckon.internal.plan.PlanReport;
import dev.reckon.internal.plan.PlanRequest;
import dev.reckon.internal.remote.RemoteClusters;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Texts;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/**
 * What reconcilers would change in a real cluster, for a test to assert on. Nothing is written. Each assertion also
 * fails if the plan cannot tell, and its message is the plan.
 *
 * <pre>{@code
 * Plan.of(plane.kubeconfig(), kube.namespace(), new DatabaseOperator()).assertNoRestarts().assertNoDeletions();
 * }</pre>
 */
public final class Plan {
    private final PlanReport report;

    private Plan(PlanReport report) {
        this.report = report;
    }

    /**
     * Plans the resources of reconcilers that are {@linkplain dev.reckon.Operator#plannable plannable}.
     *
     * @param namespace that of the resources; empty for all
     */
    public static Plan of(Path kubeconfig, String namespace, Reconciler<?>... reconcilers) {
        Map<OperatorSpec, Reconciler<?>> instances = new LinkedHashMap<>();
        Stream.of(reconcilers).forEach(each -> instances.put(OperatorSpec.of(ClassUtils.getUserClass(each)), each));
        PlanEngine engine = new PlanEngine(
                Locator.ofThisMachine(kubeconfig.toString(), "").client(),
                Settings.ofTest(instances.keySet(), List.of()),
                Clocks.system(),
                Thread::new);
        return new Plan(engine.plan(
                spec -> requireNonNull(instances.get(spec)),
                List.of(RemoteClusters.of(engine.engine())),
                new PlanRequest("", namespace, "", List.of(), namespace),
                progress -> {}));
    }

    /** Fails if anything but the status of the resources would change. */
    public Plan assertNoChanges() {
        return assertNo(Concern.CHANGES);
    }

    /** Fails if an object would be deleted or recreated. */
    public Plan assertNoDeletions() {
        return assertNo(Concern.DELETIONS);
    }

    /** Fails if the Pods of a workload would restart. */
    public Plan assertNoRestarts() {
        return assertNo(Concern.RESTARTS);
    }

    /** Returns it as {@code reckon.plan.output} writes it. */
    public String toJson() {
        return report.write(PlanReport.Format.JSON, false);
    }

    /** Returns it as it is printed. */
    @Override
    public String toString() {
        return report.write(PlanReport.Format.TEXT, false);
    }

    private Plan assertNo(Concern concern) {
        PlanReport.Answer answer = report.answer(Set.of(concern));
        if (answer != PlanReport.Answer.NONE) {
            throw new AssertionError((answer == PlanReport.Answer.SOME ? "The plan has " : "The plan cannot rule out ")
                    + Texts.lower(concern) + ".\n\n" + this);
        }
        return this;
    }
}
