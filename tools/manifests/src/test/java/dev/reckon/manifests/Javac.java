package dev.reckon.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Compiles generated sources, and fails on a warning. */
final class Javac {
    private Javac() {}

    static URLClassLoader compile(Path sources, Path classes) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-Werror", "-proc:none", "-d", classes.toString()));
        CrdFiles.filesIn(sources).forEach(file -> arguments.add(file.toString()));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int exitCode = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));
        assertThat(exitCode).as("%s", errors.toString(UTF_8)).isZero();
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, Javac.class.getClassLoader());
    }
}
