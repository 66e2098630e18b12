package dev.reckon.it;

import dev.reckon.Child;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Resources;
import dev.reckon.Roll;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.ArrayList;
import java.util.List;

/** The manual's example of a roll. */
@Operator(owns = {V1PersistentVolumeClaim.class, V1Pod.class})
class StoreOperator implements Reconciler<Widget> {
    @Override
    public void reconcile(Widget store, Pass pass) {
        List<Child<V1PersistentVolumeClaim>> claims = new ArrayList<>();
        List<V1Pod> pods = new ArrayList<>();
        for (int i = 0; i < store.spec().count(); i++) {
            String name = store.name() + "-" + i;
            claims.add(pass.apply(name, claim()));
            pods.add(podThatMounts(name));
        }
        Roll roll = pass.after(claims).roll(pods);

        long ready = roll.members().stream().filter(Child::isReady).count();
        pass.condition("Quorum", 2 * ready > pods.size(), "MembersCounted", ready + " are ready.");
        pass.prune();
    }

    private static V1PersistentVolumeClaim claim() {
        return Resources.fromJson(
                "{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
                V1PersistentVolumeClaim.class);
    }

    private static V1Pod podThatMounts(String name) {
        return Resources.fromJson("""
                {metadata: {name: %1$s}, spec: {containers: [{name: store, image: store}],
                 volumes: [{name: data, persistentVolumeClaim: {claimName: %1$s}}]}}""".formatted(name), V1Pod.class);
    }
}
