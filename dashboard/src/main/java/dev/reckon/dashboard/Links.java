package dev.reckon.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.reckon.Ref;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.State;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.web.util.UriUtils;

/** The URLs that pages link to. Public methods are for templates. */
record Links(String home) {
    public String asset(String name) {
        return home + "/assets/" + name;
    }

    public String resource(ResourceView resource) {
        return home + Target.of(resource).path();
    }

    public String resource(String reconciler, String namespace, String name) {
        return home + new Target(reconciler, new Ref(namespace, name)).path();
    }

    public String resourcesThat(String cause) {
        return matching(Map.of("cause", cause));
    }

    public String resourcesWithOtherCauses() {
        return resourcesThat(ResourceQuery.OTHER_CAUSES);
    }

    public String api(ResourceView resource) {
        return home + "/api" + Target.of(resource).path();
    }

    public String resources() {
        return home + "/resources";
    }

    public String resourcesOf(String reconciler) {
        return matching(Map.of("reconciler", reconciler));
    }

    public String resourcesIn(String reconciler, State state) {
        return matching(Map.of("reconciler", reconciler, "state", Replies.wireName(state)));
    }

    String matching(Map<String, String> parameters) {
        return resources() + query(parameters);
    }

    static String query(Map<String, String> parameters) {
        return parameters.isEmpty()
                ? ""
                : new TreeMap<>(parameters)
                        .entrySet().stream()
                                .map(entry -> entry.getKey() + "=" + UriUtils.encode(entry.getValue(), UTF_8))
                                .collect(joining("&", "?", ""));
    }
}
