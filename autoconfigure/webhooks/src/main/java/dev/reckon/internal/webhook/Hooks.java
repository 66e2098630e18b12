package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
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

    Hooks(List<WebhookSpec> specs, Function<WebhookSpec, Object> beans, KubeCluster cluster) {
        Map<String, Conversion> conversions = new HashMap<>();
        for (WebhookSpec spec : specs) {
            Object bean = beans.apply(spec);
            Conversion conversion = conversions.computeIfAbsent(
                    spec.resource(),
                    resource -> new Conversion(
                            specs.stream()
                                            .anyMatch(each -> each.role() == WebhookSpec.Role.CONVERT
                                                    && each.resource().equals(resource))
                                    ? liveSchemas(cluster, resource)
                                    : () -> VersionSchemas.UNKNOWN));
            cluster.discovery().declare(KindId.info(spec.subject()));
            Function<JsonObject, Answer> review = request -> SubresourceReview.isFor(request)
                    ? SubresourceReview.answer(
                            spec,
                            cluster,
                            request,
                            whole -> new AdmissionReview<>(spec, spec.subject(), bean, conversion, whole).answer())
                    : new AdmissionReview<>(spec, spec.subject(), bean, conversion, request).answer();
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

    /** Follows a CRD, and parses each state of it once. */
    private static Supplier<VersionSchemas> liveSchemas(KubeCluster cluster, String resource) {
        record Parsed(StoredObject crd, VersionSchemas schemas) {}
        Ref name = new Ref("", resource);
        cluster.discovery().declare(KindId.info(V1CustomResourceDefinition.class));
        Feed feed = cluster.caches().open(Registration.CRD, name);
        AtomicReference<@Nullable Parsed> last = new AtomicReference<>();
        return () -> {
            StoredObject crd = feed.peek(name);
            Parsed parsed = last.get();
            if (crd != null && (parsed == null || !parsed.crd().isSameState(crd))) {
                parsed = new Parsed(crd, new VersionSchemas(crd.tree()));
                last.set(parsed);
            }
            return parsed == null ? VersionSchemas.UNKNOWN : parsed.schemas();
        };
    }

    private static Answer convert(Conversion conversion, JsonObject request) {
        JsonObject response = Trees.of("uid", Trees.text(request, "uid"));
        JsonArray converted = new JsonArray();
        for (JsonElement object : Trees.array(request, "objects")) {
            try {
                converted.add(conversion.forServer(Trees.object(object), Trees.text(request, "desiredAPIVersion")));
            } catch (Throwable thrown) {
                String subject = Conversion.subject(object);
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
