package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Operator;
import dev.reckon.Ref;
import dev.reckon.internal.model.FieldSelector;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.List;
import org.junit.jupiter.api.Test;

class FieldSelectorsIT extends OnACluster {
    @Operator(
            writes = V1Secret.class,
            selectors = {
                @Operator.Selector(kind = V1Secret.class, fields = "type=example.com/token", labels = "!old"),
                @Operator.Selector(kind = Widget.class, fields = "metadata.name!=skipped")
            })
    static class Tokens extends Scripted<Widget> {}

    @Operator(reads = V1Secret.class, selectors = @Operator.Selector(kind = V1Secret.class, fields = "data=x"))
    static class Unselectable extends Scripted<Widget> {}

    private static V1Secret secret(String name, String type) {
        return new V1Secret().metadata(new V1ObjectMeta().name(name)).type(type);
    }

    @Test
    void narrowsTheWatchAndWhatOwnWritesShow() {
        Tokens operator = new Tokens();
        operator.logic = (widget, pass) -> {
            if (widget.status() == null) {
                pass.create(secret("made", "example.com/token"));
                pass.create(secret("other", "Opaque"));
            }
            List<String> names = pass.list(V1Secret.class).stream()
                    .map(each -> Ref.of(each).name())
                    .toList();
            widget.status(new Widget.Status(String.join(",", names), 0));
        };
        start(operator);
        proxy.holdWatches("secrets");
        widget("skipped", "{}");

        assertThat(readyWidget("a", "{}").text("status.echo")).isEqualTo("made");

        proxy.releaseWatches("secrets");
        kube.create(secret("given", "example.com/token"));
        kube.await("widgets", "a", widget -> widget.text("status.echo").equals("given,made"));
        assertThat(kube.get("widgets", "skipped").has("status")).isFalse();
        assertThat(proxy.openWatches("secrets"))
                .singleElement()
                .satisfies(watch -> assertThat(watch.query()).containsEntry("fieldSelector", "type=example.com/token"));
    }

    @Test
    void fieldThatTheServerCannotSelectIsNamed() {
        App app = launch(new Unselectable());

        eventually(() ->
                assertThat(app.overview().problems()).anyMatch(problem -> problem.contains("not supported: data")));
        assertThatThrownBy(() -> FieldSelector.parse("type in (a)")).hasMessageContaining("is not a field selector");
    }
}
