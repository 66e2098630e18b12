package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.ReplySize;
import dev.reckon.internal.codec.Trees;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a kubeconfig's credential plugin. The client's own runner ignores expiry and has no time limit. */
final class ExecPlugin implements Identity.Source {
    private static final long TIME_LIMIT_SECONDS = 60;

    private final Kubeconfig config;
    private final JsonObject exec;

    ExecPlugin(Kubeconfig config) {
        this.config = config;
        this.exec = Trees.object(config.user().fields(), "exec");
    }

    /** Returns the status of the ExecCredential that the plugin prints. */
    private JsonObject run() throws IOException {
        String program = Trees.text(exec, "command");
        List<String> command = new ArrayList<>();
        command.add(
                program.contains("/") || program.contains(File.separator)
                        ? config.user().file().resolveSibling(program).toString()
                        : program);
        Trees.array(exec, "args").forEach(argument -> command.add(Trees.text(argument)));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        Trees.array(exec, "env")
                .forEach(variable ->
                        builder.environment().put(Trees.text(variable, "name"), Trees.text(variable, "value")));
        builder.environment().put("KUBERNETES_EXEC_INFO", request().toString());
        Process process = builder.start();
        process.getOutputStream().close();
        CompletableFuture<Void> limit = CompletableFuture.runAsync(
                () -> {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.destroyForcibly();
                },
                CompletableFuture.delayedExecutor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS));
        try (InputStream output = process.getInputStream()) {
            String printed = new String(ReplySize.read(output), UTF_8);
            if (process.waitFor() != 0) {
                throw new IOException(program + " ended with status " + process.exitValue());
            }
            return Trees.object(Documents.parse(printed), "status");
        } catch (IllegalArgumentException e) {
            throw new IOException(program + " did not print an ExecCredential");
        } catch (InterruptedException e) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(program + " was interrupted");
        } finally {
            limit.cancel(false);
        }
    }

    @Override
    public Identity get() throws IOException {
        JsonObject status = run();
        String token = Identity.bearer(Trees.text(status, "token"));
        String certificate = Trees.text(status, "clientCertificateData");
        String key = Trees.text(status, "clientKeyData");
        String expiry = Trees.text(status, "expirationTimestamp");
        if ((token + certificate + key).isEmpty()) {
            throw new IOException("its plugin printed neither a token nor a certificate");
        }
        try {
            return new Identity(
                    token,
                    (certificate + key).isEmpty() ? null : CertifiedKey.read(certificate, key),
                    expiry.isEmpty()
                            ? Instant.MAX
                            : OffsetDateTime.parse(expiry).toInstant().minusSeconds(10));
        } catch (DateTimeParseException e) {
            throw new IOException("its expirationTimestamp is not a time", e);
        }
    }

    private JsonObject request() {
        JsonObject request = Trees.of("apiVersion", Trees.text(exec, "apiVersion"), "kind", "ExecCredential");
        Trees.ensure(request, "spec").addProperty("interactive", false);
        if (Trees.text(exec, "provideClusterInfo").equals("true")) {
            JsonObject cluster = Trees.of("server", config.cluster().text("server"));
            byte[] authority = config.cluster().bytes("certificate-authority");
            if (authority != null) {
                cluster.addProperty(
                        "certificate-authority-data", Base64.getEncoder().encodeToString(authority));
            }
            for (String key :
                    List.of("tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression")) {
                if (!List.of("", "false").contains(config.cluster().text(key))) {
                    cluster.add(key, config.cluster().fields().get(key));
                }
            }
            for (JsonElement extension : Trees.array(config.cluster().fields(), "extensions")) {
                if (Trees.text(extension, "name").equals("client.authentication.k8s.io/exec")) {
                    cluster.add("config", Trees.at(extension, "extension"));
                }
            }
            Trees.ensure(request, "spec").add("cluster", cluster);
        }
        return request;
    }
}
