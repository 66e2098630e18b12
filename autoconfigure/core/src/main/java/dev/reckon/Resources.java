package dev.reckon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.ManifestFile;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.KindId;
import io.kubernetes.client.common.KubernetesObject;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns resources into JSON and back, as Reckon does for the API server.
 *
 * <p>Jackson converts in the same way, so a {@link CustomResource} or an {@link Untyped} can be a request body, or part
 * of one.
 */
public final class Resources {
    private Resources() {}

    /** Returns a resource with its kind, and with the conditions that it was read with. */
    public static String toJson(KubernetesObject resource) {
        return new String(Trees.bytes(tree(resource)), UTF_8);
    }

    /**
     * Reads a resource from JSON or YAML. Fields that its class lacks are passed over.
     *
     * @throws IllegalArgumentException if the text is not one document, names another kind, or does not fit the class
     */
    public static <T extends KubernetesObject> T fromJson(String text, Class<T> type) {
        JsonObject tree = Documents.parse(text);
        String kind = Trees.text(tree, "kind");
        String apiVersion = Trees.text(tree, "apiVersion");
        if (type != Untyped.class && !kind.isEmpty()) {
            KindId wanted = KindId.of(type);
            if (!kind.equals(wanted.name())) {
                throw new IllegalArgumentException(
                        "The text is a " + kind + ". Give one of the kind " + wanted.name() + ".");
            } else if (!apiVersion.isEmpty() && !KindId.parse(apiVersion, kind).is(wanted.group(), kind)) {
                throw new IllegalArgumentException("The text is a " + kind + " of " + apiVersion
                        + ", which is another API group. Give one of " + wanted.apiVersion() + ".");
            }
        }
        Trees.ensure(tree, "metadata");
        try {
            return Codec.decode(Trees.bytes(tree), type, "the text");
        } catch (UnfitObjectException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /**
     * Returns the text of a file of manifests, which may be in UTF-8, or in UTF-16 as Windows saves it.
     *
     * @throws IllegalArgumentException if the file cannot be read, or is not YAML or JSON of Kubernetes objects
     */
    public static String readFile(Path file) {
        return ManifestFile.read(file).text();
    }

    static Map<String, Object> toMap(KubernetesObject resource) {
        return Codec.toMap(tree(resource));
    }

    /** Returns a resource of which one top-level member is set. */
    static <T extends KubernetesObject> T withOnly(String member, @Nullable Object value, Class<T> type) {
        return Codec.decode(Trees.bytes(Trees.holding(member, Codec.encodeValue(value))), type, "the text");
    }

    private static JsonObject tree(KubernetesObject resource) {
        KindId kind = KindId.of(resource);
        JsonObject tree = Trees.of("apiVersion", kind.apiVersion(), "kind", kind.name());
        Codec.encodeWithConditions(resource).asMap().forEach(tree::add);
        return tree;
    }
}
