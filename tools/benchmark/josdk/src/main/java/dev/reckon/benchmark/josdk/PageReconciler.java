package dev.reckon.benchmark.josdk;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Patches only what differs, from a fresh object, as the SDK's default of server-side apply asks. */
@ControllerConfiguration
@Workflow(dependents = @Dependent(type = HtmlConfigMap.class))
public final class PageReconciler implements Reconciler<Page> {
    private static final String SIZE = "samples.reckon.dev/size";

    @Override
    public UpdateControl<Page> reconcile(Page page, Context<Page> context) {
        int bytes = page.getSpec().html().getBytes(StandardCharsets.UTF_8).length;
        String size = bytes < 1024 ? "small" : "large";
        long generation = page.getMetadata().getGeneration();
        Page.Status old = page.getStatus();
        boolean labelled = size.equals(page.getMetadata().getLabels().get(SIZE));
        if (labelled && old != null && old.observedGeneration() == generation) {
            return UpdateControl.noUpdate();
        }
        String since = old == null
                ? Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()
                : old.conditions().get(0).getLastTransitionTime();
        Page patch = new Page();
        patch.setMetadata(new ObjectMetaBuilder()
                .withName(page.getMetadata().getName())
                .withNamespace(page.getMetadata().getNamespace())
                .addToLabels(SIZE, size)
                .build());
        patch.setStatus(new Page.Status(
                bytes, generation, List.of(new Condition(since, "", generation, "Reconciled", "True", "Ready"))));
        return labelled ? UpdateControl.patchStatus(patch) : UpdateControl.patchResourceAndStatus(patch);
    }
}
