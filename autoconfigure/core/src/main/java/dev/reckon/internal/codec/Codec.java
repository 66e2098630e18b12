package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.ToNumberPolicy;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import dev.reckon.CustomResource;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1Condition;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Converts between JSON and users' classes, with a private Gson: the client's own is JVM-global and loses data. */
public final class Codec {
    static final Gson GSON = new GsonBuilder()
            .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
            .registerTypeAdapterFactory(new StrictAdapters())
            .registerTypeAdapterFactory(new TimeAdapters())
            .registerTypeAdapterFactory(new OtherFieldsAdapter())
            .registerTypeAdapter(Quantity.class, new QuantityAdapter().nullSafe())
            .registerTypeAdapterFactory(new KotlinDefaults())
            .disableHtmlEscaping()
            .create();

    private static final TypeToken<Map<String, Object>> MAP = new TypeToken<>() {};
    // Reflection keeps a setter that only the codec needs out of the public API.
    private static final Field CONDITIONS =
            requireNonNull(ReflectionUtils.findField(CustomResource.class, "conditions"));

    static {
        CONDITIONS.setAccessible(true);
    }

    private Codec() {}

    /**
     * Returns a new object, which needs no name. Unknown fields are passed over.
     *
     * @param subject what an error calls the object
     * @throws UnfitObjectException if a field has the wrong type
     */
    public static <T> T decode(byte[] json, Class<T> type, Object subject) {
        JsonReader reader = Trees.reader(new String(json, UTF_8));
        TypeAdapter<T> adapter = adapter(type);
        T object;
        try {
            object = adapter.read(reader);
        } catch (IOException e) {
            throw Trees.unreadable(json);
        } catch (UnfitObjectException e) {
            throw e;
        } catch (RuntimeException e) {
            // Gson's messages quote values, so only our own are passed on.
            String field = reader.getPreviousPath().replaceFirst("^\\$\\.?", "").replaceFirst("\\.$", "");
            String why = e instanceof StrictAdapters.Mismatch ? e.getMessage() : "its value is not accepted";
            throw new UnfitObjectException("Field " + field + " of " + subject + " does not fit " + type.getSimpleName()
                    + ": " + why + ". Correct the field, or change the class.");
        }
        if (object instanceof CustomResource) {
            ReflectionUtils.setField(CONDITIONS, object, new Conditions(Span.of(json)));
        }
        return object;
    }

    /** Returns a new tree with only what is set. It never has {@code managedFields}, which belong to the server. */
    public static JsonObject encode(KubernetesObject object) {
        return Encoder.encode(object).getAsJsonObject();
    }

    /** As {@link #encode}, for any value. */
    public static JsonElement encodeValue(@Nullable Object value) {
        return Encoder.encode(value);
    }

    /** As {@link #encode}, with what Reckon keeps in the status of a custom resource that was read. */
    public static JsonObject encodeWithConditions(KubernetesObject object) {
        JsonObject tree = encode(object);
        if (object instanceof CustomResource
                && ReflectionUtils.getField(CONDITIONS, object) instanceof Conditions read) {
            for (String field : List.of("observedGeneration", "conditions")) {
                JsonElement kept = read.ofStatus(field);
                if (kept != null) {
                    Trees.ensure(tree, "status").asMap().putIfAbsent(field, kept);
                }
            }
        }
        return tree;
    }

    /** Returns a tree as plain maps and lists. */
    public static Map<String, Object> toMap(JsonObject tree) {
        return GSON.fromJson(tree, MAP);
    }

    private record Conditions(Span object) implements Supplier<List<V1Condition>> {
        @Override
        public List<V1Condition> get() {
            return List.of(GSON.fromJson(Trees.array(ofStatus("conditions")), V1Condition[].class));
        }

        @Nullable
        JsonElement ofStatus(String field) {
            Span found = Span.memberOf(object.member("status"), field);
            return found == null ? null : found.tree();
        }
    }

    private static <T> TypeAdapter<T> adapter(Class<T> type) {
        try {
            return GSON.getAdapter(type);
        } catch (JsonParseException | IllegalArgumentException e) {
            throw new UnfitObjectException(type.getName() + " cannot be read from JSON. Use records, strings, numbers,"
                    + " enums, lists, maps and java.time values for its fields: " + e.getMessage());
        }
    }
}
