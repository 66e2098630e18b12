package dev.reckon.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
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

    @Test
    void poolRunsEveryJobWithinItsLimitAlsoAfterOneHasThrown() throws InterruptedException {
        for (int seed = 1; seed <= 20; seed++) {
            Random random = new Random(seed);
            int limit = 1 + random.nextInt(4);
            Executor pool = new Limited(
                    job -> {
                        Thread thread = new Thread(job);
                        thread.setUncaughtExceptionHandler((same, expected) -> {});
                        thread.start();
                    },
                    limit);
            AtomicInteger running = new AtomicInteger();
            AtomicInteger most = new AtomicInteger();
            CountDownLatch done = new CountDownLatch(200);
            for (int i = 0; i < 200; i++) {
                boolean fails = random.nextInt(20) == 0;
                pool.execute(() -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    running.decrementAndGet();
                    done.countDown();
                    if (fails) {
                        throw new IllegalStateException("thrown by the test");
                    }
                });
            }

            assertThat(done.await(30, TimeUnit.SECONDS)).as("seed " + seed).isTrue();
            assertThat(most.get()).as("seed " + seed).isBetween(1, limit);
        }
    }
}
