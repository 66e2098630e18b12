package dev.reckon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual true: its Java comes from compiled files, and its links lead somewhere. */
class ManualTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern JAVA =
            Pattern.compile("(?:<!-- from: (\\S+) -->\\s*)?```(?:java|groovy)\\n(.*?)```", Pattern.DOTALL);
    private static final Pattern EXAMPLE = Pattern.compile("<pre>\\{@code(.*?)}</pre>", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaBlockIsAnExcerptOfACompiledFile(Path page) throws IOException {
        for (Matcher block = JAVA.matcher(Files.readString(page)); block.find(); ) {
            assertThat(block.group(1))
                    .as("the source named before %s", block.group(2))
                    .isNotNull();
            assertThat(Files.readString(ROOT.resolve(block.group(1)))).containsIgnoringWhitespaces(block.group(2));
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target))
                        .filteredOn(line -> line.startsWith("#"))
                        .map(heading -> heading.toLowerCase(Locale.ROOT)
                                .replaceAll("[^a-z0-9 -]", "")
                                .strip()
                                .replace(' ', '-'))
                        .contains(link.group(2));
            }
        }
    }

    @Test
    void everyJavadocExampleIsAnExcerptOfACompiledFile() throws IOException {
        StringBuilder compiled = new StringBuilder();
        for (Path file : sources("tools/integration/src", "sample-app/src")) {
            compiled.append(Files.readString(file).replaceAll("\\s", ""));
        }
        List<String> examples = new ArrayList<>();
        for (Path file : sources(
                "autoconfigure/core/src/main",
                "autoconfigure/webhooks/src/main",
                "tools/testkit/src/main/java/dev/reckon/testing")) {
            EXAMPLE.matcher(Files.readString(file))
                    .results()
                    .forEach(found -> examples.add(found.group(1).replaceAll("\\n *\\*|\\s", "")));
        }

        assertThat(examples)
                .hasSizeGreaterThan(10)
                .filteredOn(example -> compiled.indexOf(example) < 0)
                .isEmpty();
    }

    private static List<Path> sources(String... folders) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
                files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
            }
        }
        return sources;
    }
}
