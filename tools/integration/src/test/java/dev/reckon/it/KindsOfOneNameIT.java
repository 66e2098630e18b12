package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Untyped;
import dev.reckon.internal.history.ChildView;
import io.kubernetes.client.openapi.models.V1Service;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Kinds of different API groups may have one name. */
class KindsOfOneNameIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1", name = "Service")
    static final class OtherService extends Untyped {}

    @Operator(owns = {V1Service.class, OtherService.class})
    static final class Both extends Scripted<Widget> {}

    private static final String OTHERS = "services.test.reckon.dev";

    private final Both both = new Both();

    @BeforeEach
    void install() {
        kube.installCrds(Crds.of("Service", false));
    }

    @Test
    void bothCanBeDeclaredAndEachHasItsOwnIdOnTheDashboard() {
        both.logic = (widget, pass) ->
                pass.after(pass.apply(Manifests.service("web"))).apply("web", new OtherService());
        App app = start(both);

        readyWidget("a", "{}");

        List<ChildView> children = app.entry("a").children();
        assertThat(children)
                .map(ChildView::id)
                .containsExactly("Service " + namespace + "/web", "Service.test.reckon.dev " + namespace + "/web");
        assertThat(children.get(1).after()).containsExactly(children.get(0).id());
    }

    @Test
    void oneThatIsReplacedByTheOtherIsPruned() {
        both.logic = (widget, pass) -> pass.with(ChildOption.PRUNE)
                .apply("web", widget.spec().count() == 0 ? new OtherService() : Manifests.service("web"));
        start(both);
        readyWidget("a", "{}");
        kube.get(OTHERS, "web");

        edit("a", "{count: 1}");

        kube.awaitGone(OTHERS, "web");
        assertThat(kube.request("GET", "/api/v1/namespaces/" + namespace + "/services/web", "")
                        .has("metadata.deletionTimestamp"))
                .isFalse();
    }
}
