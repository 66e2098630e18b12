package dev.reckon.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    @Test
    void jobThatThrowsIsRunAgainUntilItReturns() throws InterruptedException {
        Threads threads = new Threads(Thread::new);
        AtomicInteger runs = new AtomicInteger();

        threads.start("test", () -> {
                    if (runs.incrementAndGet() < 3) {
                        throw new NoClassDefFoundError("thrown by the test");
                    }
                })
                .join();

        assertThat(runs).hasValue(3);
        assertThat(threads.dead()).isEmpty();
    }
}
