package dev.reckon.internal.codec;

import com.google.gson.JsonObject;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.core.io.InputStreamSource;

/**
 * A user's file of Kubernetes objects, as YAML or JSON.
 *
 * @param objects at least one, each with an apiVersion and a kind
 */
public record ManifestFile(String text, List<JsonObject> objects) {
    /** As {@link #read(String, InputStreamSource)}. */
    public static ManifestFile read(Path file) {
        return read(file.toString(), () -> Files.newInputStream(file));
    }

    /** Throws {@link IllegalArgumentException} with the name, the cause and the cure, and with none of the text. */
    public static ManifestFile read(String name, InputStreamSource source) {
        String text;
        try {
            text = TextFiles.read(source.getInputStream());
        } catch (CharConversionException e) {
            throw new IllegalArgumentException(
                    "Cannot read " + name + ": " + e.getMessage() + ". Save it as UTF-8.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Cannot read " + name + ": " + e + ". Check that it is a file, and its permissions.", e);
        }
        List<JsonObject> objects;
        try {
            objects = Documents.parseObjects(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Cannot read " + name + ". " + e.getMessage() + " If it is a Helm template, render it first.", e);
        }
        if (objects.stream().noneMatch(Documents::namesAKind)) {
            throw new IllegalArgumentException(name
                    + " holds no Kubernetes object, as when a download has failed. Replace it with YAML or JSON that"
                    + " has an apiVersion and a kind, or leave it out.");
        }
        for (int i = 0; i < objects.size(); i++) {
            if (!Documents.namesAKind(objects.get(i))) {
                throw new IllegalArgumentException("In " + name + ", object " + (i + 1) + " of " + objects.size()
                        + " names no kind. Give it an apiVersion and a kind.");
            }
        }
        return new ManifestFile(text, objects);
    }

    // The generated one would show a Secret's values.
    @Override
    public String toString() {
        return "a file of " + objects.size() + " objects";
    }
}
