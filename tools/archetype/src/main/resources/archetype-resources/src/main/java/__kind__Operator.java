package ${package};

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1ConfigMap;

// Plannable says that reconcile changes nothing outside the cluster, so that a plan may run it.
@Operator(owns = V1ConfigMap.class, plannable = true)
class ${kind}Operator implements Reconciler<${kind}> {
    @Override
    public void reconcile(${kind} resource, Pass pass) {
        ${kind}.Spec spec = resource.spec();
        if (spec.size() > 0) {
            pass.apply(resource.name(), new V1ConfigMap().putDataItem("title", spec.title()));
        }
        resource.status(new ${kind}.Status(spec.size()));
        // The children that were not declared above may be deleted. An early return deletes nothing.
        pass.prune();
    }
}
