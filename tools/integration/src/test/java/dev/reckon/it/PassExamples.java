package dev.reckon.it;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Cluster;
import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.Remote;
import dev.reckon.Untyped;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1Node;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The examples in the Javadoc of a pass's methods, so that they are compiled. */
@SuppressWarnings("UnusedVariable") // An example shows what a call returns.
final class PassExamples {
    private PassExamples() {}

    interface Cdn {
        boolean isPublished(String site);

        void warmUp(String site);

        String newToken(String site);
    }

    static void get(Pass pass) {
        Optional<V1ConfigMap> overrides = pass.get(V1ConfigMap.class, "overrides");
    }

    static void require(Pass pass) {
        V1Secret licence = pass.require(V1Secret.class, new Ref("platform", "licence"));
    }

    static void cluster(Pass pass) {
        Remote edge = pass.cluster(pass.require(V1Secret.class, new Ref("platform", "edge")), "value");
    }

    static void owned(Pass pass) {
        int replicas = pass.owned(V1Pod.class).size();
    }

    static void create(Site site, Pass pass, V1Pod pod) {
        if (pass.owned(V1Pod.class).isEmpty()) {
            pass.create(pod.metadata(new V1ObjectMeta().generateName(site.name() + "-")));
        }
    }

    static void prune(Site site, Pass pass) {
        if (site.spec().theme() != null) {
            pass.apply(
                    site.name(),
                    new V1ConfigMap().putDataItem("theme", site.spec().theme()));
        }
        pass.prune();
    }

    static void waitFor(Site site, Pass pass, Cdn cdn) {
        if (!cdn.isPublished(site.name())) {
            pass.waitFor("the CDN to publish the site");
            return;
        }
    }

    static void evict(Pass pass, V1Pod pod) {
        if (pass.evict(pod)) {
            pass.event("Restarting", "Its certificate has been renewed.");
        }
    }

    static void condition(Site site, Pass pass, Cdn cdn) {
        pass.condition("Published", cdn.isPublished(site.name()), "CdnAsked", "The CDN has been asked.");
    }

    static void event(Pass pass) {
        pass.event("Published", "The CDN serves the new theme.");
    }

    static void warning(Pass pass) {
        pass.warning("OldTheme", "This theme will be removed in the next release.");
    }

    static void pollEvery(Pass pass) {
        pass.pollEvery(Duration.ofSeconds(30));
    }

    static void conditionUnknown(Pass pass) {
        pass.conditionUnknown("Published", "CdnDown", "The CDN does not answer.");
    }

    static void removeCondition(Pass pass) {
        pass.removeCondition("Published");
    }

    static void isNamespaceTerminating(Site site, Pass pass, V1Job job) {
        if (!pass.isNamespaceTerminating()) {
            pass.runOnce(site.name() + "-archive", () -> job);
        }
    }

    static void lastReadySpec(Pass pass) {
        Optional<Site.Spec> before = pass.lastReadySpec();
    }

    static void outsideChange(Site site, Pass pass) {
        pass.outsideChange("The CDN is told of the theme " + site.spec().theme() + ".");
    }

    static void noOutsideChange(Site site, Pass pass, Cdn cdn) {
        pass.noOutsideChange();
        if (!pass.isPlan()) {
            cdn.warmUp(site.name());
        }
    }

    static void after(
            Site site,
            Pass pass,
            V1Deployment deployment,
            Child<V1PersistentVolumeClaim> claim,
            Child<V1ConfigMap> config) {
        pass.after(claim, config).apply(site.name(), deployment);
    }

    static void afterMany(Site site, Pass pass, V1Deployment deployment, List<Child<V1PersistentVolumeClaim>> claims) {
        pass.after(claims).apply(site.name(), deployment);
    }

    static void with(Site site, Pass pass, V1Job job) {
        pass.with(ChildOption.RECREATE).apply(site.name(), job);
    }

