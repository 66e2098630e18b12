package dev.reckon.testkit;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Polls for a condition, on the caller's thread. */
final class Await {
    static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

    private Await() {}

    static void until(String what, Duration timeout, BooleanSupplier condition, Supplier<String> lastSeen) {
        if (!within(timeout, condition)) {
            throw new AssertionError("Waited " + text(timeout) + " for " + what + ". " + lastSeen.get());
        }
    }

    static <T> T value(
            String what, Duration timeout, Supplier<T> probe, Predicate<T> condition, Function<T, String> describe) {
        Deque<T> last = new ArrayDeque<>();
        until(
                what,
                timeout,
                () -> {
                    last.clear();
                    last.add(probe.get());
                    return condition.test(last.element());
                },
                () -> describe.apply(last.element()));
        return last.element();
    }

    static boolean within(Duration timeout, BooleanSupplier condition) {
        long start = System.nanoTime();
        for (long millis = 5; !condition.getAsBoolean(); millis = Math.min(50, millis * 2)) {
            if (System.nanoTime() - start >= timeout.toNanos()) {
                return false;
            }
            try {
                Thread.sleep(millis);
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        }
        return true;
    }

    static IllegalStateException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new IllegalStateException("Interrupted while waiting", e);
    }

    static String text(Duration duration) {
        return duration.toMillis() % 1000 == 0 ? duration.toSeconds() + " s" : duration.toMillis() + " ms";
    }

    static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, "reckon-testkit-" + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
