package dev.reckon.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.io.File;
import java.net.http.HttpClient;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelfContainedTest {
    @ParameterizedTest
    @ValueSource(classes = {Computing.class, Configured.class})
    void reconcilerThatOnlyComputesIsSelfContained(Class<?> type) {
        assertThat(SelfContained.is(type)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Injected.class,
                Inheriting.class,
                ThroughAHelper.class,
                ThroughAReference.class,
                ThroughAStaticField.class
            })
    void anyWayToTheOutsideCounts(Class<?> type) {
        assertThat(SelfContained.is(type)).isFalse();
    }
}

// A class file names the classes that it is nested with, so each of these stands alone.
class Computing implements Reconciler<V1ConfigMap> {
    record Size(int bytes) {}

    @Override
    public void reconcile(V1ConfigMap map, Pass pass) {
        List<Size> sizes = map.getData().values().stream()
                .map(text -> new Size(text.getBytes(UTF_8).length))
                .toList();
        pass.apply("sizes", new V1ConfigMap().putDataItem("all", "They are " + sizes));
        pass.prune();
    }
}

class Configured extends Computing {
    String image = "app";
}

class Injected extends Computing {
    Runnable service;
}

class Inheriting extends Injected {}

class ThroughAHelper extends Computing {
    @Override
    public void reconcile(V1ConfigMap map, Pass pass) {
        Helper.call();
    }
}

final class Helper {
    private Helper() {}

    static void call() {
        HttpClient.newHttpClient();
    }
}

class ThroughAReference extends Computing {
    @Override
    public void reconcile(V1ConfigMap map, Pass pass) {
        map.getData().keySet().stream().map(File::new).forEach(File::delete);
    }
}

class ThroughAStaticField extends Computing {
    static Runnable service;
}
