package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Untyped;
import dev.reckon.internal.model.PodTemplates;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Charts and overlays do what Helm and Kubernetes would do with them. */
class ChartsIT extends OnACluster {
    private static Untyped hook(String name, String hook, int weight) {
        Untyped job = Manifests.job(name, "app");
        job.getMetadata()
                .putAnnotationsItem("helm.sh/hook", hook)
                .putAnnotationsItem("helm.sh/hook-weight", String.valueOf(weight));
        return job;
    }

    @Test
    void hooksForAnInstallationRunInTheirOrderAndTheOthersAreLeftOut() {
        closing(new WorkloadSimulator(kube)).automatic();
        App app = run((widget, pass) -> pass.applyAll(List.of(
                hook("after", "post-install,post-upgrade", 0),
                hook("uninstall", "pre-delete", 0),
                Manifests.service("plain"),
                hook("second", "pre-upgrade, pre-install", 5),
                hook("first", "pre-install", -5),
                hook("smoke", "test", 0))));

        readyWidget("a", "{}");
        app.nudge("a");

        assertThat(proxy.requests(request -> request.isApply() && request.status() == 201))
                .map(Request::name)
                .containsExactly("first", "second", "plain", "after");
        assertThat(logs.warnings(namespace)).hasSize(2).anyMatch(line -> line.contains("pre-delete"));
    }

    @Test
    void overlayKnowsTheKeysOfEveryListThatTheApiMerges() {
        Json schemas = kube.request("GET", "/openapi/v3/api/v1", "").at("components.schemas");
        Map<String, List<String>> keys = new TreeMap<>();
        Deque<String> open = new ArrayDeque<>(List.of("io.k8s.api.core.v1.PodSpec"));
        Set<String> seen = new HashSet<>();
        while (!open.isEmpty()) {
            Json properties = schemas.at("['" + open.remove() + "'].properties");
            for (String field : properties.map("").keySet()) {
                List<String> own = properties.list(field + ".x-kubernetes-list-map-keys").stream()
                        .map(key -> key.text(""))
                        .toList();
                if (!own.isEmpty()) {
                    keys.put(field, own);
                }
                Pattern.compile("io\\.k8s\\.api\\.core\\.v1\\.\\w+")
                        .matcher(properties.text(field))
                        .results()
                        .map(MatchResult::group)
                        .filter(seen::add)
                        .forEach(open::add);
            }
        }

        assertThat(PodTemplates.KEYS).isEqualTo(keys);
    }
}
