package dev.reckon.dashboard;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application on a loopback port, with the dashboard over a {@link FilledLedger} in place of the engine. */
final class Host implements AutoCloseable {
    private static final OkHttpClient HTTP =
            new OkHttpClient.Builder().followRedirects(false).build();

    // The names of both Spring Boot 3 and 4. A test that wants Spring Security brings its own configuration.
    private static final List<String> SECURITY = List.of(
            "org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration",
            "org.springframework.boot.autoconfigure.security.servlet.UserDetailsServiceAutoConfiguration",
            "org.springframework.boot.security.autoconfigure.SecurityAutoConfiguration",
            "org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration",
            "org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration",
            "org.springframework.boot.security.autoconfigure.web.servlet.ServletWebSecurityAutoConfiguration");
    private static final List<String> CLUSTER = List.of(
            "dev.reckon.autoconfigure.ReckonAutoConfiguration",
            "io.kubernetes.client.spring.extended.controller.config.KubernetesInformerAutoConfiguration",
            "io.kubernetes.client.spring.extended.controller.config.KubernetesReconcilerAutoConfiguration",
            "io.kubernetes.client.spring.extended.manifests.config.KubernetesManifestsAutoConfiguration");

    final FilledLedger ledger = new FilledLedger();
    private final ConfigurableApplicationContext context;
    private final String origin;

    private Host(Class<?> application, boolean secured, String... properties) {
        List<String> excluded = new ArrayList<>(CLUSTER);
        if (!secured) {
            excluded.addAll(SECURITY);
        }
        context = new SpringApplicationBuilder(Plain.class, application)
                .initializers(starting -> starting.getBeanFactory().registerSingleton("ledger", ledger))
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.main.banner-mode=off",
                        "spring.thymeleaf.check-template-location=false",
                        "logging.level.root=warn",
                        "logging.level.dev.reckon.dashboard.Actions=info",
                        "spring.autoconfigure.exclude=" + String.join(",", excluded))
                .properties(properties)
                .run();
        origin = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    static Host start(String... properties) {
        return start(Plain.class, properties);
    }

    static Host start(Class<?> application, String... properties) {
        return new Host(application, false, properties);
    }

    static Host startSecured(Class<?> application, String... properties) {
        return new Host(application, true, properties);
    }

    String url(String path) {
        return origin + path;
    }

    Reply get(String path, String... headers) {
        return send("GET", path, headers);
    }

    Reply post(String path, String... headers) {
        return send("POST", path, headers);
    }

    Reply send(String method, String path, String... headers) {
        Request request = new Request.Builder()
                .url(url(path))
                .method(method, method.equals("POST") ? RequestBody.create(new byte[0]) : null)
                .headers(Headers.of(headers))
                .build();
        try (Response response = HTTP.newCall(request).execute()) {
            return new Reply(
                    response.code(), response.headers(), response.body().string());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }

    record Reply(int status, Headers headers, String body) {
        JsonObject json() {
            return JsonParser.parseString(body).getAsJsonObject();
        }
    }

    @EnableAutoConfiguration
    static class Plain {}
}
