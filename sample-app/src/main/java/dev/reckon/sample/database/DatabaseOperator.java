package dev.reckon.sample.database;

import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1PersistentVolume;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1StatefulSet;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;

@Operator(
        owns = {
            V1Secret.class,
            V1ConfigMap.class,
            V1Service.class,
            V1PersistentVolume.class,
            V1PersistentVolumeClaim.class,
            V1StatefulSet.class
        },
        plannable = true)
class DatabaseOperator implements Reconciler<Database> {
    @Value("${samples.database.image:postgres:17}")
    private String image = "postgres:17";

    @Override
    public void reconcile(Database db, Pass pass) {
        var secret = pass.once(V1Secret.class, db.name() + "-auth", Manifests::randomPassword);
        Map<String, String> config = db.spec().config();
        if (config != null && !config.isEmpty()) {
            pass.apply(db.name() + "-config", new V1ConfigMap().data(config));
        }
        pass.apply(db.name(), Manifests.service(db));
        var data = pass.with(ChildOption.CASCADE);
        var volume = data.apply(db.namespace() + "-" + db.name() + "-data", Manifests.volume(db));
        var claim = data.after(volume).apply(db.name() + "-data", Manifests.claim(db, volume.name()));
        pass.after(claim, secret).apply(db.name(), Manifests.statefulSet(db, image, claim.name(), secret.name()));
        pass.prune();
    }
}
