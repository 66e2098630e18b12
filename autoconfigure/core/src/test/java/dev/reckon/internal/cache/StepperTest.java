package dev.reckon.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.support.Threads;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepperTest {
    /** A lost wake-up would leave it paused for good, and a doubled step would overlap another. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void stepsNeverOverlapAndEveryWakeIsFollowedByOne(int seed) {
        Random random = new Random(seed);
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger overlaps = new AtomicInteger();
        AtomicInteger asked = new AtomicInteger();
        AtomicInteger seen = new AtomicInteger();
        AtomicReference<Stepper> stepper = new AtomicReference<>();
        stepper.set(new Stepper(new InformerThreads(new Threads(Thread::new), 32), KindId.JOB, () -> {
            overlaps.addAndGet(inside.getAndIncrement());
            seen.set(asked.get());
            int choice = random.nextInt(3);
            inside.decrementAndGet();
            if (choice == 0) {
                stepper.get().next(Duration.ofNanos(random.nextInt(100_000)));
            } else {
                stepper.get().pause();
            }
        }));
        stepper.get().start();

        for (int i = 0; i < 200; i++) {
            IntStream.range(0, 4).parallel().forEach(each -> {
                asked.incrementAndGet();
                stepper.get().wake();
            });
            await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1)).until(() -> seen.get() == asked.get());
        }

        stepper.get().stop();
        assertThat(overlaps).hasValue(0);
    }
}
