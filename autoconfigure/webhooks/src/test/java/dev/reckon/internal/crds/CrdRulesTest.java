package dev.reckon.internal.crds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Trees;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrdRulesTest {
    private static final JsonObject NONE = new JsonObject();
    private static final String SMALL = "size: {type: integer, maximum: 5}";
    private static final String LARGE = "size: {type: integer, maximum: 9}";
    private static final String COLOUR = "colour: {type: string}";
    private static final String V1 = version("v1", true, SMALL);
    private static final String V2 = version("v2", false, COLOUR);

    private static String version(String name, boolean storage, String fields) {
        return "{name: " + name + ", served: true, storage: " + storage
                + ", schema: {openAPIV3Schema: {type: object, properties: {" + fields + "}}}}";
    }

    private static JsonObject conversionIn(String namespace) {
        return Documents.parse(
                "{strategy: Webhook, webhook: {clientConfig: {service: {name: hooks, namespace: " + namespace + "}}}}");
    }

    private static JsonObject crd(String... versions) {
        return Documents.parse("{metadata: {name: shelves}, spec: {versions: [" + String.join(",", versions) + "]}}");
    }

    private static CrdRules plain(String release, String... versions) {
        return new CrdRules(new Shipped("shop", release, crd(versions)), null, "ops");
    }

    private static CrdRules converting(String release, String namespace, String... versions) {
        JsonObject crd = crd(versions);
        Trees.ensure(crd, "spec").add("conversion", conversionIn("built"));
        return new CrdRules(new Shipped("shop", release, crd), conversionIn(namespace), namespace);
    }

    /** Starts each in turn, and checks that a second start would write nothing. */
    private static JsonObject after(CrdRules... starts) {
        JsonObject crd = NONE;
        for (CrdRules rules : starts) {
            crd = rules.wanted(crd);
            Trees.ensure(crd, "status").add("storedVersions", Trees.strings(Suspension.stored(crd)));
            assertThat(rules.wanted(crd)).isEqualTo(crd);
        }
        return crd;
    }

    private static List<String> served(JsonObject crd) {
        return Trees.array(crd, "spec", "versions").asList().stream()
                .filter(version -> Trees.text(version, "served").equals("true"))
                .map(version -> Trees.text(version, "name"))
                .sorted()
                .toList();
    }

    private static String converter(JsonObject crd) {
        return Trees.text(crd, "spec", "conversion", "webhook", "clientConfig", "service", "namespace");
    }

    @ParameterizedTest
    @CsvSource({"1.9.0, 1.10.0", "1.0.0-SNAPSHOT, 1.0.0", "1.0.0, 1.0.0"})
    void rollbackChangesNothing(String first, String second) {
        CrdRules old = plain(first, V1);
        CrdRules next = plain(second, version("v1", true, LARGE));

        assertThat(after(old, next, old)).isEqualTo(after(old, next));
        assertThat(after(old, next).toString()).contains("\"maximum\":9");
    }

    @ParameterizedTest
    @CsvSource({"0.9.0", "1.0.0"})
    void olderBuildThatWasNeverInstalledChangesNothing(String release) {
        CrdRules next = plain("1.0.0", version("v1", true, LARGE + "," + COLOUR));

        assertThat(after(next, plain(release, V1))).isEqualTo(after(next));
    }

    @Test
    void laterReleaseMayNarrowALimitButTakesNoField() {
        String list = "ports: {type: array, items: {type: object, properties: {%s}}}";

        JsonObject crd = after(
                plain("1.0.0", version("v1", true, list.formatted(LARGE + "," + COLOUR))),
                plain("2.0.0", version("v1", true, list.formatted(SMALL))));

        assertThat(crd.toString()).contains("\"maximum\":5", "colour");
    }

    @Test
    void fieldThatIsOrWasFreeFormKeepsEverythingBelowIt() {
        String typed = version(
                "v1",
                true,
                "config: {type: object, properties: {tls: {type: object, properties: {a: {type: string}}}}}");
        String free = version("v1", true, "config: {type: object, x-kubernetes-preserve-unknown-fields: true}");

        assertThat(after(plain("1.0.0", typed), plain("2.0.0", free)).toString())
                .doesNotContain("tls");
        assertThat(after(plain("1.0.0", free), plain("2.0.0", typed)).toString().split("preserve-unknown", -1))
                .hasSize(3);
    }

    @Test
    void fieldThatIsOnlyKeptIsKeptInANewVersionToo() {
        JsonObject crd = after(
                plain("1.0.0", version("v1", true, SMALL + "," + COLOUR)),
                plain("2.0.0", version("v1", false, SMALL), version("v2", true, SMALL)));

        assertThat(served(crd)).containsExactly("v1", "v2");
        assertThat(crd.toString().split("colour", -1)).hasSize(3);
    }

    @Test
    void rollbackPastAConversionServesTheStoredVersionUntilTheNextUpgrade() {
        CrdRules old = plain("1.0.0", V1);
        CrdRules next = converting("2.0.0", "ops", V1, V2);

        assertThat(served(after(old, next, old))).containsExactly("v1");
        assertThat(converter(after(old, next, old))).isEmpty();
        assertThat(after(old, next, old, next)).isEqualTo(after(old, next));
    }

    @Test
    void objectsInSeveralVersionsAreReadOnlyWithoutAConversion() {
        CrdRules old = plain("1.0.0", V1);
        CrdRules next = converting("2.0.0", "ops", version("v1", false, SMALL), version("v2", true, COLOUR));

        assertThat(served(after(old, next, old))).containsExactly("v1", "v2");
        assertThat(after(old, next, old).toString()).contains("oldSelf", "\"rule\":\"false\"");
        assertThat(after(old, next, old, next)).isEqualTo(after(old, next));
    }

    @Test
    void versionAndConversionGoOnlyIfNothingIsStoredInIt() {
        CrdRules both = converting("1.0.0", "ops", V1, V2);

        JsonObject crd = after(both, plain("2.0.0", V1));

        assertThat(crd.toString()).doesNotContain("v2", "Webhook", "suspended");
        assertThatThrownBy(() -> after(both, plain("2.0.0", version("v2", true, COLOUR))))
                .hasMessageContainingAll("v1 and v2", "migrate the storage");
    }

    @Test
    void installationWithTheLatestDefinitionConverts() {
        CrdRules first = converting("1.0.0", "one", V1, V2);
        CrdRules later = converting("2.0.0", "two", version("v1", true, LARGE), V2);

        assertThat(converter(after(first, converting("1.0.0", "two", V1, V2)))).isEqualTo("one");
        assertThat(converter(after(first, later, first))).isEqualTo("two");
    }

    @Test
    void versionThatTheConverterDoesNotKnowIsNotServed() {
        CrdRules three = converting("2.0.0", "ops", V1, V2, version("v3", false, LARGE));

        assertThat(served(after(three, converting("1.0.0", "ops", V1, V2)))).containsExactly("v1", "v2");
    }

    @Test
    void conversionOfTheAuthorsOwnStays() {
        JsonObject installed = crd(V1, V2);
        Trees.ensure(installed, "spec").add("conversion", conversionIn("ops"));

        assertThat(converter(plain("2.0.0", V1, V2).wanted(installed))).isEqualTo("ops");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            annotations: {reckon.dev/installed-by: shop}  | true
            annotations: {reckon.dev/installed-by: other} | false
            labels: {helm.sh/chart: shop-1.0.0}           | true
            labels: {helm.sh/chart: shop-keeper-1.0.0}    | false
            labels: {}                                    | false
            """)
    void knowsItsOwn(String marks, boolean ours) {
        JsonObject installed = crd(V2);
        installed.add("metadata", Documents.parse(marks));

        assertThat(plain("1.0.0", V1).isOurs(installed)).isEqualTo(ours);
    }
}
