package dev.reckon.sample.pool;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import java.util.List;

/** Counts, then creates or deletes. With an ordinary cache, this would overshoot whenever the watch lags. */
@Operator(owns = V1Pod.class, plannable = true)
class WorkerPoolOperator implements Reconciler<WorkerPool> {
    @Override
    public void reconcile(WorkerPool pool, Pass pass) {
        int wanted = pool.spec().replicas();
        List<V1Pod> oldestFirst = workers(pass);
        for (int i = oldestFirst.size(); i < wanted; i++) {
            pass.create(worker(pool));
        }
        for (int i = oldestFirst.size() - 1; i >= wanted; i--) {
            pass.delete(oldestFirst.get(i));
        }
        int replicas = workers(pass).size();
        pool.status(new WorkerPool.Status(replicas));
        if (replicas != wanted) {
            pass.waitFor(wanted + " Pods");
        }
    }

    private static List<V1Pod> workers(Pass pass) {
        return pass.owned(V1Pod.class).stream()
                .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null)
                .toList();
    }

    private static V1Pod worker(WorkerPool pool) {
        V1Container container =
                new V1Container().name("worker").image(pool.spec().image());
        return new V1Pod()
                .metadata(new V1ObjectMeta().generateName(pool.name() + "-"))
                .spec(new V1PodSpec().addContainersItem(container));
    }
}
