package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.Config;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that the engine's threads call can throw anything, and none of it may stop the operator. */
class UnexpectedErrorsIT extends OnACluster {
    @ParameterizedTest
    @ValueSource(strings = {"start", "open", "close", "error", "stop"})
    void errorFromAnObservationHandlerCostsNoPassAndNoWorker(String when) {
        Consumer<String> hook = moment -> {
            if (moment.equals(when)) {
                throw new NoClassDefFoundError("thrown by the test");
            }
        };
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onStart(Observation.Context context) {
                hook.accept("start");
            }

            @Override
            public void onScopeOpened(Observation.Context context) {
                hook.accept("open");
            }

            @Override
            public void onScopeClosed(Observation.Context context) {
                hook.accept("close");
            }

            @Override
            public void onError(Observation.Context context) {
                hook.accept("error");
            }

            @Override
            public void onStop(Observation.Context context) {
                hook.accept("stop");
            }
        });
        properties.put("reckon.workers", "1");
        script.logic = (widget, pass) -> {
            if (script.passes.get() == 1) {
                throw new IOException("flaky");
            }
            page(widget, pass);
        };
        App app = start(script, observations);

        readyWidget("a", "{text: one}");
        edit("a", "{text: two}");

        kube.await("configmaps", "a", map -> map.text("data.key").equals("two"));
        assertThat(app.isLive()).isTrue();
    }

    @Test
    void errorOnTheThreadOfAWatchEndsNeitherTheWatchNorLiveness() throws IOException {
        AtomicBoolean armed = new AtomicBoolean();
        ApiClient client = Config.fromConfig(proxy.kubeconfig(namespace).toString());
        client.setHttpClient(client.getHttpClient()
                .newBuilder()
                .addInterceptor(chain -> {
                    if (chain.request().url().queryParameter("watch") != null && armed.getAndSet(false)) {
                        throw new AssertionError("thrown by the test");
                    }
                    return chain.proceed(chain.request());
                })
                .build());
        script.logic = OnACluster::page;
        App app = start(script, client);
        readyWidget("a", "{text: one}");

        armed.set(true);
        proxy.cutWatches("widgets");
        eventually(() -> assertThat(armed).isFalse());
        edit("a", "{text: two}");
        kube.await("configmaps", "a", map -> map.text("data.key").equals("two"));

        assertThat(app.isLive()).isTrue();
    }
}
