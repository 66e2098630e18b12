package dev.reckon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.webhook.Conversion;
import dev.reckon.internal.webhook.VersionSchemas;
import dev.reckon.internal.webhook.WebhookSpec;
import dev.reckon.webhook.Converter;
import io.kubernetes.client.common.KubernetesObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;

/**
 * Fuzzes a converter with objects from the schemas of its generated CRD. The system property
 * {@code reckon.testing.seed} chooses other objects.
 *
 * <pre>{@code
 * RoundTrips.check(new ScheduleConverter(), "spec.timeZone");
 * }</pre>
 */
public final class RoundTrips {
    private static final int OBJECTS = 300;

    private final Conversion conversion;
    private final List<String> oneSided;
    private final long seed = Long.getLong("reckon.testing.seed", 1);

    private RoundTrips(Conversion conversion, List<String> oneSided) {
        this.conversion = conversion;
        this.oneSided = oneSided;
    }

    /**
     * Converts 300 random objects of each version to the other and back. It also converts parts of them, as the API
     * server does for a server-side apply.
     *
     * @param oneSided the paths of fields that only one version has, which Reckon keeps in an annotation. They leave
     *     out list indexes.
     * @throws AssertionError with a small object of which the converter loses anything else, or on which it throws
     */
    public static void check(Converter<?, ?> converter, String... oneSided) {
        WebhookSpec spec = WebhookSpec.of(converter.getClass()).stream()
                .filter(each -> each.role() == WebhookSpec.Role.CONVERT)
                .findFirst()
                .orElseThrow();
        JsonObject crd;
        try {
            crd = Documents.parse(new ClassPathResource("META-INF/reckon/crds/" + spec.resource() + ".yaml")
                    .getContentAsString(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The CRD " + spec.resource() + " is not on the class path. Add the manifests plugin to the build.",
                    e);
        }
        VersionSchemas schemas = new VersionSchemas(crd);
        RoundTrips trips = new RoundTrips(new Conversion(() -> schemas).add(spec, converter), List.of(oneSided));
        trips.fuzz(crd, spec.subject(), spec.hub());
        trips.fuzz(crd, spec.hub(), spec.subject());
    }

    private void fuzz(
            JsonObject crd, Class<? extends KubernetesObject> from, Class<? extends KubernetesObject> through) {
        JsonObject schema = Trees.array(crd, "spec", "versions").asList().stream()
                .filter(version ->
                        Trees.text(version, "name").equals(KindId.of(from).version()))
                .map(version -> Trees.object(version, "schema", "openAPIV3Schema"))
                .findFirst()
                .orElseThrow();
        Trees.object(schema, "properties", "status", "properties").keySet().removeAll(Marks.STATUS_FIELDS);
        RandomObjects objects = new RandomObjects(seed);
        for (int i = 0; i < OBJECTS; i++) {
            JsonElement object = requireNonNull(objects.of(schema));
            if (fault(object, from, through) != null) {
                JsonElement smallest = Stream.iterate(
                                Optional.of(object),
                                Optional::isPresent,
                                each -> RandomObjects.smaller(each.orElseThrow(), schema).stream()
                                        .filter(less -> fault(less, from, through) != null)
                                        .findFirst())
                        .flatMap(Optional::stream)
                        .reduce(object, (larger, smaller) -> smaller);
                throw new AssertionError("With the seed " + seed + ", the trip of this "
                        + KindId.of(from).version() + " object through "
                        + KindId.of(through).version() + " " + fault(smallest, from, through) + "\n" + smallest);
            }
        }
    }

    private @Nullable String fault(
            JsonElement content, Class<? extends KubernetesObject> from, Class<? extends KubernetesObject> through) {
        JsonObject object = Trees.object(content).deepCopy();
        object.addProperty("apiVersion", KindId.of(from).apiVersion());
        object.addProperty("kind", KindId.of(from).name());
        object.add("metadata", Trees.of("name", "example"));
        JsonObject back;
        try {
            back = conversion.plainly(
                    conversion.plainly(object, KindId.of(through).apiVersion()),
                    KindId.of(from).apiVersion());
        } catch (RuntimeException e) {
            return "throws " + e + ":";
        }
        // Both go through the class, which has its own way to write a quantity or a missing number.
        List<String> lost = new ArrayList<>();
        compare(asRead(object, from), asRead(back, from), "", lost);
        return lost.isEmpty()
                ? faultOfParts(object, through)
                : "changes " + lost + ". Convert it, or if the other version has no such field, name it in the check:";
    }

    /** The server takes a field that is missing from a converted part for one that nobody wants, and removes it. */
    private @Nullable String faultOfParts(JsonObject object, Class<? extends KubernetesObject> through) {
        String from = Trees.text(object, "apiVersion");
        JsonObject bare = object.deepCopy();
        bare.remove("spec");
        conversion.forServer(bare, KindId.of(through).apiVersion());
        for (String removed : Trees.object(object, "spec").keySet()) {
            JsonObject part = object.deepCopy();
            Trees.object(part, "spec").remove(removed);
            JsonObject back = conversion.forServer(
                    conversion.forServer(part, KindId.of(through).apiVersion()), from);
            for (String kept : Trees.object(part, "spec").keySet()) {
                if (Trees.at(back, "spec", kept) == null) {
                    return "loses spec." + kept + " if it comes without spec." + removed
                            + ", as it may in a server-side apply. Let the converter take that null:";
                }
            }
        }
        return null;
    }

    private static JsonObject asRead(JsonObject object, Class<? extends KubernetesObject> type) {
        return Codec.encode(Codec.decode(Trees.bytes(object), type, "the object"));
    }

    private void compare(@Nullable JsonElement before, @Nullable JsonElement after, String path, List<String> lost) {
        if (oneSided.contains(path) || Trees.same(before, after)) {
            return;
        } else if (before instanceof JsonArray list
                && after instanceof JsonArray other
                && list.size() == other.size()) {
            IntStream.range(0, list.size()).forEach(i -> compare(list.get(i), other.get(i), path, lost));
        } else if (before instanceof JsonObject || after instanceof JsonObject) {
            Stream.concat(Trees.object(before).keySet().stream(), Trees.object(after).keySet().stream())
                    .distinct()
                    .forEach(key -> compare(
                            Trees.at(before, key),
                            Trees.at(after, key),
                            path.isEmpty() ? key : path + "." + key,
                            lost));
        } else if (!lost.contains(path)) {
            lost.add(path);
        }
    }
}
