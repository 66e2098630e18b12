package dev.reckon.testkit;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.gson.ToNumberPolicy;
import dev.reckon.internal.codec.KubectlYaml;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads and writes YAML and JSON text. */
final class Documents {
    static final Gson GSON = new GsonBuilder()
            .serializeNulls()
            .disableHtmlEscaping()
            .setStrictness(Strictness.STRICT)
            .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
            .create();

    private Documents() {}

    @SuppressWarnings("UnusedException") // the parser's own message quotes the text, which may hold a Secret
    static List<Json> parse(String text) {
        if (text.stripLeading().startsWith("{")) {
            try {
                return List.of(new Json(GSON.fromJson(text, JsonElement.class)));
            } catch (JsonParseException ignored) {
                // YAML's flow style also starts with a brace.
            }
        }
        List<Json> documents = new ArrayList<>();
        try {

            KubectlYaml.read(text).forEach(document -> documents.add(Json.of(document)));
        } catch (MarkedYAMLException e) {
            throw new IllegalArgumentException(
                    "Not valid YAML at line " + (e.getProblemMark().getLine() + 1) + ", column "
                            + (e.getProblemMark().getColumn() + 1) + ": " + e.getProblem());
        } catch (YAMLException e) {
            throw new IllegalArgumentException("Not valid YAML: " + e.getMessage());
        }
        return documents;
    }

    static String yaml(Json json) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setSplitLines(false);
        return new Yaml(options).dump(GSON.fromJson(json.tree(), Object.class));
    }
}
