package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An unpacked container image, which bubblewrap runs as a kubelet would. */
record Image(Path root, Json config) {
    private static final String ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
    private static final String BASE = """
            set -e
            mkdir -p root/opt/java root/bin root/tmp root/proc root/dev root/sys
            cp -a "$0/." root/opt/java/openjdk
            rm -rf root/opt/java/openjdk/jmods root/opt/java/openjdk/lib/src.zip root/opt/java/openjdk/lib/server/*.jsa
            cp -L /bin/sh "$(command -v dirname)" root/bin
            ldd /bin/sh "$0"/bin/java "$0"/lib/server/libjvm.so "$0"/lib/libzip.so | grep -o '[[:space:]]/[^ ]*' | sort -u |
              xargs cp -L --parents -t root
            tar -cf layer.tar -C root .
            printf '{"architecture":"amd64","os":"linux","config":{"Env":["PATH=/bin","JAVA_HOME=/opt/java/openjdk"]},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \\
              "$(sha256sum layer.tar | cut -c1-64)" >config.json
            echo '[{"Config":"config.json","RepoTags":["base:1"],"Layers":["layer.tar"]}]' >manifest.json
            tar -cf base.tar manifest.json config.json layer.tar
            rm -r root layer.tar
            """;

    /** Skips the calling test on a machine that allows no sandbox. */
    static void assumeItCanRun() throws IOException, InterruptedException {
        String bwrap = Installed.program("bwrap", "bubblewrap");
        Program trial = Program.run(
                List.of(bwrap, "--unshare-user", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "true"));
        assumeTrue(trial.succeeded(), trial.output());
    }

    /** Returns the archive of an image that has a JDK, a shell and their libraries. */
    static Path base(Path jdk, Path folder) throws IOException, InterruptedException {
        run(Files.createDirectories(folder), "sh", "-c", BASE, jdk.toString());
        return folder.resolve("base.tar");
    }

    static Image unpack(Path archive, Path folder) throws IOException, InterruptedException {
        Path root = Files.createDirectories(folder.resolve("root"));
        run(folder, "tar", "-xf", archive.toString());
        Json manifest = Json.parse("{\"all\":" + Files.readString(folder.resolve("manifest.json")) + "}")
                .at("all[0]");
        for (Json layer : manifest.list("Layers")) {
            run(folder, "tar", "-xf", layer.text(""), "-C", "root");
        }
        Files.createDirectories(root.resolve(ACCOUNT.substring(1)));
        return new Image(
                root,
                Json.parse(Files.readString(folder.resolve(manifest.text("Config"))))
                        .at("config"));
    }

    /** Starts it as a Pod of the namespace {@code default}, but on loopback. */
    Program start(Json pod, ControlPlane plane, String javaOptions) throws IOException, InterruptedException {
        Path account = Files.createDirectories(root.resolveSibling("account"));
        Files.writeString(
                account.resolve("token"), plane.serviceAccountToken("default", pod.text("serviceAccountName")));
        Files.writeString(account.resolve("namespace"), "default");
        Files.writeString(account.resolve("ca.crt"), Files.readString(plane.caCertificate()));
        String[] user = config.text("User").split(":", -1);
        List<String> command = new ArrayList<>(List.of(
                Installed.program("bwrap", "bubblewrap"),
                "--unshare-user",
                "--unshare-pid",
                "--as-pid-1",
                "--die-with-parent",
                "--clearenv"));
        command.addAll(List.of("--uid", user[0], "--gid", user[1], "--ro-bind", root.toString(), "/", "--chdir", "/"));
        command.addAll(List.of("--proc", "/proc", "--dev", "/dev", "--ro-bind", account.toString(), ACCOUNT));
        pod.list("containers[0].volumeMounts")
                .forEach(mount -> command.addAll(List.of("--tmpfs", mount.text("mountPath"))));
        List<String> variables = new ArrayList<>(List.of(
                "HOSTNAME=operator-0",
                "KUBERNETES_SERVICE_HOST=" + plane.url().getHost(),
                "KUBERNETES_SERVICE_PORT=" + plane.url().getPort(),
                "JAVA_OPTS=" + javaOptions));
        config.list("Env").forEach(variable -> variables.add(variable.text("")));
        variables.stream()
                .map(variable -> variable.split("=", 2))
                .forEach(pair -> command.addAll(List.of("--setenv", pair[0], pair[1])));
        config.list("Entrypoint").forEach(part -> command.add(part.text("")));
        pod.list("containers[0].args")
                .forEach(argument -> command.add(argument.text("").replace("0.0.0.0", "127.0.0.1")));
        command.add("--server.port=0");
        return Program.start(command, Map.of());
    }

    private static void run(Path folder, String... command) throws IOException, InterruptedException {
        Program program = Program.run(folder, List.of(command));
        assertThat(program.succeeded()).as(program.output()).isTrue();
    }
}
