package dev.reckon.internal.controller;

import static dev.reckon.internal.controller.States.child;
import static dev.reckon.internal.controller.States.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.cache.Change;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class EchoesTest {
    private final Echoes echoes = new Echoes();

    @Test
    void writeIsAnEchoUntilTheLastWatchHasDeliveredIt() {
        echoes.expect(write(child(1, "a"), child(2, "b")), 0);
        Change change = new Change(child(1, "a"), child(2, "b"));

        assertThat(echoes.isEcho(change, false)).isTrue();
        assertThat(echoes.isEcho(change, true)).isTrue();
        assertThat(echoes.isEcho(change, true)).isFalse();
    }

    @Test
    void changeThatSpansSomeoneElsesWriteIsNews() {
        echoes.expect(write(child(2, "theirs"), child(3, "b")), 0);

        assertThat(echoes.isEcho(new Change(child(1, "a"), child(3, "b")), true))
                .isFalse();
    }

    @Test
    void deletionIsAnEchoOnlyIfItWasOurs() {
        echoes.expect(write(null, child(1, "a")), 0);
        assertThat(echoes.isEcho(new Change(child(1, "a"), null), false)).isFalse();

        echoes.expect(write(child(1, "a"), null), 0);
        assertThat(echoes.isEcho(new Change(child(1, "a"), null), false)).isTrue();
    }

    @Test
    void echoThatNeverComesIsForgotten() {
        echoes.expect(write(null, child(1, "a")), 0);

        assertThat(echoes.expire(Duration.ofMinutes(9).toNanos())).isTrue();
        assertThat(echoes.expire(Duration.ofMinutes(11).toNanos())).isFalse();
    }
}
