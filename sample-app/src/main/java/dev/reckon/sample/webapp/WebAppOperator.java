package dev.reckon.sample.webapp;

import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Overlay;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentStatus;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import java.util.Optional;
import org.springframework.context.annotation.Profile;

@Profile("showcase")
@Operator(
        owns = {V1Job.class, V1Deployment.class, V1Service.class, ServiceMonitor.class},
        reads = V1Secret.class,
        optional = ServiceMonitor.class,
        plannable = true)
class WebAppOperator implements Reconciler<WebApp> {
    @Override
    public void reconcile(WebApp app, Pass pass) {
        WebApp.Spec spec = app.spec();
        V1Secret secret = pass.require(V1Secret.class, spec.secret());
        var migration = pass.runOnce(app.name() + "-migrate-" + spec.version(), () -> Manifests.migration(app));
        V1Deployment deployment = Overlay.of(Manifests.deployment(app), spec.template());
        pass.after(migration).restartingOn(secret).apply(app.name(), deployment);
        pass.apply(Manifests.service(app));
        if (spec.monitoring() && pass.serves(ServiceMonitor.class)) {
            pass.with(ChildOption.PRUNE).apply(Manifests.serviceMonitor(app));
        }
        pass.prune();
    }

    @Override
    public void observe(WebApp app, Pass pass) {
        Optional<V1DeploymentStatus> status =
                pass.owned(V1Deployment.class).stream().findFirst().map(V1Deployment::getStatus);
        app.status(new WebApp.Status(
                status.map(V1DeploymentStatus::getReplicas).orElse(0),
                status.map(V1DeploymentStatus::getReadyReplicas).orElse(0),
                Manifests.LABEL + "=" + app.name()));
    }
}
