package dev.reckon.sample.bucket;

import dev.reckon.CleanUp;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.Duration;
import java.util.OptionalInt;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;

@Profile("showcase")
@Operator(owns = V1ConfigMap.class, plannable = true)
class BucketOperator implements Reconciler<Bucket>, CleanUp<Bucket> {
    private final BucketService service;
    private final Duration poll;

    BucketOperator(BucketService service, @Value("${samples.buckets.poll:30s}") Duration poll) {
        this.service = service;
        this.poll = poll;
    }

    @Override
    public void reconcile(Bucket bucket, Pass pass) {
        int quota = bucket.spec().quota();
        String id = pass.remember("bucket", key -> service.create(key, quota));
        OptionalInt actual = service.quota(id);
        if (actual.isEmpty()) {
            pass.forget("bucket");
            id = pass.remember("bucket", key -> service.create(key, quota));
        } else if (actual.getAsInt() != quota) {
            String change = "The quota goes from " + actual.getAsInt() + " to " + quota + ".";
            String resized = id;
            pass.outside(change, () -> service.setQuota(resized, quota));
            pass.event("Resizing", change);
        }
        pass.apply(bucket.name() + "-bucket", new V1ConfigMap().putDataItem("id", id));
        bucket.status(new Bucket.Status(id));
        pass.pollEvery(poll);
        pass.prune();
    }

    @Override
    public void cleanUp(Bucket bucket, Pass pass) {
        if (bucket.spec().deletionPolicy() != Bucket.DeletionPolicy.RETAIN) {
            pass.remembered("bucket").ifPresent(service::delete);
        }
    }
}
