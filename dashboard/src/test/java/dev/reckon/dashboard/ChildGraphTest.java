package dev.reckon.dashboard;

import static dev.reckon.dashboard.Scenes.child;
import static dev.reckon.internal.view.ChildState.CREATED;
import static dev.reckon.internal.view.ChildState.READY;
import static dev.reckon.internal.view.ChildState.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.history.ChildView;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChildGraphTest {
    @Test
    void keepsAChainOnOneLine() {
        ChildGraph graph = new ChildGraph(Scenes.children());

        assertThat(graph.columns())
                .map(column ->
                        column.stream().map(c -> c == null ? "" : c.kind()).toList())
                .containsExactly(
                        List.of("Secret", "PersistentVolume"),
                        List.of("", "PersistentVolumeClaim"),
                        List.of("", "StatefulSet"));
        assertThat(graph.edges()).map(ChildGraph.Edge::met).containsExactly(true, false, true);
    }

    @Test
    void leadsAnEdgeAroundACardInItsWay() {
        ChildGraph graph = new ChildGraph(List.of(
                child("K", "a", READY, 0), child("K", "b", READY, 1, "K a"), child("K", "c", READY, 2, "K a", "K b")));

        assertThat(graph.height()).isEqualTo(2);
        assertThat(graph.edges().get(1).path()).contains("1.00 1.5L1.86 1.5");
    }

    @Test
    void survivesANeedThatIsNoLongerThere() {
        ChildGraph graph = new ChildGraph(List.of(child("K", "b", READY, 1, "K gone")));

        assertThat(graph.total()).isEqualTo(1);
        assertThat(graph.edges()).isEmpty();
    }

    @Test
    void showsTheBlockingChildAmongHundreds() {
        List<ChildView> children = new ArrayList<>();
        IntStream.range(0, 500).forEach(i -> children.add(child("Pod", "p" + i, CREATED, 0)));
        children.add(child("Pod", "last", WAITING, 0));

        ChildGraph graph = new ChildGraph(children);

        assertThat(graph.loose().get(0).name()).isEqualTo("last");
        assertThat(graph.hidden()).isEqualTo(441);
    }
}
