package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores, replacements and renames, after which a UID or a name no longer says whose child an object is. */
class LostTiesIT extends OnACluster {
    private static final String[] CHILD_KINDS = {"secrets", "configmaps", "pods"};

    @Operator(
            name = "renamed",
            owns = {V1ConfigMap.class, V1Secret.class, V1Pod.class})
    static class Renamed extends Scripted<Widget> {}

    @Operator(
            name = "renamed",
            formerNames = "script",
            owns = {V1ConfigMap.class, V1Secret.class, V1Pod.class})
    static class Heir extends Scripted<Widget> {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Keeper extends CustomResource<Map<String, String>, Void> {}

    @Operator(owns = V1ConfigMap.class)
    static class Keepers extends Scripted<Keeper> {}

    private static void family(Widget widget, Pass pass) {
        Child<?> secret = pass.once(
                V1Secret.class,
                "a-auth",
                () -> new V1Secret().putStringDataItem("key", UUID.randomUUID().toString()));
        pass.after(secret).apply("a-config", data("1").putDataItem(widget.spec().text(), "x"));
        pool(widget, pass);
    }

    /** Returns an object as a backup holds it. */
    private static String backedUp(Json object, String namespace, String... lost) {
        JsonObject tree = JsonParser.parseString(object.toJson()).getAsJsonObject();
        JsonObject metadata = tree.getAsJsonObject("metadata");
        tree.remove("status");
        metadata.keySet().retainAll(Set.of("name", "generateName", "labels", "annotations", "finalizers"));
        metadata.addProperty("namespace", namespace);
        if (metadata.has("annotations")) {
            JsonObject marks = metadata.getAsJsonObject("annotations");
            marks.keySet().removeAll(Set.of(lost));
            if (lost.length > 0 && marks.has("reckon.dev/self")) {
                // Format 1 gave every child an order.
                marks.asMap().putIfAbsent("reckon.dev/order", new JsonPrimitive("0"));
            }
        }
        return tree.toString();
    }

    private List<Json> children(Kube where) {
        return Stream.of(CHILD_KINDS).flatMap(kind -> where.list(kind).stream()).toList();
    }

