package dev.reckon.manifests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** An unpacked application, with its JVM flags and the script that starts it. */
record RuntimeFolder(Path path) {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String POD_MEMORY = "384m";
    // The JVM refuses a cache once a jar's time has changed, and Jib gives every file in an image this one.
    private static final FileTime IN_AN_IMAGE = FileTime.fromMillis(1000);

    static RuntimeFolder unpack(Path jar, Path path, Path log) throws IOException, InterruptedException {
        FileSystemUtils.deleteRecursively(path);
        Process extraction = new ProcessBuilder(
                        JAVA,
                        "-Djarmode=tools",
                        "-jar",
                        jar.toString(),
                        "extract",
                        "--destination",
                        path.toString(),
                        "--application-filename",
                        "app.jar")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (extraction.waitFor() != 0) {
            throw new ManifestException(jar + " cannot be unpacked; see " + log
                    + ". Run the goal repackage of spring-boot-maven-plugin before this one.");
        }
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, IN_AN_IMAGE);
            }
        }
        RuntimeFolder folder = new RuntimeFolder(path);
        Files.writeString(path.resolve("jvm.options"), Workload.resource("runtime/jvm.options"));
        Files.writeString(
                folder.script(),
                Workload.resource("runtime/run").replace("$TRAINED_JAVA", "'" + JAVA.replace("'", "'\\''") + "'"));
        if (!folder.script().toFile().setExecutable(true, false)) {
            throw new IOException(folder.script() + " cannot be made executable");
        }
        return folder;
    }

    Path script() {
        return path.resolve("run");
    }

    Path cache() {
        return path.resolve("app.aot");
    }

    /** Returns the command of a JVM that writes the cache when it ends. */
    List<String> training() {
        return List.of(
                JAVA,
                "@" + path.resolve("jvm.options"),
                // Profiles of methods serve only the optimising compiler, and would take memory.

                "-XX:-AOTRecordTraining",
                "-XX:AOTCacheOutput=" + cache(),
                "-jar",
                path.resolve("app.jar").toString());
    }

    /** Fails unless a JVM with the memory of the chart's Pod can use the cache. */
    void verify(Path log) throws IOException, InterruptedException {
        Process check = new ProcessBuilder(
                        JAVA,
                        "@" + path.resolve("jvm.options"),
                        "-XX:MaxRAM=" + POD_MEMORY,
                        "-XX:AOTCache=" + cache(),
                        "-XX:AOTMode=on",
                        "-cp",
                        path.resolve("app.jar").toString(),
                        "-version")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        if (check.waitFor() != 0) {
            throw new ManifestException("The cache cannot be used in a Pod. The end of " + log
                    + " says why. Build without the JVM flag that it names.");
        }
    }
}
