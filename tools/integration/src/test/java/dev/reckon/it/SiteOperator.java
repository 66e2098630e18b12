package dev.reckon.it;

import dev.reckon.ChildOption;
import dev.reckon.CleanUp;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Setup;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.List;

/** The manual's example of reads, waiting and clean-up. */
@Operator(owns = V1ConfigMap.class, reads = V1Secret.class)
class SiteOperator implements Reconciler<Site>, CleanUp<Site> {
    /** Something outside the cluster. */
    interface Cdn {
        boolean publish(String site, byte[] token);

        void remove(String site);
    }

    private final Cdn cdn;

    SiteOperator(Cdn cdn) {
        this.cdn = cdn;
    }

    @Override
    public void setUp(Setup setup) {
        setup.index(Site.class, "theme", site -> List.of(site.spec().theme()));
    }

    @Override
    public void reconcile(Site site, Pass pass) {
        V1Secret settings = pass.require(V1Secret.class, site.spec().settings());
        if (!cdn.publish(site.name(), settings.getData().get("token"))) {
            pass.waitFor("the CDN to publish the site");
            return;
        }
        pass.requeueAfter(Duration.ofMinutes(5));

        List<Site> lookalikes = pass.byIndex(Site.class, "theme", site.spec().theme());
        pass.condition("Unique", lookalikes.size() == 1, "ThemesCompared", lookalikes.size() + " sites use it.");

        pass.with(ChildOption.RETAIN, ChildOption.ADOPT).apply(site.name() + "-archive", new V1ConfigMap());
    }

    @Override
    public void cleanUp(Site site, Pass pass) {
        cdn.remove(site.name());
    }
}
