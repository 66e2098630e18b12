package dev.reckon.it;

import dev.reckon.Cluster;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.Ref;
import io.kubernetes.client.openapi.models.V1ConfigMap;

/** The examples of the Javadoc that stand in no other file, so that they are compiled. */
@SuppressWarnings("ClassCanBeStatic") // The example shows a top-level class.
final class JavadocExamples {
    private JavadocExamples() {}

    @Operator(owns = V1ConfigMap.class)
    class ThemeOperator implements Reconciler<Site> {
        @Override
        public void reconcile(Site site, Pass pass) {
            pass.apply(
                    site.name() + "-theme",
                    new V1ConfigMap().putDataItem("name", site.spec().theme()));
            pass.prune();
        }
    }

    static void outsideAPass(Cluster cluster, ReconcilerRegistry registry) {
        Site site = cluster.get(Site.class, new Ref("shop", "home")).orElseThrow();
        cluster.update(site, latest -> latest.label("example.com/reviewed", "true"));
        registry.enqueue("site", new Ref("shop", "home"), "the CDN has finished");
    }
}
