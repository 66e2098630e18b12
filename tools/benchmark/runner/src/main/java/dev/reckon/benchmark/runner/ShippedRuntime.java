package dev.reckon.benchmark.runner;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/** The sample app's runtime, and a copy of it for each peer, so that Reckon is not credited with the JVM's gain. */
final class ShippedRuntime {
    private static final int TRAINING_PAGES = 5;

    private ShippedRuntime() {}

    static Path script(Options options, Contender contender) {
        Path folder = contender.isReckon()
                ? Run.sampleClasses(options).resolveSibling("runtime")
                : options.results().resolve(contender.id());
        return folder.resolve("run");
    }

    /** Gives a peer the sample's script and flags, and a cache from a training run of its own. */
    static void prepare(Options options, Contender contender) throws IOException {
        Path sample = script(options, Contender.RECKON_SHIPPED);
        if (!Files.exists(sample)) {
            throw new IllegalStateException(
                    "The runtime is not built. On JDK 25, run: mvn -Pruntime -DskipTests package");
        } else if (contender.isReckon()) {
            return;
        }
        Path folder = Files.createDirectories(script(options, contender).getParent());
        for (String file : List.of("run", "jvm.options")) {
            Files.copy(
                    sample.resolveSibling(file),
                    folder.resolve(file),
                    StandardCopyOption.REPLACE_EXISTING,
                    StandardCopyOption.COPY_ATTRIBUTES);
        }
        writeLauncher(options, contender, folder);
        Path cache = folder.resolve("app.aot");
        Files.deleteIfExists(cache);
        String script = Files.readString(sample);
        Files.writeString(folder.resolve("run"), script.replace("-XX:AOTCache=", "-XX:AOTCacheOutput="));
        try (Lab lab = new Lab(options, contender.id())) {
            Pages.create(lab, 0, TRAINING_PAGES);
            try (Run run = lab.start(contender, "page", "training", "1g")) {
                run.awaitProbe();
                Pages.awaitReady(lab, run, run.audit(), TRAINING_PAGES);
            }
        }
        Files.writeString(folder.resolve("run"), script);
        if (!Files.exists(cache)) {
            throw new IllegalStateException(
                    "The training of " + contender.id() + " has left no cache. See " + options.results());
        }
    }

    /** A jar of only a manifest, since the script runs a jar and a cache takes no folder of classes. */
    private static void writeLauncher(Options options, Contender contender, Path folder) throws IOException {
        Path built = options.home().resolve(contender.module).resolve("target");
        String jars =
                built.resolve("contender.jar") + File.pathSeparator + Files.readString(built.resolve("classpath"));
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, contender.mainClass);
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Arrays.stream(jars.split(File.pathSeparator))
                                .map(each -> folder.relativize(Path.of(each)).toString())
                                .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("app.jar")), manifest).close();
    }
}
