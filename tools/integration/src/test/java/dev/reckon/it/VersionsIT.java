package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.internal.webhook.MigrationProgress;
import dev.reckon.testkit.Json;
import dev.reckon.webhook.Admission;
import dev.reckon.webhook.Converter;
import dev.reckon.webhook.Validator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Conversion that loses nothing, and the way to be rid of an old version. */
class VersionsIT extends OnACluster {
    private static final String CRD = "gears.test.reckon.dev";

    record Tooth(String name, Integer size) {}

    @Kind(group = "test.reckon.dev", version = "v1", name = "Gear")
    static final class OldGear extends CustomResource<OldGear.Spec, Void> {
        record Spec(Integer seconds, List<Tooth> teeth) {}
    }

    @Kind(group = "test.reckon.dev", version = "v2")
    static final class Gear extends CustomResource<Gear.Spec, Void> {
        record Spec(Integer millis, List<Tooth> teeth) {}
    }

    static class Gears implements Converter<OldGear, Gear>, Validator<Gear> {
        @Override
        public Gear toHub(OldGear old) {
            Gear gear = new Gear();
            gear.spec(new Gear.Spec(old.spec().seconds() * 1000, old.spec().teeth()));
            return gear;
        }

        @Override
        public OldGear fromHub(Gear gear) {
            OldGear old = new OldGear();
            old.spec(new OldGear.Spec(gear.spec().millis() / 1000, gear.spec().teeth()));
            return old;
        }

        @Override
        public void validate(Gear gear, Admission<Gear> admission) {
            if (gear.spec().millis() < 0) {
                admission.refuse("spec.millis", "it is negative");
            }
        }
    }

    /** A version whose name ends in a dash is not served. */
    private void install(String storage, String... versions) {
        String version =
                "{name: %s, served: %s, storage: %s, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}";
        kube.installCrds("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: " + CRD
                + "}, spec: {group: test.reckon.dev, scope: Namespaced, names: {kind: Gear, plural: gears}, versions: "
                + Stream.of(versions)
                        .map(name ->
                                version.formatted(name.replace("-", ""), !name.endsWith("-"), name.equals(storage)))
                        .toList()
                + "}}");
    }

    private Json request(String method, String version, String name, String body) {
        return kube.request(
                method, "/apis/test.reckon.dev/" + version + "/namespaces/" + namespace + "/gears" + name, body);
    }

    private App serve() {
        properties.putAll(Map.of(
                "reckon.webhooks.port",
                0,
                "reckon.webhooks.url",
                "https://127.0.0.1:0",
                "reckon.webhooks.name",
                namespace,
                "reckon.webhooks.rotation-overlap",
                "1s"));
        App app = launch(new Gears());
        eventually(() -> assertThat(app.overview().problems()).isEmpty());
        return app;
    }

    @Operator
    static class OfDials extends Scripted<Dial> {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Dial extends CustomResource<Void, Void> {}

    @Test
    void crdWhoseVersionsDifferAndHaveNoConversionIsReportedAtTheStart() {
        String version =
                "{name: %s, served: true, storage: %s, schema: {openAPIV3Schema: {type: object, properties: {%s: {type: string}}}}}";
        kube.installCrds(
                "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: dials.test.reckon.dev},"
                        + " spec: {group: test.reckon.dev, scope: Namespaced, names: {kind: Dial, plural: dials}, versions: ["
                        + version.formatted("v1", true, "colour") + ", " + version.formatted("v2", false, "hue")
                        + "]}}");

        App app = start(new OfDials());

        eventually(() -> assertThat(app.overview().notices())
                .singleElement()
                .asString()
                .contains("v1 and v2", "colour", "no conversion"));
    }

    @Test
    void fieldsSurviveAnOldVersionWhichIsThenMigratedAndDropped() {
        install("v1", "v1", "v2");
        IntStream.range(0, 120)
                .forEach(i -> request(
                        "POST",
                        "v1",
                        "",
                        "{apiVersion: test.reckon.dev/v1, kind: Gear, metadata: {name: old" + (100 + i)
                                + "}, spec: {seconds: 1}}"));
        App first = serve();
        request(
                "POST",
                "v2",
                "",
                "{apiVersion: test.reckon.dev/v2, kind: Gear, metadata: {name: a, finalizers: [example.com/a]}, spec: {millis: 1500, colour: red, teeth: [{name: a, worn: true}, {name: b, worn: false}]}}");

        request("PATCH", "v1", "/a", "{spec: {teeth: [{name: c}, {name: a, size: 2}]}}");
        Json kept = request("GET", "v2", "/a", "");
        assertThat(kept.at("spec"))
                .isEqualTo(
                        Json.parse("{millis: 1500, colour: red, teeth: [{name: c}, {name: a, size: 2, worn: true}]}"));
        assertThat(kept.has("metadata.annotations")).isFalse();
        String bulky =
                "{apiVersion: test.reckon.dev/v1, kind: Gear, metadata: {name: bulky}, spec: {seconds: 1, teeth: [{name: %1$s, worn: %1$s}]}}"
                        .formatted("x".repeat(100_000));
        assertThatThrownBy(() -> request("POST", "v1", "", bulky)).hasMessageContaining("256 KB");
        request("PATCH", "v1", "/a", "{spec: {seconds: 2}}");
        assertThat(request("GET", "v2", "/a", "").number("spec.millis"))
                .as("what it came with has changed")
                .isEqualTo(2000);
        assertThatThrownBy(() -> request("PATCH", "v1", "/a", "{spec: {seconds: -1}}"))
                .hasMessageContaining("negative");
        first.close();
        assertThat(request("PATCH", "v1", "/a", "{metadata: {finalizers: null}}")
                        .has("metadata.finalizers"))
                .as("with the operator down")
                .isFalse();

        properties.put("reckon.webhooks.migrate-storage", true);
        App second = serve();
        proxy.once(request -> request.is("patch", "gears") && request.name().equals("old210"))
                .fail(403);
        install("v2", "v1", "v2");
        kube.withTimeout(Duration.ofMinutes(2))
                .await(
                        "customresourcedefinitions",
                        CRD,
                        crd -> crd.text("status.storedVersions").equals("[\"v2\"]"));
        assertThat(requests("patch", "gears"))
                .as("it goes on from its checkpoint")
                .hasSizeBetween(121, 140);
        eventually(() -> assertThat(second.overview().webhooks().migrations())
                .containsExactly(new MigrationProgress(CRD, "v2", 121, 121)));

        assertThat(request("GET", "v2", "/old100", "").text("metadata.managedFields"))
                .as("its applier may still use it")
                .contains("reckon.dev/v1");
        install("v2", "v1-", "v2");
        eventually(() -> assertThat(request("GET", "v2", "", "").list("items"))
                .noneMatch(gear -> gear.text("metadata.managedFields").contains("reckon.dev/v1")));
        second.close();
        kube.delete("validatingwebhookconfigurations", namespace);
        install("v2", "v2");

        eventually(() -> assertThat(request("GET", "v2", "", "").list("items"))
                .hasSize(121)
                .noneMatch(gear -> gear.text("metadata.managedFields").contains("reckon.dev/v1")));
        assertThat(request("GET", "v2", "/a", "").text("spec.colour")).isEqualTo("red");
    }
}
