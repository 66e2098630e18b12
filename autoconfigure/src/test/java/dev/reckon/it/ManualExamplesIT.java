package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Kind;
import dev.reckon.Untyped;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** The manual's examples do what it says. */
class ManualExamplesIT extends OnACluster {
    @Kind(group = "cert-manager.io", version = "v1")
    static final class Certificate extends Untyped {}

    @Test
    void siteIsPublishedComparedAndRemoved() {
        kube.installCrds(Crds.of("Site", true));
        Set<String> published = ConcurrentHashMap.newKeySet();
        start(new SiteOperator(new SiteOperator.Cdn() {
            @Override
            public boolean publish(String site, byte[] token) {
                return !published.add(site);
            }

            @Override
            public void remove(String site) {
                published.remove(site);
            }
        }));
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: cdn}, stringData: {token: t}}");
        for (String name : List.of("a", "b")) {
            kube.create("{apiVersion: test.reckon.dev/v1, kind: Site, metadata: {name: " + name
                    + "}, spec: {settings: cdn, theme: dark}}");
            kube.awaitReady("sites", name);
        }
        kube.await("sites", "a", site -> site.condition("Unique").text("status").equals("False"));
        kube.delete("sites", "b");
        kube.awaitGone("sites", "b");

        kube.await("sites", "a", site -> site.condition("Unique").text("status").equals("True"));
        assertThat(published).containsExactly("a");
        assertThat(kube.list("configmaps")).hasSize(2);
    }

    @Test
    void untypedSubclassNamesItsKind() {
        assertThat(new Certificate().getApiVersion() + " " + new Certificate().getKind())
                .isEqualTo("cert-manager.io/v1 Certificate");
    }
}
