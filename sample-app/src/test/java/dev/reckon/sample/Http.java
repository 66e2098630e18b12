package dev.reckon.sample;

import dev.reckon.testkit.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

public final class Http {
    private static final OkHttpClient CLIENT =
            new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(1)).build();

    private Http() {}

    public static String text(String url) {
        try (Response response =
                CLIENT.newCall(new Request.Builder().url(url).build()).execute()) {
            String body = response.body().string();
            if (!response.isSuccessful()) {
                throw new AssertionError(url + " answered " + response.code() + ": " + body);
            }
            return body;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Json json(String url) {
        return Json.parse(text(url));
    }
}