    static void apply(Site site, Pass pass, V1Service service) {
        pass.apply(service.metadata(new V1ObjectMeta().name(site.name())));
    }

    static void applyByName(Site site, Pass pass, V1Service service) {
        pass.apply(site.name(), service);
    }

    static void applyLazily(Site site, Pass pass, Child<V1PersistentVolumeClaim> claim) {
        pass.after(claim)
                .apply(
                        V1ConfigMap.class,
                        site.name(),
                        () -> new V1ConfigMap()
                                .putDataItem(
                                        "volume",
                                        claim.get().orElseThrow().getSpec().getVolumeName()));
    }

    static void applyElsewhere(Site site, Pass pass, V1Service service) {
        pass.apply(V1Service.class, new Ref("edge", site.name()), () -> service);
    }

    static void once(Site site, Pass pass, Supplier<V1Secret> password) {
        pass.once(V1Secret.class, site.name() + "-auth", password);
    }

    static void onceElsewhere(Site site, Pass pass, Supplier<V1Secret> password) {
        pass.once(V1Secret.class, new Ref("edge", site.name()), password);
    }

    static void runOnce(Site site, Pass pass, V1Job job, V1Deployment deployment) {
        var rendering = pass.runOnce(site.name() + "-render-" + site.spec().theme(), () -> job);
        pass.after(rendering).apply(site.name(), deployment);
    }

    static void runOnceElsewhere(Site site, Pass pass, V1Job job) {
        pass.runOnce(new Ref("edge", site.name()), () -> job);
    }

    static void restartingOn(Site site, Pass pass, V1Deployment deployment, V1Secret settings) {
        pass.restartingOn(settings).apply(site.name(), deployment);
    }

    static void restartingOnAChild(Site site, Pass pass, V1Deployment deployment, Child<V1ConfigMap> config) {
        pass.restartingOn(config).apply(site.name(), deployment);
    }

    static void applyAll(Pass pass, String chart) {
        pass.applyAll(Untyped.parseAll(chart));
    }

    static void roll(Site site, Pass pass, List<V1Pod> pods) {
        pass.roll(pods).last(site.name() + "-0");
    }

    static void rollAGroup(Pass pass, List<V1Pod> pods) {
        pass.roll("caches", pods);
    }

    static void getByRef(Cluster cluster) {
        Optional<V1Secret> licence = cluster.get(V1Secret.class, new Ref("platform", "licence"));
    }

    static void list(Cluster cluster) {
        List<V1Node> nodes = cluster.list(V1Node.class);
    }

    static void listIn(Site site, Cluster cluster) {
        List<Site> neighbours = cluster.listIn(Site.class, site.namespace());
    }

    static void listMatching(Cluster cluster) {
        List<V1Namespace> shops = cluster.listMatching(V1Namespace.class, "team=shop");
    }

    static void byIndex(Cluster cluster) {
        List<Site> dark = cluster.byIndex(Site.class, "theme", "dark");
    }

    static void getMetadata(Cluster cluster) {
        boolean exists = cluster.getMetadata(V1Secret.class, new Ref("platform", "licence"))
                .isPresent();
    }

    static void listMetadata(Cluster cluster) {
        List<V1ObjectMeta> certificates = cluster.listMetadata(V1Secret.class, "use=tls");
    }

    static void createAnywhere(Cluster cluster) {
        cluster.create(
                new V1ConfigMap().metadata(new V1ObjectMeta().namespace("shop").generateName("report-")));
    }

    static void delete(Cluster cluster, V1Pod pod) {
        cluster.delete(pod);
    }

    static void hold(Pass pass) {
        V1Secret account = pass.hold(V1Secret.class, new Ref("platform", "cdn-account"));
    }

    static void credential(Site site, Pass pass, Cdn cdn) {
        pass.credential(site.name() + "-cdn").issuedBy(() -> cdn.newToken(site.name()));
    }
}
