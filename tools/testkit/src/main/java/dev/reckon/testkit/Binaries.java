package dev.reckon.testkit;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds etcd, kube-apiserver and kubectl, and installs them in the user's cache if they are nowhere. */
final class Binaries {
    static final List<String> REQUIRED = List.of("etcd", "kube-apiserver", "kubectl");
    static final boolean WINDOWS = File.separatorChar == '\\';
    private static final int CONDA_MINUTES = 20;
    private static final Object INSTALLING = new Object();

    private final Map<String, String> environment;
    private final URI index;
    private final Consumer<String> progress;

    Binaries(Map<String, String> environment, URI index, Consumer<String> progress) {
        this.environment = environment;
        this.index = index;
        this.progress = progress;
    }

    static Binaries ofThisMachine() {
        return new Binaries(System.getenv(), EnvtestArchive.INDEX, line -> System.err.println("[reckon] " + line));
    }

    static Path program(Path folder, String name) {
        return folder.resolve(WINDOWS ? name + ".exe" : name);
    }

    /** Returns the folder that holds the programs. */
    Path locate(String version) {
        if (!version.matches("\\d+\\.\\d+\\.\\d+")) {
            throw new IllegalArgumentException("\"" + version + "\" is not a Kubernetes version. Write it as 1.34.3.");
        }
        Optional<Path> assets = variable("KUBEBUILDER_ASSETS");
        if (assets.isPresent()) {
            List<String> missing = missing(assets.get());
            if (!missing.isEmpty()) {
                throw new IllegalStateException("KUBEBUILDER_ASSETS names " + assets.get() + ", which lacks "
                        + String.join(", ", missing) + ". Put them there, or unset it to have them installed.");
            }
            return assets.get();
        }
        Path home = variable("XDG_CACHE_HOME")
                .orElseGet(() -> Path.of(System.getProperty("user.home"), ".cache"))
                .resolve("reckon")
                .resolve("kubernetes-" + version);
        if (!isInstalled(home)) {
            installOnce(version, home);
        }
        return home.resolve("bin");
    }

    private void installOnce(String version, Path home) {
        // A file lock excludes other JVMs only; a second thread of this one would get an exception.
        synchronized (INSTALLING) {
            try {
                Files.createDirectories(home.getParent());
                Path lock = home.resolveSibling(home.getFileName() + ".lock");
                try (FileChannel channel =
                        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    if (channel.tryLock() == null) {
                        progress.accept("Waiting for another process that is installing Kubernetes " + version);
                        channel.lock();
                    }
                    if (!isInstalled(home)) {
                        install(version, home);
                    }
                }
            } catch (IOException e) {
                throw new IllegalStateException(
                        "Cannot write to " + home + ": " + e + ". Set XDG_CACHE_HOME to a writable folder.", e);
            } catch (InterruptedException e) {
                throw Await.interrupted(e);
            }
        }
    }

    private void install(String version, Path home) throws InterruptedException {
        List<String> failures = new ArrayList<>();
        if (attempt("conda-forge", home, failures, () -> fromCondaForge(version, home))
                || attempt(
                        "envtest archives",
                        home,
                        failures,
                        () -> new EnvtestArchive(index, progress).install(version, home.resolve("bin")))) {
            progress.accept("Installed in " + home);
            return;
        }
        throw new IllegalStateException("Cannot install Kubernetes " + version + ".\n" + String.join("\n", failures)
                + "\nDo one of these:"
                + "\n  - set KUBEBUILDER_ASSETS to a folder that holds etcd, kube-apiserver and kubectl"
                + "\n  - put micromamba, mamba or conda on PATH, with access to the conda-forge channel"
                + "\n  - allow downloads from " + index + " and the archives that it lists"
                + "\n  - choose another version with -D" + ControlPlane.VERSION_PROPERTY + "=<version>");
    }

    private boolean attempt(String source, Path home, List<String> failures, Installer installer)
            throws InterruptedException {
        Folders.delete(home);
        try {
            installer.install();
            List<String> missing = missing(home.resolve("bin"));
            if (!missing.isEmpty()) {
                throw new IOException("it did not provide " + String.join(", ", missing));
            }
            // Written last, so that an interrupted installation is never taken for a whole one.
            Files.createFile(home.resolve("installed"));
            return true;
        } catch (IOException e) {
            failures.add("  " + source + ": " + (e.getMessage() == null ? e : e.getMessage()));
            Folders.delete(home);
            return false;
        }
    }

    private void fromCondaForge(String version, Path home) throws IOException, InterruptedException {
        Path tool = Stream.of("micromamba", "mamba", "conda")
                .flatMap(name -> Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> program(Path.of(folder), name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IOException("none of micromamba, mamba and conda is on PATH"));
        progress.accept("Installing Kubernetes " + version + " from conda-forge with " + tool.getFileName());
        Path log = home.resolveSibling(home.getFileName() + ".log");
        Process process = new ProcessBuilder(
                        tool.toString(),
                        "create",
                        "--yes",
                        "--prefix",
                        home.toString(),
                        "--override-channels",
                        "--channel",
                        "conda-forge",
                        "kubernetes-server=" + version,
                        "kubernetes-client=" + version,
                        "etcd")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            for (int seconds = 5; !process.waitFor(5, TimeUnit.SECONDS); seconds += 5) {
                if (seconds > CONDA_MINUTES * 60) {
                    throw new IOException(tool.getFileName() + " did not finish in " + CONDA_MINUTES + " minutes");
                }
                progress.accept("Still installing after " + seconds + " s; the log is " + log);
            }
        } finally {
            process.destroyForcibly();
        }
        if (process.exitValue() != 0) {
            throw new IOException(tool.getFileName() + " failed:\n"
                    + Folders.tail(log).indent(4).stripTrailing());
        }
    }

    private Optional<Path> variable(String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isBlank())
                .map(value -> Path.of(value).toAbsolutePath());
    }

    private static boolean isInstalled(Path home) {
        return Files.exists(home.resolve("installed"))
                && missing(home.resolve("bin")).isEmpty();
    }

    private static List<String> missing(Path folder) {
        return REQUIRED.stream()
                .filter(name -> !Files.isExecutable(program(folder, name)))
                .toList();
    }

    private interface Installer {
        void install() throws IOException, InterruptedException;
    }
}
