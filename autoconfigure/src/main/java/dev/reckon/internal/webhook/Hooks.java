package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.spec.WebhookSpec;
import dev.reckon.internal.support.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hooks of an application, by their paths. */
final class Hooks {
    private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);
    private static final int MOST_AT_ONCE = 32;
    private static final int LARGEST_ADMISSION = 8 << 20;
    // A list is converted in one review.
    private static final int LARGEST_CONVERSION = 64 << 20;

    /** A hook that is slow uses up its own places, and no other's. */
    record Endpoint(WebhookSpec spec, Function<JsonObject, Answer> review, Semaphore places) {
        int largestBody() {
            return spec.role() == WebhookSpec.Role.CONVERT ? LARGEST_CONVERSION : LARGEST_ADMISSION;
        }
    }

    private final Map<String, Endpoint> endpoints = new TreeMap<>();

    Hooks(List<WebhookSpec> specs, Function<WebhookSpec, Object> beans) {
        Map<String, Conversion> conversions = new HashMap<>();
        for (WebhookSpec spec : specs) {
            Object bean = beans.apply(spec);
            Conversion conversion = conversions.computeIfAbsent(spec.resource(), unused -> new Conversion());
            Function<JsonObject, Answer> review =
                    request -> new AdmissionReview<>(spec, spec.subject(), bean, conversion, request).answer();
            if (spec.role() == WebhookSpec.Role.CONVERT) {
                conversion.add(spec, bean);
                review = request -> convert(conversion, request);
            }
            endpoints.put(spec.path(), new Endpoint(spec, review, new Semaphore(MOST_AT_ONCE)));
        }
    }

    @Nullable
    Endpoint at(String path) {
        return endpoints.get(path);
    }

    private static Answer convert(Conversion conversion, JsonObject request) {
        JsonObject response = Trees.of("uid", Trees.text(request, "uid"));
        JsonArray converted = new JsonArray();
        for (JsonElement object : Trees.array(request, "objects")) {
            try {
                converted.add(conversion.convert(Trees.object(object), Trees.text(request, "desiredAPIVersion")));
            } catch (Throwable thrown) {
                String subject = Trees.text(object, "kind") + " "
                        + new Ref(Trees.text(object, "metadata", "namespace"), Trees.text(object, "metadata", "name"));
                LOG.error("Cannot convert {} to {}.", subject, Trees.text(request, "desiredAPIVersion"), thrown);
                response.add(
                        "result",
                        Trees.of(
                                "status",
                                "Failure",
                                "message",
                                Texts.shorten("The converter failed on " + subject + " with " + thrown
                                        + ". Correct it through its stored version, or the converter.")));
                return new Answer(
                        response,
                        Answer.Result.ERROR,
                        subject,
                        List.of("It threw " + thrown.getClass().getSimpleName() + "."));
            }
        }
        response.add("convertedObjects", converted);
        response.add("result", Trees.of("status", "Success"));
        return new Answer(response, Answer.Result.ALLOWED, "", List.of());
    }
}
