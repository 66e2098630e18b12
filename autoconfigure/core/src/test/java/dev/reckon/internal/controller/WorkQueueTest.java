package dev.reckon.internal.controller;

import static dev.reckon.internal.controller.WorkQueue.Priority.BACKLOG;
import static dev.reckon.internal.controller.WorkQueue.Priority.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.support.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private final WorkQueue<String, String> schedule =
            new WorkQueue<>(key -> "", cause -> cause.equals("resync"), cause -> cause.charAt(0));

    private List<String> drain(long now) {
        List<String> keys = new ArrayList<>();
        for (var work = schedule.take(now); work != null; work = schedule.take(now)) {
            keys.add(work.key());
            schedule.done(work.key(), now);
        }
        return keys;
    }

    @Test
    void newWorkGoesFirstWithoutStarvingTheBacklog() {
        schedule.add("old", "resync", BACKLOG, 0);
        schedule.add("promoted", "resync", BACKLOG, 0);
        schedule.add("promoted", "edit", NEW, 0);
        IntStream.range(0, 40).forEach(i -> schedule.add("new" + i, "edit", NEW, 0));
        List<String> order = drain(0);

        assertThat(order).startsWith("promoted", "new0").doesNotHaveDuplicates();
        assertThat(order.indexOf("old")).isBetween(10, 20);
    }

    @Test
    void noTimerIsDroppedHoweverManyThereAre() {
        IntStream.range(0, 50_000).forEach(i -> schedule.addAt("k" + i, "timer", 100 + i % 7, 0));

        assertThat(drain(99)).isEmpty();
        assertThat(drain(106)).hasSize(50_000);
        assertThat(schedule.nextAlarm()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void causesBeyondTheLimitAreCounted() {
        IntStream.range(0, 20).forEach(i -> schedule.add("a", "cause" + i, NEW, 5));

        assertThat(schedule.take(12))
                .matches(work -> work.causes().size() == 16 && work.more() == 4 && work.waited() == 7);
    }

    @Test
    void backoffDoublesWithJitterAndNeverWraps() {
        Backoff backoff = new Backoff(Duration.ofMillis(5), Duration.ofMinutes(5));

        assertThat(backoff.after(1)).isBetween(Duration.ofMillis(4), Duration.ofMillis(5));
        assertThat(backoff.after(4)).isBetween(Duration.ofMillis(32), Duration.ofMillis(40));
        assertThat(Stream.of(64, 65, 5000, Integer.MAX_VALUE).map(backoff::after))
                .doesNotHaveDuplicates()
                .allSatisfy(delay -> assertThat(delay).isBetween(Duration.ofMinutes(4), Duration.ofMinutes(5)));
    }

    /** What the schedule must know of one key. */
    private static final class Model {
        final Set<String> causes = new HashSet<>();
        long timer = Long.MAX_VALUE;
        long heldUntil;

        boolean running;

        boolean isDue(long now) {
            return (!causes.isEmpty() || timer <= now) && heldUntil <= now && !running;
        }
    }

    @Test
    void exactlyWhatIsDueIsHandedOutOnceWithAllItsCauses() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            WorkQueue<Integer, String> tested =
                    new WorkQueue<>(key -> "", cause -> cause.equals("resync"), cause -> cause.charAt(0));
            List<Model> models = Stream.generate(Model::new).limit(4).toList();
            for (long now = 0; now < 300; now++) {
                int key = random.nextInt(models.size());
                step(tested, key, models.get(key), random, now);
                long time = now;
                assertThat(tested.depth(now))
                        .as("seed %d", seed)
                        .isEqualTo(models.stream()
                                .filter(model -> model.isDue(time))
                                .count());
                var work = random.nextInt(3) == 0 ? tested.take(now) : null;
                if (work != null) {
                    Model taken = models.get(work.key());
                    assertThat(taken.isDue(now) && work.causes().containsAll(taken.causes))
                            .as("seed %d", seed)
                            .isTrue();
                    taken.causes.clear();
                    taken.timer = Long.MAX_VALUE;
                    taken.running = true;
                }
            }
        }
    }

    private static void step(WorkQueue<Integer, String> tested, int key, Model model, Random random, long now) {
        long later = now + random.nextInt(20);
        switch (random.nextInt(7)) {
            case 0, 1 -> {
                String cause = "cause" + random.nextInt(5);
                model.causes.add(cause);
                tested.add(key, cause, random.nextBoolean() ? NEW : BACKLOG, now);
            }
            case 2 -> {
                model.timer = Math.min(model.timer, later);
                tested.addAt(key, "timer", later, now);
            }
            case 3 -> {
                model.heldUntil = random.nextBoolean() ? later : 0;
                tested.hold(key, model.heldUntil, now);
            }
            case 4 -> {
                if (model.causes.isEmpty() && model.timer > now) {
                    model.heldUntil = Math.max(model.heldUntil, later);
                    tested.gather(key, later, now);
                }
            }
            default -> {
                model.running = false;
                tested.done(key, now);
            }
        }
    }

    @Test
    void causeOfASortOfItsOwnIsKeptHoweverManyThereAre() {
        IntStream.range(0, 20).forEach(i -> schedule.add("a", "change " + i, WorkQueue.Priority.NEW, 0));
        schedule.add("a", "resync", WorkQueue.Priority.BACKLOG, 0);

        assertThat(schedule.take(0).causes()).contains("resync");
    }

    @Test
    void equalCausesMakeRoomForAnother() {
        IntStream.range(0, 20).forEach(i -> schedule.add("a", "change " + i, WorkQueue.Priority.NEW, 0));
        schedule.add("a", "edit", WorkQueue.Priority.NEW, 0);

        WorkQueue.Work<String, String> work = schedule.take(0);

        assertThat(work.causes()).hasSize(WorkQueue.MOST_CAUSES).contains("change 0", "edit");
        assertThat(work.more()).isEqualTo(5);
    }
}
