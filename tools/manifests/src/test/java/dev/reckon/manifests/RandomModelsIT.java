package dev.reckon.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Resources;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.common.KubernetesObject;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random model classes give a CRD that the server takes, and instances that survive it. Change {@code -Dmodels.seed}.
 */
class RandomModelsIT {
    private static final int KINDS = 12;
    private static final long SEED = Long.getLong("models.seed", 1);

    /** A Java type, and a maker of its values as YAML. */
    private record Type(String java, Supplier<String> value) {}

    private final Random random = new Random(SEED);
    private final StringBuilder source = new StringBuilder(
            "import java.util.*; import java.time.*; import dev.reckon.*; import io.kubernetes.client.custom.*; enum Tier { A, B, C }\n");
    private int types;

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Type leaf(String java, String... values) {
        return new Type(java, () -> oneOf(List.of(values)));
    }

    private Type leaf() {
        return oneOf(List.of(
                leaf("String", "''", "'yes'", "'é 1'"),
                leaf("Integer", "0", "-2147483648"),
                leaf("Long", "9007199254740993"),
                leaf("Boolean", "true", "false"),
                leaf("Double", "0.25", "-1.5"),
                leaf("Tier", "A", "C"),
                leaf("Instant", "'2030-01-31T12:00:00Z'"),
                leaf("LocalDate", "'2030-01-31'"),
                leaf("Duration", "PT1H30M"),
                leaf("Quantity", "500m", "1Ei"),
                leaf("IntOrString", "3", "25%"),
                leaf("byte[]", "aGk="),
                leaf("Object", "[1, {a: b}]", "x")));
    }

    private Type type(int depth) {
        if (depth == 0) {
            return leaf();
        }
        Type inner = type(random.nextInt(depth));
        return switch (random.nextInt(6)) {
            case 0 ->
                new Type(
                        oneOf(List.of("List", "ArrayList", "LinkedList", "Collection")) + "<" + inner.java() + ">",
                        () -> "[" + inner.value().get() + ", " + inner.value().get() + "]");
            case 1 ->
                new Type(
                        oneOf(List.of("Set", "HashSet", "LinkedHashSet")) + "<" + inner.java() + ">",
                        () -> "[" + inner.value().get() + "]");
            case 2 ->
                new Type(
                        oneOf(List.of("Map", "HashMap", "TreeMap", "SortedMap")) + "<String, " + inner.java() + ">",
                        () -> "{a.b/c: " + inner.value().get() + "}");
            case 3 ->
                new Type(
                        oneOf(List.of("Map", "EnumMap", "HashMap")) + "<Tier, " + inner.java() + ">",
                        () -> "{B: " + inner.value().get() + "}");
            default -> object(depth - 1);
        };
    }

    private Type object(int depth) {
        String name = "Part" + ++types;
        List<Type> fields = IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(i -> type(depth))
                .toList();
        List<String> declared = IntStream.range(0, fields.size())
                .mapToObj(i -> fields.get(i).java() + " f" + i)
                .toList();
        source.append(
                random.nextBoolean()
                        ? "record " + name + "(" + String.join(", ", declared) + ") {}\n"
                        : "class " + name + " { " + String.join("; ", declared) + "; }\n");
        return new Type(
                name,
                () -> IntStream.range(0, fields.size())
                        .filter(i -> random.nextInt(5) > 0)
                        .mapToObj(i -> "f" + i + ": " + fields.get(i).value().get())
                        .collect(Collectors.joining(", ", "{", "}")));
    }

    @Test
    void crdIsAcceptedAndInstancesSurviveARoundTrip(@TempDir Path folder) throws Exception {
        List<Type> specs = IntStream.range(0, KINDS).mapToObj(i -> object(4)).toList();
        for (int i = 0; i < KINDS; i++) {
            source.append(
                    "@Kind(group = \"random.example.com\", version = \"v1\") class Model%d extends CustomResource<%s, Void> {}\n"
                            .formatted(i, specs.get(i).java()));
        }
        Path file = Files.writeString(folder.resolve("Models.java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                file.toString()))
                .isZero();
        Kube kube = ControlPlane.shared().kube().newNamespace();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            kube.installCrds(Trees.yaml(List.copyOf(
                    Crds.of(Declarations.scan(List.of(folder), loader)).values())));
            for (int i = 0; i < KINDS * 5; i++) {
                String spec = specs.get(i % KINDS).value().get();
                KubernetesObject instance = Resources.fromJson(
                        "{metadata: {generateName: a}, spec: " + spec + "}",
                        loader.loadClass("Model" + i % KINDS).asSubclass(KubernetesObject.class));

                assertThat(Json.parse(Resources.toJson(kube.create(instance))).at("spec"))
                        .as("Model%d of seed %d:%n%s", i % KINDS, SEED, source)
                        .isEqualTo(Json.parse(spec));
            }
        }
    }
}
