package dev.reckon.testkit;

import java.io.IOException;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** The lines of a streamed reply. Not an InputStream, whose blocked read the JDK's client cannot cancel. */
final class EventStream implements AutoCloseable {
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final int status;

    /** {@code onEnd} learns whether the stream ended in good order. Neither callback may block. */
    EventStream(
            ApiServer api, String path, Map<String, String> headers, Consumer<String> onLine, Consumer<Boolean> onEnd)
            throws IOException {
        var response = api.send("GET", path, headers, new byte[0], BodyHandlers.ofPublisher());
        status = response.statusCode();
        response.body().subscribe(BodySubscribers.fromLineSubscriber(new Flow.Subscriber<String>() {
            @Override
            public void onSubscribe(Flow.Subscription started) {
                subscription.complete(started);
                started.request(Long.MAX_VALUE);
            }

            @Override
            public void onNext(String line) {
                onLine.accept(line);
            }

            @Override
            public void onError(Throwable failure) {
                onEnd.accept(false);
            }

            @Override
            public void onComplete() {
                onEnd.accept(true);
            }
        }));
    }

    int status() {
        return status;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // cancelling cannot fail
    public void close() {
        subscription.thenAccept(Flow.Subscription::cancel);
    }
}
