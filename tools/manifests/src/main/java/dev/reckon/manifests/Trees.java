package dev.reckon.manifests;

import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Makes JSON trees, and writes them as YAML. */
final class Trees {
    static final JsonMapper JSON = JsonMapper.builder().build();

    // Kubernetes' YAML parser takes more words for booleans and numbers than SnakeYAML does.
    private static final Pattern AMBIGUOUS = Pattern.compile("[yYnN]|[-+.]*[0-9].*");

    private Trees() {}

    static ObjectNode object() {
        return JSON.createObjectNode();
    }

    static ObjectNode manifest(String apiVersion, String kind) {
        return object().put("apiVersion", apiVersion).put("kind", kind);
    }

    static ObjectNode typed(String type) {
        return object().put("type", type);
    }

    static String yaml(List<ObjectNode> documents) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setSplitLines(false);
        Representer representer = new Representer(options) {
            @Override
            protected Node representScalar(Tag tag, String value, DumperOptions.ScalarStyle style) {
                if (tag.equals(Tag.FLOAT) && value.matches("-?[0-9]+")) {
                    // Limits are BigDecimals, which would be written as !!float '0'.
                    return super.representScalar(Tag.INT, value, style);
                }
                boolean quote = tag.equals(Tag.STR) && AMBIGUOUS.matcher(value).matches();
                return super.representScalar(tag, value, quote ? DumperOptions.ScalarStyle.SINGLE_QUOTED : style);
            }

            @Override
            protected Node representSequence(Tag tag, Iterable<?> items, DumperOptions.FlowStyle style) {
                boolean words = items instanceof List<?> list
                        && list.stream().allMatch(item -> item instanceof String text && !text.endsWith(".yaml"));
                return super.representSequence(tag, items, words ? DumperOptions.FlowStyle.FLOW : style);
            }
        };
        return new Yaml(representer, options)
                .dumpAll(documents.stream()
                        .map(document -> JSON.treeToValue(document, Object.class))
                        .iterator());
    }
}
