package dev.reckon.manifests.example;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.schema.Grant;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;

@Operator(owns = V1Job.class, reads = V1Secret.class, writes = V1Pod.class)
@Grant(resource = "pods/status", verbs = "patch")
public class BackupOperator implements Reconciler<Backup> {
    @Override
    public void reconcile(Backup backup, Pass pass) {}
}
