package dev.reckon.internal.codec;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.ToNumberPolicy;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.reckon.CustomResource;
import dev.reckon.Untyped;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ManagedFieldsEntry;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;

/** Converts between JSON and users' classes, with a private Gson: the client's own is JVM-global and loses data. */
public final class Codec {
    public static final Gson GSON = new GsonBuilder()
            .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
            .registerTypeAdapterFactory(new StrictAdapters())
            .registerTypeAdapterFactory(new TimeAdapters())
            .disableHtmlEscaping()
            .create();

    private static final TypeToken<Map<String, Object>> MAP = new TypeToken<>() {};
    private static final Field CONDITIONS = field(CustomResource.class, "conditions");
    private static final Field UNTYPED_METADATA = field(Untyped.class, "metadata");

    private Codec() {}

    /**
     * Returns a new object. Unknown fields are passed over.
     *
     * @throws UnfitObjectException if a field has the wrong type
     */
    public static <T extends KubernetesObject> T decode(StoredObject raw, Class<T> type) {
        Redactor.decoded(raw);
        T object = Untyped.class.isAssignableFrom(type) ? type.cast(untyped(raw, type)) : typed(raw, type);
        List<V1ManagedFieldsEntry> managedFields = new ArrayList<>();
        for (ManagedFields entry : raw.managedFields()) {
            managedFields.add(entry.toModel());
        }
        object.getMetadata().setManagedFields(managedFields);
        if (object instanceof CustomResource) {
            Supplier<List<V1Condition>> conditions =
                    () -> List.of(GSON.fromJson(Trees.array(raw.tree("status"), "conditions"), V1Condition[].class));
            set(CONDITIONS, object, conditions);
        }
        return object;
    }

    /** Returns a new tree with only what is set. It never has {@code managedFields}, which belong to the server. */
    public static JsonObject encode(KubernetesObject object) {
        if (object instanceof Untyped untyped) {
            JsonObject tree = Encoder.encode(untyped.fields()).getAsJsonObject();
            tree.add("metadata", Encoder.encode(untyped.getMetadata()));
            return tree;
        }
        return Encoder.encode(object).getAsJsonObject();
    }

    /** Reads one YAML or JSON document. Anything but a mapping reads as an empty one. */
    public static JsonObject parseDocument(String text) {
        JsonObject json = asJson(text);
        try {
            return json != null ? json : Trees.object(Encoder.encode(new Yaml(new TimesAsText()).load(text)));
        } catch (YAMLException e) {
            // The parser's own message quotes the text, which may be a Secret's.
            String where = e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? " near line " + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new IllegalArgumentException("The text is not one YAML or JSON document. Check it" + where + ".");
        }
    }

    public static Untyped parseUntyped(String text) {
        JsonObject tree = parseDocument(text);
        Untyped object = new Untyped(Trees.text(tree, "apiVersion"), Trees.text(tree, "kind"));
        if (object.getApiVersion().isEmpty() || object.getKind().isEmpty()) {
            throw new IllegalArgumentException("The text names no kind. Give it an apiVersion and a kind.");
        }
        return fill(object, tree);
    }

    // Not all JSON is YAML to this parser: tabs and escaped slashes are not.
    private static @Nullable JsonObject asJson(String text) {
        JsonReader reader = Trees.reader(text);
        reader.setStrictness(Strictness.STRICT);
        try {
            JsonElement tree = JsonParser.parseReader(reader);
            return reader.peek() == JsonToken.END_DOCUMENT ? Trees.object(tree) : null;
        } catch (JsonParseException | IOException notJson) {
            return null;
        }
    }

    public static Map<String, Object> toMap(JsonObject tree) {
        return GSON.fromJson(tree, MAP);
    }

    private static <T> T typed(StoredObject raw, Class<T> type) {
        KindId kind = raw.kind();
        JsonReader reader = Trees.reader("{\"apiVersion\":\"" + kind.apiVersion() + "\",\"kind\":\"" + kind.name()
                + "\"," + raw.json().substring(1));
        TypeAdapter<T> adapter = adapter(type);
        try {
            return adapter.read(reader);
        } catch (IOException e) {
            throw Trees.tooDeep();
        } catch (RuntimeException e) {
            // Gson's messages quote values, so only our own are passed on.
            String field = reader.getPreviousPath().replaceFirst("^\\$\\.?", "").replaceFirst("\\.$", "");
            String why = e instanceof StrictAdapters.Mismatch ? e.getMessage() : "its value is not accepted";
            throw new UnfitObjectException("Field " + field + " of " + raw + " does not fit " + type.getSimpleName()
                    + ": " + why + ". Correct the field, or change the class.");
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

    private static Untyped untyped(StoredObject raw, Class<?> type) {
        Untyped object = new Untyped(raw.kind().apiVersion(), raw.kind().name());
        if (type != Untyped.class) {
            try {
                var constructor = type.asSubclass(Untyped.class).getDeclaredConstructor();
                constructor.setAccessible(true);
                object = constructor.newInstance();
            } catch (ReflectiveOperationException e) {
                throw new UnfitObjectException(type.getName() + " needs a constructor with no parameters. Add one.");
            }
        }
        return fill(object, raw.tree());
    }

    private static Untyped fill(Untyped object, JsonObject tree) {
        set(UNTYPED_METADATA, object, GSON.fromJson(Trees.object(tree.remove("metadata")), V1ObjectMeta.class));
        object.fields().putAll(toMap(tree));
        return object;
    }

    // Reflection keeps setters that only the codec needs out of the public API.
    private static Field field(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new LinkageError(name, e);
        }
    }

    private static void set(Field field, Object target, Object value) {
        try {
            field.set(target, value);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.getName(), e);
        }
    }

    private static final class TimesAsText extends SafeConstructor {
        TimesAsText() {
            super(new LoaderOptions());
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }
    }
}
