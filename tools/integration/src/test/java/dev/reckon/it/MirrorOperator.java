package dev.reckon.it;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.List;
import java.util.Map;

/** The manual's example of a built-in kind as primary. */
@Operator(owns = V1Secret.class, reads = V1Namespace.class, confineChildren = false)
class MirrorOperator implements Reconciler<V1Secret> {
    @Override
    public void reconcile(V1Secret source, Pass pass) {
        Map<String, String> annotations = source.getMetadata().getAnnotations();
        String selector = annotations == null ? null : annotations.get("example.com/mirror-to");
        String consent = "example.com/mirror-from=" + Ref.of(source).namespace();
        List<V1Namespace> targets =
                selector == null ? List.of() : pass.listMatching(V1Namespace.class, consent + "," + selector);
        for (V1Namespace target : targets) {
            Ref copy = new Ref(Ref.of(target).name(), Ref.of(source).name());
            if (!copy.equals(Ref.of(source))) {
                pass.apply(
                        V1Secret.class,
                        copy,
                        () -> new V1Secret().type(source.getType()).data(source.getData()));
            }
        }
        pass.prune();
    }
}
