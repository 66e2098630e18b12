package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A request as the API server's audit log has it. It is parsed only when asked, which is after the timed part. */
record Call(String line) {
    boolean isContenders() {
        return line.contains("\"username\":\"" + Lab.USER + "\"");
    }

    boolean isStatusWrite() {
        return line.contains("\"subresource\":\"status\"") && isOk() && isWrite();
    }

    boolean isOk() {
        return line.contains("\"code\":200");
    }

    boolean isWrite() {
        // Asking for a permission is a create, though it stores nothing.
        return (has("patch") || has("create") || has("update") || has("delete"))
                && !names("resource", "selfsubjectaccessreviews");
    }

    boolean has(String verb) {
        return line.contains("\"verb\":\"" + verb + "\"");
    }

    boolean names(String field, String value) {
        return line.contains("\"" + field + "\":\"" + value + "\"");
    }

    /** Whether it is about single objects or namespaces, unlike discovery and an informer's list and watch. */
    boolean isWork() {
        Json event = Json.parse(line);
        return event.has("objectRef")
                && (event.has("objectRef.namespace") || event.has("objectRef.name") || !(has("list") || has("watch")));
    }

    String summary() {
        Json event = Json.parse(line);
        String subresource = event.text("objectRef.subresource");
        return event.text("verb") + " " + event.text("objectRef.resource")
                + (subresource.isEmpty() ? "" : "/" + subresource) + " " + event.text("responseStatus.code");
    }

    /** From the arrival of the earliest of some requests to the end of the latest of others. */
    static double millis(List<Call> from, List<Call> to) {
        Instant end = to.stream()
                .map(call -> call.time("stageTimestamp"))
                .max(Instant::compareTo)
                .orElseThrow();
        return Duration.between(firstArrival(from), end).toNanos() / 1e6;
    }

    static Instant firstArrival(List<Call> calls) {
        return calls.stream()
                .map(call -> call.time("requestReceivedTimestamp"))
                .min(Instant::compareTo)
                .orElseThrow();
    }

    private Instant time(String field) {
        return Instant.parse(Json.parse(line).text(field));
    }
}
