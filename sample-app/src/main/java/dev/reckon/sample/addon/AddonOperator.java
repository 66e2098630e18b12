package dev.reckon.sample.addon;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Remote;
import dev.reckon.Untyped;
import java.util.ArrayList;
import java.util.List;
import org.springframework.context.annotation.Profile;

@Profile("fleet")
@Operator(ownsRemotely = Untyped.class)
class AddonOperator implements Reconciler<Addon> {
    @Override
    public void reconcile(Addon addon, Pass pass) {
        List<Untyped> objects = Untyped.parseAll(addon.spec().manifests());
        List<Addon.ClusterState> states = new ArrayList<>();
        for (String name : addon.spec().clusters()) {
            Remote spoke = pass.cluster(name, "value");
            spoke.applyAll(objects);
            states.add(new Addon.ClusterState(name, spoke.state()));
        }
        addon.status(new Addon.Status(states));
        pass.prune();
    }
}
