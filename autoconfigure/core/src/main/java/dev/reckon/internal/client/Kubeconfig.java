package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.TextFiles;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.spec.InvalidSetupException;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** One context of a set of kubeconfig files, merged as kubectl does: the first file to name something wins. */
public record Kubeconfig(String context, Section cluster, Section user, String namespace) {
    /** A cluster, user or context, and the file that its relative paths start from. */
    public record Section(Path file, JsonObject fields) {
        String text(String key) {
            return Trees.text(fields, key);
        }

        Path path(String key) {
            return file.resolveSibling(text(key));
        }

        /** As {@link #bytes}, as text; empty if there is none. */
        String pem(String key) {
            byte[] bytes = bytes(key);
            return bytes == null ? "" : new String(bytes, UTF_8);
        }

        /** Returns what is given inline under {@code key-data}, or else the file named under the key. */
        byte @Nullable [] bytes(String key) {
            try {
                if (!text(key + "-data").isEmpty()) {
                    return Base64.getDecoder().decode(text(key + "-data").replaceAll("\\s", ""));
                }
                return text(key).isEmpty() ? null : Files.readAllBytes(path(key));
            } catch (IllegalArgumentException e) {
                throw new InvalidSetupException(
                        "In the kubeconfig " + file + ", " + key + "-data is not Base64.",
                        "Correct it, or get a new kubeconfig.");
            } catch (IOException e) {
                throw new InvalidSetupException(
                        "The kubeconfig " + file + " names " + path(key) + " as its " + key + ", which cannot be read.",
                        "Correct the path, or the file's permissions.");
            }
        }
    }

    static Kubeconfig read(List<Path> files, String chosenContext) {
        Map<String, Map<String, Section>> sections = Map.of(
                "context", new LinkedHashMap<>(), "cluster", new LinkedHashMap<>(), "user", new LinkedHashMap<>());
        String name = chosenContext;
        for (Path file : files) {
            JsonObject document = parse(file);
            name = name.isEmpty() ? Trees.text(document, "current-context") : name;
            sections.forEach((sort, named) -> {
                for (JsonElement entry : Trees.array(document, sort + "s")) {
                    named.putIfAbsent(
                            Trees.text(entry, "name"), new Section(file.toAbsolutePath(), Trees.object(entry, sort)));
                }
            });
        }
        if (name.isEmpty()) {
            throw new InvalidSetupException(
                    "The kubeconfig " + files + " has no current context.",
                    "Set reckon.context to one of "
                            + requireNonNull(sections.get("context")).keySet()
                            + ", or run kubectl config use-context.");
        }
        Section context = find(sections, "context", name, files);
        Section user = context.text("user").isEmpty()
                ? new Section(context.file(), new JsonObject())
                : find(sections, "user", context.text("user"), files);
        return new Kubeconfig(
                name, find(sections, "cluster", context.text("cluster"), files), user, context.text("namespace"));
    }

    /** Returns the address as the client takes it. */
    String address() {
        return cluster.text("server").contains("://") ? cluster.text("server") : "https://" + cluster.text("server");
    }

    /** Returns null if the address is not valid. */
    public @Nullable HttpUrl server() {
        return HttpUrl.parse(address());
    }

    private static Section find(
            Map<String, Map<String, Section>> sections, String sort, String name, List<Path> files) {
        Map<String, Section> named = requireNonNull(sections.get(sort));
        Section section = named.get(name);
        if (section == null) {
            throw new InvalidSetupException(
                    "The kubeconfig " + files + " has no " + sort + " named \"" + name + "\". It has " + named.keySet()
                            + ".",
                    "Add it, or choose another context with reckon.context.");
        }
        return section;
    }

    private static JsonObject parse(Path file) {
        try {
            return Documents.parse(TextFiles.read(Files.newInputStream(file)));
        } catch (CharConversionException e) {
            throw new InvalidSetupException(
                    "The kubeconfig " + file + " cannot be read: " + e.getMessage() + ".", "Save it as UTF-8.");
        } catch (IOException e) {
            throw new InvalidSetupException(
                    "The kubeconfig " + file + " cannot be read: " + e + ".",
                    "Check that it is a text file, and its permissions.");
        } catch (IllegalArgumentException e) {
            throw new InvalidSetupException("The kubeconfig " + file + " is broken.", String.valueOf(e.getMessage()));
        }
    }
}
