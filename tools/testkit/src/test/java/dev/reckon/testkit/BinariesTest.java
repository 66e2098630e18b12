package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class BinariesTest {
    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();
    private final List<String> progress = new CopyOnWriteArrayList<>();
    private final List<String> fetched = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private volatile byte[] archive;
    private volatile String hash;

    @BeforeEach
    void serve() throws Exception {
        environment.put("XDG_CACHE_HOME", home.toString());
        publish(16);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            fetched.add(exchange.getRequestURI().getPath());
            byte[] body = exchange.getRequestURI().getPath().equals("/index") ? index().getBytes(UTF_8) : archive;
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void archiveIsInstalledOnceWithProgressHoweverManyAsk() throws Exception {
        publish(2 << 20);
        List<CompletableFuture<Path>> racing = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> locate("1.30.2"), task -> new Thread(task).start()))
                .limit(4)
                .toList();
        racing.forEach(CompletableFuture::join);

        Path bin = locate("1.30.2");
        assertThat(bin.toFile().list()).containsExactlyInAnyOrderElementsOf(Binaries.REQUIRED);
        assertThat(bin.resolve("etcd")).isExecutable().hasSize(2 << 20);
        assertThat(fetched).containsExactly("/index", "/v1.30.2");
        assertThat(progress).anyMatch(line -> line.matches("Downloaded 5 of \\d+ MB"));
    }

    @Test
    void newestPatchStandsInForOneWithNoArchive() {
        locate("1.30.5");

        assertThat(fetched).contains("/v1.30.10");
        assertThat(progress).contains("There is no envtest archive of 1.30.5; using v1.30.10");
    }

    @Test
    void wrongChecksumInstallsNothingAndListsTheOptions() {
        hash = "ab".repeat(64);

        assertThatThrownBy(() -> locate("1.30.2"))
                .hasMessageContainingAll("checksum", "KUBEBUILDER_ASSETS", "micromamba", "conda-forge");
        assertThat(home.resolve("reckon/kubernetes-1.30.2")).doesNotExist();
    }

    @Test
    void unknownVersionListsTheKnownOnes() {
        assertThatThrownBy(() -> locate("1.99.0")).hasMessageContaining("v1.30.10");
        assertThatThrownBy(() -> locate("../latest")).hasMessageContaining("1.34.3");
    }

    @Test
    void interruptedInstallationIsRedone() throws IOException {
        Path bin = locate("1.30.2");
        Files.delete(bin.resolveSibling("installed"));
        Files.writeString(bin.resolve("etcd"), "half");

        assertThat(locate("1.30.2").resolve("etcd")).hasSize(16);
    }

    @Test
    void failedCondaFallsBackToTheArchive() throws IOException {
        Path conda = Files.writeString(home.resolve("conda"), "#!/bin/sh\necho \"no luck with $*\"; exit 1\n");
        assertThat(conda.toFile().setExecutable(true)).isTrue();
        environment.put("PATH", home.toString());

        assertThat(locate("1.30.2").resolve("etcd")).exists();
        assertThatThrownBy(() -> locate("1.99.0")).hasMessageContainingAll("no luck", "--channel conda-forge");
    }

    @Test
    void assetsComeFirstAndMustBeComplete() throws IOException {
        Path assets = locate("1.30.2");
        fetched.clear();
        environment.put("KUBEBUILDER_ASSETS", assets.toString());
        assertThat(locate("1.30.10")).isEqualTo(assets);

        Files.delete(assets.resolve("etcd"));
        assertThatThrownBy(() -> locate("1.30.10")).hasMessageContaining("lacks etcd");
        assertThat(fetched).isEmpty();
    }

    private Path locate(String version) {
        return new Binaries(environment, URI.create(url("index")), progress::add).locate(version);
    }

    private String url(String file) {
        return "http://localhost:" + server.getAddress().getPort() + "/" + file;
    }

    private String index() {
        StringBuilder index = new StringBuilder("releases:\n");
        for (String release : List.of("v1.30.2", "v1.30.10", "v1.31.0")) {
            index.append("  %s:\n    %s:\n      hash: %s\n      selfLink: %s\n"
                    .formatted(release, EnvtestArchive.fileName(release), hash, url(release)));
        }
        return index.toString();
    }

    private void publish(int programSize) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            for (String name : List.of("etcd", "kube-apiserver", "kubectl", "../../../stray")) {
                byte[] content = new byte[programSize];
                new Random(1).nextBytes(content);
                TarArchiveEntry entry = new TarArchiveEntry("controller-tools/envtest/" + name);
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        archive = bytes.toByteArray();
        hash = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(archive));
    }
}
