package dev.reckon.testkit;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.gson.ToNumberPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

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
            for (Object document : reader().loadAll(text)) {
                if (document != null) {
                    documents.add(Json.of(document));
                }
            }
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

    private static Yaml reader() {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(64 << 20);
        options.setNestingDepthLimit(500);
        Resolver timesStayText = new Resolver() {
            @Override
            public void addImplicitResolver(Tag tag, Pattern pattern, String first, int limit) {
                if (!tag.equals(Tag.TIMESTAMP)) {
                    super.addImplicitResolver(tag, pattern, first, limit);
                }
            }
        };
        DumperOptions unused = new DumperOptions();
        return new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, timesStayText);
    }
}
