package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.support.Texts;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code Warning} headers of the API server. For those on unknown fields it must parse a body twice, so it is asked
 * to only until a body of the same shape has drawn none.
 */
final class Warnings {
    private static final Logger LOG = LoggerFactory.getLogger(Warnings.class);
    private static final Pattern HEADER = Pattern.compile("299 \\S+ \"(.*)\"");
    private static final int MOST = 2000;

    private final Set<Long> cleanShapes = ConcurrentHashMap.newKeySet();
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    void prepare(Call call) {
        if (call.body != null && !call.verb.equals("delete")) {
            KindId kind = requireNonNull(call.resource).kind();
            call.shape = shape(call.body, Objects.hash(kind.group(), kind.version(), kind.name(), call.subresource));
            call.param("fieldValidation", cleanShapes.contains(call.shape) ? "Ignore" : "Warn");
        }
    }

    void heard(Call call, List<String> headers) {
        if (headers.isEmpty()) {
            if (call.body != null) {
                add(cleanShapes, call.shape);
            }
            return;
        }
        List<String> texts = headers.stream()
                .map(header -> {
                    Matcher parts = HEADER.matcher(header);
                    return Texts.shorten(
                            call.redact(parts.matches() ? parts.group(1).replaceAll("\\\\(.)", "$1") : header));
                })
                .toList();
        call.warnings = texts;
        if (!call.query.containsKey("dryRun")) {
            texts.stream()
                    .filter(text -> add(logged, text))
                    .forEach(text -> LOG.warn("The API server warns of the request to {}: {}", call.action(), text));
        }
    }

    private static <T> boolean add(Set<T> bounded, T element) {
        if (bounded.size() >= MOST) {
            bounded.clear();
        }
        return bounded.add(element);
    }

    /** Digests the keys of a value and not its values, nor how many elements of one shape a list has. */
    private static long shape(JsonElement value, long seed) {
        long shape = seed;
        if (value instanceof JsonObject object) {
            for (Map.Entry<String, JsonElement> member : object.entrySet()) {
                shape += shape(
                        member.getValue(), Digest.combine(seed, member.getKey().hashCode()));
            }
        } else if (value instanceof JsonArray list) {
            Set<Long> seen = new HashSet<>();
            for (JsonElement element : list) {
                long each = shape(element, seed + 1);
                shape += seen.add(each) ? each : 0;
            }
        }
        return shape;
    }
}
