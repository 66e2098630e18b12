package dev.reckon.internal.reconcile.restarts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartStageTest {
    @ParameterizedTest
    @CsvSource({
        "NONE, true, true, false, NONE",
        "NONE, false, true, false, EDITED",
        "NONE, false, false, false, NONE",
        "NONE, true, false, true, QUEUED",
        "QUEUED, false, true, false, EDITED",
        "QUEUED, true, false, false, NONE",
        "RESTARTING, false, true, false, RESTARTING",
        "RESTARTING, true, false, false, NONE"
    })
    void follows(RestartStage before, boolean ready, boolean edited, boolean queued, RestartStage after) {
        assertThat(before.after(ready, edited, queued)).isEqualTo(after);
    }
}
