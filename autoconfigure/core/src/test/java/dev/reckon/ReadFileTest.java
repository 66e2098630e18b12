package dev.reckon;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadFileTest {
    private static final String SECRET = "apiVersion: v1\r\nkind: Secret\r\nstringData: {password: hunter2é}";

    @TempDir
    Path folder;

    private void assertRefused(Path file, String... words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Resources.readFile(file))
                .withMessageContaining(file.toString())
                .withMessageContainingAll(words)
                .withMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void byteOrderMarkIsFollowedAndDropped(String encoding) throws IOException {
        Path file = Files.writeString(folder.resolve("a.yaml"), "\uFEFF" + SECRET, Charset.forName(encoding));

        assertThat(Resources.readFile(file)).isEqualTo(SECRET);
    }

    @Test
    void otherEncodingIsNamedAsTheCause() throws IOException {
        assertRefused(Files.writeString(folder.resolve("a.yaml"), SECRET, ISO_8859_1), "encoding", "Save it as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "# hunter2\n---\n",
                "404: Not Found",
                "<!DOCTYPE html>\n<html><body>hunter2</body></html>",
                "{\"message\": \"Not Found\"}",
                "[hunter2]",
                "{apiVersion: v1, kind: List, items: []}"
            })
    void fileWithNoObjectIsRefused(String text) throws IOException {
        assertRefused(Files.writeString(folder.resolve("a.yaml"), text), "holds no Kubernetes object");
    }

    @Test
    void brokenPartIsPointedAtAndNotQuoted() throws IOException {
        assertRefused(Files.writeString(folder.resolve("a.yaml"), SECRET + "\n---\nhunter2: a"), "object 2 of 2");
        assertRefused(Files.writeString(folder.resolve("a.yaml"), SECRET + " hunter2: ]"), "line 3");
    }

    @Test
    void missingFileAndFolderAreNamed() {
        assertRefused(folder.resolve("missing.yaml"), "Check that it is a file");
        assertRefused(folder, "Check that it is a file");
    }
}
