package dev.reckon;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.OtherFields;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An object of any kind, held as plain maps and lists and sent exactly as it is written.
 *
 * <p>To declare or read a kind that has no model, name it with an empty subclass that carries {@link Kind}. An instance
 * of {@code Untyped} itself can be written wherever its kind is declared, by any class.
 *
 * <pre>{@code
 * @Kind(group = "cert-manager.io", version = "v1")
 * static final class Certificate extends Untyped {}
 * }</pre>
 */
@JsonAutoDetect(
        getterVisibility = Visibility.NONE,
        isGetterVisibility = Visibility.NONE,
        fieldVisibility = Visibility.NONE,
        setterVisibility = Visibility.NONE)
public class Untyped implements KubernetesObject {
    private V1ObjectMeta metadata = new V1ObjectMeta();

    @OtherFields
    private final transient Map<String, Object> fields = new LinkedHashMap<>();

    /** Creates an empty object of the kind that the subclass names. */
    protected Untyped() {}

    /** Creates an empty object of the given kind. */
    public Untyped(String apiVersion, String kind) {
        fields.put("apiVersion", apiVersion);
        fields.put("kind", kind);
    }

    /**
     * Reads one object from YAML or JSON.
     *
     * @throws IllegalArgumentException if the text is not one object with an {@code apiVersion} and a {@code kind}
     */
    public static Untyped parse(String yaml) {
        return of(Documents.parse(yaml));
    }

    /**
     * Reads any number of YAML documents, as Helm prints them. Empty ones are passed over, and a {@code List} gives its
     * items.
     *
     * @throws IllegalArgumentException if one is not an object with an {@code apiVersion} and a {@code kind}
     */
    public static List<Untyped> parseAll(String yaml) {
        return Documents.parseObjects(yaml).stream().map(Untyped::of).toList();
    }

    private static Untyped of(JsonObject tree) {
        if (!Documents.namesAKind(tree)) {
            throw new IllegalArgumentException("The text names no kind. Give it an apiVersion and a kind.");
        }
        return Codec.decode(Trees.bytes(tree), Untyped.class, "the text");
    }

    @Override
    public final String getApiVersion() {
        return fields.get("apiVersion") instanceof String text
                ? text
                : KindId.of(getClass()).apiVersion();
    }

    @Override
    public final String getKind() {
        return fields.get("kind") instanceof String text
                ? text
                : KindId.of(getClass()).name();
    }

    @Override
    public final V1ObjectMeta getMetadata() {
        return metadata;
    }

    /** Returns the live map of every top-level field but {@code metadata}. Whole numbers are read as {@link Long}. */
    public final Map<String, Object> fields() {
        return fields;
    }

    /** Returns the value under a path of keys, such as {@code get("spec", "replicas")}. */
    public final Optional<Object> get(String... path) {
        Object value = fields;
        for (String key : path) {
            value = value instanceof Map<?, ?> map ? map.get(key) : null;
        }
        return Optional.ofNullable(value);
    }

    @Override
    public String toString() {
        return getKind() + " " + Ref.of(this);
    }

    // Jackson, as behind a @RequestBody, goes through these two, and so agrees with the API server.
    @JsonAnyGetter
    @SuppressWarnings("UnusedMethod")
    private Map<String, Object> writeMembers() {
        return Resources.toMap(this);
    }

    @JsonAnySetter
    @SuppressWarnings("UnusedMethod")
    private void readMember(String name, @Nullable Object value) {
        Untyped part = Resources.withOnly(name, value, Untyped.class);
        metadata = name.equals("metadata") ? part.metadata : metadata;
        fields.putAll(part.fields);
    }
}
