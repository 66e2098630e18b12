package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a reconciler does with its users' templates. */
class UsersSpecIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1", name = "Widget")
    static final class Templated extends CustomResource<Templated.Spec, Void> {
        record Spec(V1ConfigMap template, Map<String, String> settings, int count) {}
    }

    @Operator(owns = V1ConfigMap.class)
    static class Templates extends Scripted<Templated> {}

    private final Templates operator = new Templates();

    @ParameterizedTest
    @ValueSource(strings = {"apply", "create", "part"})
    void changeToWhatIsHandedToAChildIsNotWrittenBackButADeliberateOneIs(String way) {
        operator.logic = (widget, pass) -> {
            V1ConfigMap template = widget.spec().template();
            template.getMetadata().putLabelsItem("app", "mine");
            if (way.equals("create")) {
                pass.create(template);
            } else {
                pass.apply(
                        "child",
                        way.equals("apply")
                                ? template
                                : data("1")
                                        .metadata(new V1ObjectMeta()
                                                .labels(template.getMetadata().getLabels())));
            }
            widget.spec().settings().put("in-place", "yes");
            widget.spec(new Templated.Spec(template, widget.spec().settings(), 7));
        };
        start(operator);

        Json widget = readyWidget("a", "{template: {metadata: {generateName: child-}}, settings: {}}");

        assertThat(widget.has("spec.template.metadata.labels")).isFalse();
        assertThat(widget.text("spec.settings.in-place") + widget.number("spec.count"))
                .isEqualTo("yes7");
        assertThat(kube.list("configmaps", "app=mine")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void confinedChildCannotNameAnotherNamespace(boolean created) {
        Kube elsewhere = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + elsewhere.namespace());
        operator.logic = (widget, pass) -> {
            if (created) {
                pass.create(widget.spec().template());
            } else {
                pass.apply(widget.spec().template());
            }
        };
        start(operator);
        widget("a", "{template: {metadata: {name: child, namespace: " + elsewhere.namespace() + "}}}");

        assertThat(awaitNotReady("a", "must be in the namespace " + namespace).text("reason"))
                .isEqualTo("TerminalError");
        assertThat(elsewhere.list("configmaps")).isEmpty();
    }
}
