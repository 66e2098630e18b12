package dev.reckon.manifests;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.spec.InvalidSetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.helpers.NOP_FallbackServiceProvider;

/** Runs the goals {@code models} and {@code generate} for a build tool other than Maven, such as Gradle. */
public final class Main {
    private static final Set<String> OF_MODELS = Set.of("crdDirectory", "packagePrefix", "outputDirectory");
    private static final Set<String> OF_GENERATE = Set.of(
            "classes",
            "resourceDirectory",
            "outputDirectory",
            "name",
            "namespace",
            "image",
            "version",
            "watchedNamespaces",
            "storageMigration",
            "released",
            "acceptedBreaks");

    private Main() {}

    /**
     * Runs a goal, and exits with 1 if it fails. For {@code generate}, the class path must have the module's
     * dependencies after those of this class.
     *
     * @param arguments the goal, and then its settings as {@code --name=value}
     */
    public static void main(String[] arguments) throws IOException {
        // SLF4J would complain that it has no provider, or find the application's, which prints every level.
        System.setProperty("slf4j.provider", NOP_FallbackServiceProvider.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
        try {
            System.out.println(run(List.of(arguments), warning -> System.err.println("warning: " + warning)));
        } catch (ManifestException | InvalidSetupException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(1);
        }
    }

    /** Returns a line for the log. */
    static String run(List<String> arguments, Consumer<String> warn) throws IOException {
        List<String> settings = arguments.stream().skip(1).toList();
        return switch (arguments.isEmpty() ? "" : arguments.get(0)) {
            case "models" -> models(new Arguments(settings, OF_MODELS), warn);
            case "generate" -> generate(new Arguments(settings, OF_GENERATE), warn);
            default -> throw new ManifestException("The first argument is no goal. Give models or generate.");
        };
    }

    private static String models(Arguments settings, Consumer<String> warn) throws IOException {
        // Not the folder of sources itself, which is emptied, and which someone might point at their own.
        Path output = Path.of(settings.required("outputDirectory"));
        return ModelFiles.write(
                Path.of(settings.required("crdDirectory")),
                requireNonNullElse(settings.optional("packagePrefix"), ""),
                output.resolve("sources"),
                output.resolve("resources"),
                warn);
    }

    private static String generate(Arguments settings, Consumer<String> warn) throws IOException {
        List<Path> classes = Stream.of(settings.required("classes").split(File.pathSeparator))
                .map(Path::of)
                .toList();
        String released = settings.optional("released");
        ManifestFiles.Options options = new ManifestFiles.Options(
                settings.list("watchedNamespaces"),
                settings.flag("storageMigration"),
                released == null ? null : new ReleasedCrds(Path.of(released), settings.list("acceptedBreaks")));
        return new Generation(
                        settings.required("name"),
                        settings.optional("namespace"),
                        settings.optional("image"),
                        settings.required("version"),
                        options)
                .run(
                        classes,
                        classes,
                        Path.of(settings.required("resourceDirectory")),
                        Path.of(settings.required("outputDirectory")),
                        warn);
    }
}
