package dev.reckon.sample.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.Json;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

/** A real PostgreSQL on loopback, which asks everyone for a password. */
final class PostgresServer implements AutoCloseable {
    private static final String PASSWORD = "the-administrators-password";

    private final Path folder = Files.createTempDirectory("reckon-postgres-");
    private final int port;

    PostgresServer() throws IOException, InterruptedException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Path password = Files.writeString(folder.resolve("password"), PASSWORD);
        run(
                "initdb",
                "--username=admin",
                "--auth=scram-sha-256",
                "--no-sync",
                "--encoding=UTF8",
                "--no-locale",
                "--pwfile=" + password);
        run("pg_ctl", "start", "--log=" + folder.resolve("log"), "--options=-F -h 127.0.0.1 -k '' -p " + port);
    }

    /** Returns the manifest of a Secret that leads to it. */
    String secret(String name) {
        return "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {host: 127.0.0.1, port: '%d', user: admin, password: %s}}"
                .formatted(name, port, PASSWORD);
    }

    JdbcClient admin() {
        return as("admin", PASSWORD);
    }

    List<String> roles(String prefix) {
        return admin().sql("SELECT rolname FROM pg_roles WHERE starts_with(rolname, ?) ORDER BY 1")
                .param(prefix)
                .query(String.class)
                .list();
    }

    boolean accepts(Json secret) {
        UnaryOperator<String> entry = key -> new String(Base64.getDecoder().decode(secret.text("data." + key)), UTF_8);
        try {
            return as(entry.apply("user"), entry.apply("password"))
                    .sql("SELECT true")
                    .query(Boolean.class)
                    .single();
        } catch (DataAccessException refused) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            run("pg_ctl", "stop", "--mode=immediate");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        FileSystemUtils.deleteRecursively(folder);
    }

    private JdbcClient as(String user, String password) {
        return JdbcClient.create(
                new DriverManagerDataSource("jdbc:postgresql://127.0.0.1:" + port + "/postgres", user, password));
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(
                System.getProperty("user.name").equals("root")
                        ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                        : List.of());
        command.addAll(List.of(locate(program), "--pgdata=" + folder.resolve("data")));
        command.addAll(List.of(arguments));
        Path output = folder.resolve(program + ".out");
        int status = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start()
                .waitFor();
        assertThat(status).as(Files.readString(output)).isZero();
    }

    /** Debian keeps these programs off the PATH. */
    private static String locate(String program) {
        return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> new File(version, "bin/" + program))
                .filter(File::canExecute)
                .map(File::getPath)
                .findFirst()
                .orElse(program);
    }
}