    private void assertOwnsExactly(Kube where, List<Json> children) {
        String uid = where.awaitReady("widgets", "a").uid();
        proxy.awaitSilence(QUIET);
        assertThat(children(where))
                .allMatch(child -> child.text(
                                child.name().endsWith("-auth")
                                        ? "metadata.annotations['reckon.dev/owner-uid']"
                                        : "metadata.ownerReferences[0].uid")
                        .equals(uid))
                .map(child -> child.name() + child.text("data.key"))
                .isEqualTo(children.stream()
                        .map(child -> child.name() + child.text("data.key"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"in place", "from format 1", "in another namespace"})
    void restoredPrimaryTakesItsChildrenBackWithTheirFields(String how) {
        Kube target = how.equals("in another namespace") ? kube.newNamespace() : kube;
        properties.put("reckon.namespaces", namespace + "," + target.namespace());
        App first = run(LostTiesIT::family);
        Json primary = readyWidget("a", "{count: 3, text: old}");
        List<Json> children = children(kube);
        first.close();
        if (target.equals(kube)) {
            kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
            Stream.concat(Stream.of(primary), children.stream())
                    .forEach(object -> kube.delete(object.text("kind"), object.name()));
        }
        start(script);
        String[] lost = how.equals("from format 1")
                ? new String[] {"reckon.dev/owner", "reckon.dev/owner-api-version", "reckon.dev/after"}
                : new String[0];
        children.forEach(child -> target.as("velero").create(backedUp(child, target.namespace(), lost)));
        target.as("velero").create(backedUp(primary, target.namespace()));
        assertOwnsExactly(target, children);

        target.patch("widgets", "a", "{spec: {text: new}}");
        target.await("configmaps", "a-config", map -> map.map("data").keySet().equals(Set.of("key", "new")));
        target.delete("widgets", "a");
        target.awaitGone("widgets", "a");
        assertThat(children(target)).isEmpty();
        assertThat(children(kube)).hasSize(target.equals(kube) ? 0 : children.size());
    }

    @Test
    void podsThatAreRestoredAfterTheirPoolAreCountedIn() {
        run(OnACluster::pool);
        readyWidget("a", "{count: 1}");
        Json pod = kube.list("pods").get(0);
        kube.delete("widgets", "a");
        kube.delete("pods", pod.name());
        readyWidget("a", "{count: 1}");

        kube.create(backedUp(pod, namespace));

        kube.awaitList("pods", pods -> pods.size() == 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void copiesOfALivingPoolsPodsAreLeftAlone(boolean formatOne) {
        Kube elsewhere = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + elsewhere.namespace());
        App app = run(OnACluster::pool);
        readyWidget("a", "{count: 2}");
        String[] lost = formatOne
                ? new String[] {"reckon.dev/owner", "reckon.dev/owner-api-version", "reckon.dev/self"}
                : new String[0];
        settle();

        kube.list("pods").forEach(pod -> elsewhere.create(backedUp(pod, elsewhere.namespace(), lost)));

        proxy.awaitSilence(QUIET);
        app.nudge("a");
        assertThat(proxy.writes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replacedChildIsMended(boolean whileDown) {
        App app = run((widget, pass) -> {
            pass.apply("applied", data("1").putDataItem("same", "1"));
            if (!whileDown) {
                pass.once(V1ConfigMap.class, "once", () -> data("1"));
            }
        });
        readyWidget("a", "{}");
        List<Json> before = kube.list("configmaps");
        if (whileDown) {
            app.close();
        }

        before.forEach(map -> kube.as("kubectl-replace")
                .request(
                        "PUT",
                        "/api/v1/namespaces/" + namespace + "/configmaps/" + map.name(),
                        "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + map.name()
                                + "}, data: {key: theirs, same: '1'}}"));
        if (whileDown) {
            start(script);
        }

        before.forEach(map -> kube.await(
                "configmaps",
                map.name(),
                now -> now.uid().equals(map.uid())
                        && now.has(map.name().equals("once") ? "metadata.labels" : "metadata.ownerReferences")
                        && now.text("data.key").equals(map.name().equals("once") ? "theirs" : "1")));
        kube.awaitReady("widgets", "a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void retainedChildOfALivingPrimaryOfAnotherKindIsNotAdopted(boolean inOneApplication) {
        kube.installCrds(Crds.of("Keeper", true));
        Keepers keepers = new Keepers();
        keepers.logic = (keeper, pass) ->
                pass.with(ChildOption.RETAIN, ChildOption.ADOPT).apply("data", data("keeper"));
        script.logic = (widget, pass) ->
                pass.with(ChildOption.RETAIN, ChildOption.ADOPT).apply("data", data("widget"));
        App app = inOneApplication ? start(script, keepers) : start(script);
        if (!inOneApplication) {
            start(keepers);
        }
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Keeper, metadata: {name: k}}");
        kube.awaitReady("keepers", "k");
        widget("a", "{}");
        awaitNotReady("a", "Keeper " + namespace + "/k");
        assertThat(kube.get("configmaps", "data").text("data.key")).isEqualTo("keeper");

        kube.delete("keepers", "k");

        kube.awaitReady("widgets", "a");
        assertThat(app.isReady()).isTrue();
    }

    @Test
    void renamedReconcilerDoesNoHarmUntilItNamesItsFormerName() {
        App first = run(LostTiesIT::family);
        readyWidget("a", "{count: 2, text: old}");
        List<Json> children = children(kube);
        first.close();
        Renamed renamed = new Renamed();
        renamed.logic = LostTiesIT::family;
        App second = start(renamed);
        awaitNotReady("a", "formerNames = \"script\"");
        eventually(() -> assertThat(logs.warnings(namespace)).anyMatch(line -> line.contains("formerNames")));
        second.close();
        edit("a", "{text: new}");
        App third = start(renamed);
        third.nudge("a");
        third.close();
        assertThat(children(kube)).isEqualTo(children);

        Heir heir = new Heir();
        heir.logic = LostTiesIT::family;
        start(heir);

        assertOwnsExactly(kube, children);
        assertThat(kube.get("configmaps", "a-config").map("data")).containsOnlyKeys("key", "new");
        assertThat(kube.get("widgets", "a").text("metadata.finalizers"))
                .contains("reckon.dev/renamed")
                .doesNotContain("script");
    }

    @Test
    void deletionUnderAFormerNamesFinalizerIsExplainedAndThenFinished() {
        App first = run(LostTiesIT::family);
        readyWidget("a", "{count: 1, text: x}");
        first.close();
        kube.delete("widgets", "a");
        App second = start(new Renamed());
        awaitNotReady("a", "formerNames");
        second.close();

        start(new Heir());

        kube.awaitGone("widgets", "a");
        assertThat(children(kube)).isEmpty();
    }
}
