package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerException;

/** Reads YAML as kubectl does, whose parser knows other numbers and booleans than SnakeYAML, and no times. */
public final class KubectlYaml {
    private static final Pattern TRUE = Pattern.compile("y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE");
    private static final Pattern FALSE = Pattern.compile("n|N|no|No|NO|off|Off|OFF|false|False|FALSE");
    private static final Pattern NOTHING = Pattern.compile("|~|null|Null|NULL");
    private static final Pattern WHOLE =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9]\\d*))");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d+)?");
    private static final int[] RADIXES = {16, 2, 8, 10};

    private static final int MOST_VALUES_FROM_ALIASES = 1_000_000;

    private static final int MOST_REREAD_FOR_TABS = 32 << 20;

    private KubectlYaml() {}

    /** Returns the documents that are not empty, as maps, lists and single values. */
    public static List<Object> read(String text) {

        // kubectl splits a text into lines and ends each with a line feed, which a last block scalar then has too.
        StringBuilder yaml = new StringBuilder(text.endsWith("\n") ? text : text + "\n");
        for (long reread = 0; ; reread += yaml.length()) {
            try {
                List<Object> documents = new ArrayList<>();
                parser().loadAll(yaml.toString()).forEach(documents::add);
                documents.removeIf(Objects::isNull);
                if (size(documents, new IdentityHashMap<>()) > text.length() + (long) MOST_VALUES_FROM_ALIASES) {
                    throw new YAMLException("its aliases make it too large");
                }
                return documents;
            } catch (ScannerException e) {
                // Only the parser can tell a tab between tokens, which it refuses, from one in a text.
                int at = yaml.offsetByCodePoints(
                        0, Math.min(e.getProblemMark().getIndex(), yaml.codePointCount(0, yaml.length())));
                if (reread > MOST_REREAD_FOR_TABS
                        || at == yaml.length()
                        || yaml.charAt(at) != '\t'
                        || yaml.substring(yaml.lastIndexOf("\n", at) + 1, at).isBlank()) {
                    throw e;
                }
                yaml.setCharAt(at, ' ');
            }
        }
    }

    /** Counts the values that there are once every alias is written out. One that holds itself has no end of them. */
    private static long size(Object value, IdentityHashMap<Object, Long> known) {
        Collection<?> parts =
                value instanceof Map<?, ?> map ? map.values() : value instanceof List<?> list ? list : List.of();
        Long size = parts.isEmpty() ? Long.valueOf(1) : known.putIfAbsent(value, (long) Integer.MAX_VALUE);
        if (size == null) {
            size = Math.min(
                    Integer.MAX_VALUE,
                    1 + parts.stream().mapToLong(part -> size(part, known)).sum());
            known.put(value, size);
        }
        return size;
    }

    private static Yaml parser() {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(64 << 20);
        options.setNestingDepthLimit(500);
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        DumperOptions unused = new DumperOptions();
        return new Yaml(new Values(options), new Representer(unused), unused, options, new Resolver() {
            @Override
            public Tag resolve(NodeId kind, String text, boolean plain) {
                if (kind != NodeId.scalar || !plain) {
                    return super.resolve(kind, text, false);
                } else if (text.equals("<<")) {
                    return Tag.MERGE;
                }
                return NOTHING.matcher(text).matches() ? Tag.NULL : value(text) instanceof String ? Tag.STR : Tag.FLOAT;
            }
        });
    }

    private static Object value(String text) {
        if (TRUE.matcher(text).matches() || FALSE.matcher(text).matches()) {
            return TRUE.matcher(text).matches();
        }
        String digits = text.startsWith("_") || text.startsWith(".") ? text : text.replace("_", "");
        Matcher whole = WHOLE.matcher(digits);
        for (int i = 0; whole.matches() && i < RADIXES.length; i++) {
            BigInteger number =
                    whole.group(i + 2) == null ? null : new BigInteger(whole.group(1) + whole.group(i + 2), RADIXES[i]);
            if (number != null && number.bitLength() < 64) {
                return number.longValue();
            }
        }
        double decimal = DECIMAL.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
        if (!Double.isFinite(decimal)) {
            return text;
        }
        return decimal == Math.rint(decimal) && Math.abs(decimal) < 1e18 ? (Object) (long) decimal : (Object) decimal;
    }

    private static final class Values extends SafeConstructor {
        Values(LoaderOptions options) {
            super(options);
            for (Tag tag : List.of(Tag.BOOL, Tag.INT, Tag.FLOAT)) {
                yamlConstructors.put(tag, new AbstractConstruct() {
                    @Override
                    public Object construct(Node node) {
                        return node instanceof ScalarNode scalar ? value(scalar.getValue()) : "";
                    }
                });
            }
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
            yamlConstructors.put(Tag.MERGE, new ConstructYamlStr());
            yamlConstructors.put(Tag.BINARY, new AbstractConstruct() {
                @Override
                public Object construct(Node node) {
                    return new String(
                            Base64.getMimeDecoder().decode(node instanceof ScalarNode scalar ? scalar.getValue() : ""),
                            UTF_8);
                }
            });
        }

        /**
         * kubectl takes the keys in their order, so a merge overrides the keys before it, which YAML says it must not.
         */
        @Override
        protected void constructMapping2ndStep(MappingNode node, Map<Object, Object> mapping) {
            for (NodeTuple member : node.getValue()) {
                Object value = constructObject(member.getValueNode());
                if (!member.getKeyNode().getTag().equals(Tag.MERGE)) {
                    mapping.put(constructObject(member.getKeyNode()), value);
                    continue;
                }
                List<Object> sources =
                        new ArrayList<>(value instanceof List<?> list ? list : Collections.singletonList(value));
                Collections.reverse(sources);
                for (Object source : sources) {
                    if (!(source instanceof Map<?, ?> map)) {
                        throw new YAMLException("<< takes mappings");
                    }
                    mapping.putAll(map);
                }
            }
        }
    }
}
