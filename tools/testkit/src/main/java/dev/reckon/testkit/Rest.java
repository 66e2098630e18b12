package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The administrator's JSON requests, in which a refusal is an exception. */
final class Rest {
    static final String JSON = "application/json";
    static final String MERGE_PATCH = "application/merge-patch+json";
    static final String APPLY_PATCH = "application/apply-patch+yaml";

    private final ApiServer api;
    private final Consumer<Request> onWrite;

    Rest(ApiServer api, Consumer<Request> onWrite) {
        this.api = api;
        this.onWrite = onWrite;
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Text that is not JSON becomes a JSON string. */
    static JsonElement parse(String text) {
        try {
            return text.isBlank() ? Json.MISSING.tree() : Documents.GSON.fromJson(text, JsonElement.class);
        } catch (JsonParseException e) {
            return new JsonPrimitive(text);
        }
    }

    /** The items of built-in lists have no kind, and without it a Secret would not be recognised and hidden. */
    static List<Json> items(ResourceType type, Json list) {
        return list.list("items").stream()
                .map(item -> {
                    JsonObject object = item.tree().getAsJsonObject();
                    object.addProperty("apiVersion", type.apiVersion());
                    object.addProperty("kind", type.kind());
                    return new Json(object);
                })
                .toList();
    }

    ApiServer api() {
        return api;
    }

    Json get(String path) {
        return call("GET", path, JSON, Json.MISSING);
    }

    Optional<Json> find(String path) {
        try {
            return Optional.of(get(path));
        } catch (KubeException e) {
            if (e.status() == 404) {
                return Optional.empty();
            }
            throw e;
        }
    }

    Json call(String method, String path, String contentType, Json body) {
        try {
            var response = api.send(
                    method,
                    path,
                    Map.of("Content-Type", contentType, "User-Agent", "reckon-testkit"),
                    body.exists() ? body.toJson().getBytes(UTF_8) : new byte[0],
                    BodyHandlers.ofString(UTF_8));
            Json reply = new Json(parse(response.body()));
            if (response.statusCode() >= 300) {
                throw new KubeException(method, path, response.statusCode(), reply);
            }
            if (!method.equals("GET")) {
                Request write = new Request(method, path, Map.of(), new byte[0]);
                write.served(response.statusCode(), response.body());
                onWrite.accept(write);
            }
            return reply;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    method + " " + path + " got no answer. Is the control plane closed, or its API server killed?", e);
        }
    }
}
