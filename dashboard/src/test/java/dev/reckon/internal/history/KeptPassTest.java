package dev.reckon.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.view.Result;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeptPassTest {
    private static final Instant START = Instant.parse("2026-01-02T03:04:05.000006Z");

    private static PassView full(String name, int number) {
        return new PassView(
                number,
                START.plusSeconds(number),
                number / 2.0,
                Result.ERROR,
                "message",
                List.of(
                        new Cause(Trigger.Type.CHANGED, "Page web/" + name, List.of("spec.html"), "kubectl", "note"),
                        Cause.of(Trigger.Type.TIMER, null)),
                List.of(
                        new Write(
                                "apply",
                                "ConfigMap",
                                "web",
                                name + "-html",
                                WriteResult.Outcome.CHANGED,
                                null,
                                "1" + number,
                                List.of("data"),
                                List.of("warning"),
                                "north"),
                        new Write(
                                "delete",
                                "Pod",
                                "jobs",
                                "other",
                                WriteResult.Outcome.FAILED,
                                "2" + number,
                                null,
                                List.of(),
                                List.of(),
                                null)),
                List.of("status.dropped"),
                70,
                new PassView.Thrown(List.of("type"), List.of("frame"), List.of("text")),
                3,
                0);
    }

    @Test
    void passComesBackAsItWas() {
        PassView empty = new PassView(1, START, 0, Result.SUCCESS, "", List.of(), List.of(), List.of(), 0, null, 1, 0);

        assertThat(KeptPass.of(empty, "home").view("home")).isEqualTo(empty);
        assertThat(KeptPass.of(full("home", 3), "home").view("home")).isEqualTo(full("home", 3));
    }

    @Test
    void passesThatDifferInNameAndNumbersShareTheirShape() {
        KeptPass home = KeptPass.of(full("home", 3), "home");
        KeptPass shop = KeptPass.of(full("shop", 4), "shop");

        assertThat(shop.shape()).isSameAs(home.shape());
        assertThat(shop.view("shop")).isEqualTo(full("shop", 4));
    }

    private static KeptPass failed(int number, Trigger.Type cause, String message) {
        return KeptPass.of(
                new PassView(
                        number,
                        START,
                        0,
                        Result.ERROR,
                        message,
                        List.of(Cause.of(cause, null)),
                        List.of(),
                        List.of(),
                        0,
                        null,
                        2,
                        0),
                "home");
    }

    @Test
    void retriesAreMergedAndNeverPushOutTheEdit() {
        List<KeptPass> equal = List.of(failed(1, Trigger.Type.CHANGED, "down"));
        List<KeptPass> different = equal;
        for (int number = 2; number <= 30; number++) {
            equal = failed(number, Trigger.Type.RETRY, "down").before(equal, 3);
            different = failed(number, Trigger.Type.RETRY, "down at " + number).before(different, 3);
        }

        assertThat(equal).map(pass -> pass.number() + "+" + pass.repeats()).containsExactly("30+28", "1+0");
        assertThat(different).map(KeptPass::number).containsExactly(30L, 29L, 1L);
    }
}
