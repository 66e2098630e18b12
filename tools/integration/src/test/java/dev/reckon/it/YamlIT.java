package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Resources;
import dev.reckon.Untyped;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** YAML reads as the real kubectl reads it. */
class YamlIT {
    private static final String SCALARS =
            "22:30 1:02:03 190:20:30.15 0o644 0644 0O17 089 08.5 0x1F 0X1f -0x1F 0b101 -0b11 1_000 1__0 _1 +12 -0 +.5 .5 5. 1.0 1e3 1E+3 1.5e-3 1e 1_0.5 0. 00 0o9 0x"
                    + " 9223372036854775807 18446744073709551615 y Y n N yes Yes YES yEs no on Off OFF true True tRUE null Null NULL nULL ~ = << 2001-12-14 2001-12-14T21:59:43.10Z 1.2.3 1,000 12e03 0.1.0 +"
                    + " '1' \"yes\" 1Gi 100m .Inf_ .";

    @Test
    void scalarsKeysTabsAndEmptyDocuments(@TempDir Path folder) throws Exception {
        StringBuilder yaml =
                new StringBuilder("---\napiVersion: example.com/v1\nkind: Sample\nmetadata:\t{name: a}\ndata:\n");
        for (String scalar : SCALARS.split(" ", -1)) {
            yaml.append("- text: |-\n    ")
                    .append(scalar)
                    .append("\n  value: ")
                    .append(scalar)
                    .append('\n');
        }
        yaml.append(
                "keys: {on: a, 010: b, 1.50: c, 22:30: d}\ntagged: [!!str 1, !!int '2', !!float 3]\ntabs:\n  plain:\t\ta\tb\t# note\n  block: |\n    x:\ty\nbase: &base {a: 1, b: 2}\nmerged: {<<: *base, b: 3}\n---\n");

        Json expected = asKubectlReads(yaml.toString(), folder).get(0);
        Json read = Json.parse(Resources.toJson(Untyped.parse(yaml.toString())));
        assertThat(read.list("data")).containsExactlyElementsOf(expected.list("data"));
        assertThat(read).isEqualTo(expected);
    }

    static Stream<String> texts() {
        String head = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\n";
        String json =
                "{\"apiVersion\": \"example.com/v1\", \"kind\": \"Sample\", \"metadata\": {\"name\": \"a\"}, \"text\": \"} \\\" {\"}";
        return Stream.of(
                head + "base: &base {a: 1}\nuses:\n" + "- *base\n".repeat(60),
                head
                        + "one: &one {a: 1, b: 1}\ntwo: &two {a: 2, c: 2}\nlate: {a: 0, d: 0, <<: *one}\nlist: {<<: [*one, *two], c: 3}\n",
                head + "bytes: !!binary aGVsbG8=\ntime: 12:30\n",
                head + "last: |\n  no line feed follows",
                json + "\n" + json + json);
    }

    @ParameterizedTest
    @MethodSource("texts")
    void aliasesMergesBinariesBlocksAndStreamsOfJson(String text, @TempDir Path folder) throws Exception {
        List<Json> expected = asKubectlReads(text, folder);

        assertThat(Untyped.parseAll(text))
                .map(object -> Json.parse(Resources.toJson(object)))
                .isEqualTo(expected);
        if (expected.size() == 1) {
            assertThat(Json.parse(text)).as("the test kit").isEqualTo(expected.get(0));
        }
    }

    private static List<Json> asKubectlReads(String text, Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("sample.yaml"), text);
        ControlPlane plane = ControlPlane.shared();
        Process kubectl = new ProcessBuilder(
                        plane.kubectl().toString(),
                        "--kubeconfig=" + plane.kubeconfig(),
                        "patch",
                        "--local",
                        "--type=merge",
                        "--patch={}",
                        "--output=json",
                        "--filename=" + file)
                .redirectErrorStream(true)
                .start();
        String printed = new String(kubectl.getInputStream().readAllBytes(), UTF_8);
        assertThat(kubectl.waitFor()).as(printed).isZero();
        return Stream.of(printed.split("(?m)(?<=^}$)\n")).map(Json::parse).toList();
    }
}
