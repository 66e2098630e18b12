package dev.reckon.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.bouncycastle.crypto.digests.SHA512Digest;

/** Installs from the archives that the Kubernetes project publishes for tests. They hold no controller manager. */
final class EnvtestArchive {
    static final URI INDEX =
            URI.create("https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml");
    private static final long PROGRESS_BYTES = 5 << 20;

    private final URI index;
    private final Consumer<String> progress;

    EnvtestArchive(URI index, Consumer<String> progress) {
        this.index = index;
        this.progress = progress;
    }

    static String fileName(String release) {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String arch = System.getProperty("os.arch").replace("aarch64", "arm64").replace("x86_64", "amd64");
        return "envtest-" + release + "-" + (os.contains("mac") ? "darwin" : Binaries.WINDOWS ? "windows" : os) + "-"
                + arch + ".tar.gz";
    }

    void install(String version, Path bin) throws IOException {
        Json releases = releases();
        String release = choose(releases, version);
        Json entry = releases.key(release).key(fileName(release));
        Path archive = Files.createDirectories(bin).resolveSibling("download.tar.gz");
        String hash = download(URI.create(entry.text("selfLink")), archive);
        if (!hash.equalsIgnoreCase(entry.text("hash"))) {
            throw new IOException("the SHA-512 checksum of " + fileName(release) + " is not the one in the index");
        }
        unpack(archive, bin);
        Files.delete(archive);
    }

    private Json releases() throws IOException {
        try (InputStream in = open(index).getInputStream()) {
            return Json.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .at("releases");
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException("cannot read the index: " + e, e);
        }
    }

    /** Archives are not built for every patch release, so the newest of the same minor version stands in. */
    private String choose(Json releases, String version) throws IOException {
        List<String> available = releases.keys().stream()
                .filter(release -> releases.key(release).key(fileName(release)).has("selfLink"))
                .toList();
        if (available.contains("v" + version)) {
            return "v" + version;
        }
        String minor = "v" + version.substring(0, version.lastIndexOf('.') + 1);
        String nearest = available.stream()
                .filter(release -> release.matches(Pattern.quote(minor) + "\\d{1,4}"))
                .max(Comparator.comparingInt(release -> Integer.parseInt(release.substring(minor.length()))))
                .orElseThrow(() -> new IOException(
                        "the index has no " + fileName(minor + "*") + "; for this platform it has " + available));
        progress.accept("There is no envtest archive of " + version + "; using " + nearest);
        return nearest;
    }

    private String download(URI source, Path target) throws IOException {
        progress.accept("Downloading " + source);
        URLConnection connection = open(source);
        SHA512Digest digest = new SHA512Digest();
        try (InputStream in = connection.getInputStream();
                OutputStream out = Files.newOutputStream(target)) {
            long total = connection.getContentLengthLong();
            byte[] buffer = new byte[1 << 16];
            long done = 0;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                out.write(buffer, 0, count);
                digest.update(buffer, 0, count);
                done += count;
                if (done / PROGRESS_BYTES > (done - count) / PROGRESS_BYTES) {
                    progress.accept("Downloaded " + (done >> 20) + (total > 0 ? " of " + (total >> 20) : "") + " MB");
                }
            }
        } catch (IOException e) {
            throw new IOException("cannot download " + source + ": " + e, e);
        }
        byte[] hash = new byte[digest.getDigestSize()];
        digest.doFinal(hash, 0);
        return HexFormat.of().formatHex(hash);
    }

    /** Takes the known programs only, so no name in the archive decides where a file goes. */
    private static void unpack(Path archive, Path bin) throws IOException {
        try (var tar = new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive), 1 << 16))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                String name = entry.getName().replaceAll(".*/|\\.exe$", "");
                if (entry.isFile() && Binaries.REQUIRED.contains(name)) {
                    Path program = Binaries.program(bin, name);
                    Files.copy(tar, program);
                    if (!program.toFile().setExecutable(true)) {
                        throw new IOException("cannot make " + program + " executable");
                    }
                }
            }
        }
    }

    // Unlike HttpClient, this has a timeout for a download that stalls midway.
    private static URLConnection open(URI uri) throws IOException {
        URLConnection connection = uri.toURL().openConnection();
        connection.setConnectTimeout(15_000);
        connection.setReadTimeout(60_000);
        return connection;
    }
}
