package dev.reckon.sample.etcd;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.reckon.Ref;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodCondition;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One cluster as its leader sees it at the start of a pass, through etcd's JSON gateway. Members go by their ordinals.
 */
final class Etcd {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private static final int MOST_MEMBERS = 9;

    private final Addresses addresses;
    private final NavigableMap<Integer, JsonObject> members = new TreeMap<>();
    private int leader = -1;

    /** Asks the given members for the leader, and the leader for the members. */
    Etcd(Addresses addresses, List<Integer> known) throws InterruptedException {
        this.addresses = addresses;
        for (int member : known) {
            JsonObject status = call(member, "maintenance/status", Map.of());
            JsonObject list = status != null
                            && status.has("leader")
                            && status.get("leader")
                                    .equals(status.getAsJsonObject("header").get("member_id"))
                    ? call(member, "cluster/member/list", Map.of())
                    : null;
            if (list != null) {
                leader = member;
                list.getAsJsonArray("members").forEach(each -> note(each.getAsJsonObject()));
                return;
            }
        }
    }

    /** Returns null if there is none, and then nothing is known of the members either. */
    @Nullable
    String leader() {
        return leader < 0 ? null : addresses.cluster().member(leader);
    }

    List<Integer> members() {
        return List.copyOf(members.keySet());
    }

    long voters() {
        return members.values().stream()
                .filter(member -> !member.has("isLearner"))
                .count();
    }

    /** Adds a member with no vote, so that the majority does not depend on it before it has caught up. */
    void addLearner(int member) throws InterruptedException {
        call(leader, "cluster/member/add", Map.of("peerURLs", List.of(addresses.peer(member)), "isLearner", true));
    }

    /** Gives the learners their votes. etcd refuses that for one that has not caught up. */
    void promoteLearners() throws InterruptedException {
        for (JsonObject member : members.values()) {
            if (member.has("isLearner")) {
                call(leader, "cluster/member/promote", Map.of("ID", member.get("ID")));
            }
        }
    }

    /** Returns whether a Pod is known not to lead. If it leads, another is asked to, which the next pass will see. */
    boolean handOver(V1Pod pod) throws InterruptedException {
        Optional<Integer> heir =
                members.keySet().stream().filter(member -> member != leader).findFirst();
        if (ordinal(pod) == leader && heir.isPresent()) {
            call(leader, "maintenance/transfer-leadership", Map.of("targetID", idOf(heir.get())));
            return false;
        }
        // With no leader, a member that does not answer has nothing to hand over, and may be what keeps the others from
        // a quorum.
        return leader >= 0
                || pod.getStatus() == null
                || requireNonNullElse(pod.getStatus().getConditions(), List.<V1PodCondition>of()).stream()
                        .noneMatch(each -> each.getType().equals("Ready")
                                && each.getStatus().equals("True"));
    }

    /** Returns whether a Pod is known to be no member any more. */
    boolean remove(V1Pod pod) throws InterruptedException {
        return leader >= 0
                && (!members.containsKey(ordinal(pod))
                        || call(leader, "cluster/member/remove", Map.of("ID", idOf(ordinal(pod)))) != null);
    }

    private JsonElement idOf(int member) {
        return requireNonNull(members.get(member)).get("ID");
    }

    private static int ordinal(V1Pod pod) {
        return Integer.parseInt(Ref.of(pod).name().replaceFirst(".*-", ""));
    }

    // By its address, as a member has no name before it has started.
    private void note(JsonObject member) {
        String url = member.getAsJsonArray("peerURLs").get(0).getAsString();
        IntStream.range(0, MOST_MEMBERS)
                .filter(each -> addresses.peer(each).equals(url))
                .forEach(each -> members.put(each, member));
    }

    /** Returns null if the member does not answer or refuses, both of which are routine while a cluster changes. */
    private @Nullable JsonObject call(int member, String method, Map<String, ?> body) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(addresses.client(member) + "/v3/" + method))
                .timeout(TIMEOUT)
                .POST(HttpRequest.BodyPublishers.ofString(new Gson().toJson(body)))
                .build();
        try {
            HttpResponse<String> reply = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            return reply.statusCode() == 200
                    ? JsonParser.parseString(reply.body()).getAsJsonObject()
                    : null;
        } catch (IOException down) {
            return null;
        }
    }
}
