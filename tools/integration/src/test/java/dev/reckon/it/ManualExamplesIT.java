package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Kind;
import dev.reckon.Untyped;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    @Test
    void secretIsMirroredPastNameClashesAndQuotasAndRevoked() {
        List<Kube> tenants = Stream.generate(kube::newNamespace).limit(3).toList();
        Kube clashing = tenants.get(0);
        Kube full = tenants.get(1);
        Kube plain = tenants.get(2);
        properties.put(
                "reckon.namespaces",
                namespace + "," + tenants.stream().map(Kube::namespace).collect(Collectors.joining(",")));
        tenants.forEach(each -> kube.patch(
                "namespaces",
                each.namespace(),
                "{metadata: {labels: {team: %1$s, example.com/mirror-from: %1$s}}}".formatted(namespace)));
        String theirs = clashing.apply("{apiVersion: v1, kind: Secret, metadata: {name: login}}")
                .resourceVersion();
        full.apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {secrets: '0'}}}");
        full.patchStatus("resourcequotas", "q", "{status: {hard: {secrets: '0'}, used: {secrets: '0'}}}");
        start(new MirrorOperator());
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: login, annotations: {example.com/mirror-to: team="
                + namespace + "}}, data: {key: dHdv}}");
        Json copy = plain.await(
                "secrets", "login", secret -> secret.text("data.key").equals("dHdv"));
        plain.create("{apiVersion: v1, kind: Secret, metadata: {name: by-hand, labels: " + copy.text("metadata.labels")
                + ", annotations: " + copy.text("metadata.annotations") + "}}");

        kube.patch("namespaces", plain.namespace(), "{metadata: {labels: {team: null}}}");
        plain.awaitGone("secrets", "login");
        assertThat(full.list("secrets")).isEmpty();
        full.delete("resourcequotas", "q");
        full.await("secrets", "login");
        kube.delete("secrets", "login");
        kube.awaitGone("secrets", "login");

        assertThat(full.list("secrets")).isEmpty();
        assertThat(plain.list("secrets")).map(Json::name).containsExactly("by-hand");
        assertThat(clashing.get("secrets", "login").resourceVersion()).isEqualTo(theirs);
    }

    @Test
    void namespacesOutliveTheirTeamAndItsGrantsDoNot() {
        kube.installCrds(Crds.of("Team", true).replace("Namespaced", "Cluster"));
        Kube dev = kube.in(namespace + "-dev");
        Kube prod = kube.in(namespace + "-prod");
        properties.remove("reckon.namespaces");
        start(new TeamOperator());
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Team, metadata: {name: " + namespace
                + "}, spec: {stages: [dev, prod]}}");
        kube.awaitReady("teams", namespace);
        assertThat(dev.get("rolebindings", "editors").text("subjects[0].name")).isEqualTo(namespace);

        kube.patch("teams", namespace, "{spec: {stages: [prod]}}");
        dev.awaitGone("rolebindings", "editors");
        assertThat(kube.awaitReady("teams", namespace).condition("Leftovers").text("message"))
                .contains(dev.namespace());

        kube.delete("teams", namespace);
        kube.awaitGone("teams", namespace);
        assertThat(prod.list("rolebindings")).isEmpty();
        assertThat(Stream.of(dev, prod))
                .noneMatch(each -> kube.get("namespaces", each.namespace()).has("metadata.deletionTimestamp"));
    }

    @Test
    void storeIsNotReadyUntilItsFormerMembersHaveGoneAndKeepsTheirClaims() {
        closing(new WorkloadSimulator(kube)).automatic();
        start(new StoreOperator());
        readyWidget("a", "{count: 3}");

        edit("a", "{count: 1}");
        Json store = kube.awaitReady("widgets", "a");

        assertThat(names("pods")).containsExactly("a-0");
        assertThat(names("persistentvolumeclaims")).hasSize(3);
        assertThat(store.condition("Quorum").text("status")).isEqualTo("True");
    }
}
