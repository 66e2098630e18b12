package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.view.State;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ActionsTest {
    private static final String HOME = "/reckon/api/resources/page/default/home";
    private static Host host;

    // Remote clients are allowed, so that only the actions' own checks stand in the way.
    @BeforeAll
    static void start() {
        host = Host.start("reckon.dashboard.allow-actions=true", "reckon.dashboard.allow-remote=true");
    }

    @BeforeEach
    void fill() {
        host.ledger.clear();
        host.ledger.put(Row.page("home"));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void reachTheRegistryAndAreLogged(CapturedOutput output) {
        host.ledger.put(new Row("Node", "", "worker-1"));

        assertThat(host.post(HOME + "/pause", "Origin", host.url("")).status()).isEqualTo(204);
        assertThat(host.post("/reckon/api/resources/node/-/worker-1/resume").status())
                .isEqualTo(204);

        assertThat(host.ledger.asked).containsExactly("pause page default/home", "resume node worker-1");
        assertThat(output.getOut()).contains("127.0.0.1 asked page to pause Page default/home");
    }

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site, cross-site",
        "Sec-Fetch-Site, same-site",
        "Origin, https://other.example",
        "Origin, http://127.0.0.1:1",
        "Origin, null"
    })
    void refuseOtherSites(String header, String value) {
        assertThat(host.post(HOME + "/pause", header, value).status()).isEqualTo(403);
        assertThat(host.ledger.asked).isEmpty();
    }

    @Test
    void takeOnlyPost() {
        Host.Reply reply = host.get(HOME + "/pause");

        assertThat(reply.status()).isEqualTo(405);
        assertThat(reply.headers().get("Allow")).isEqualTo("POST");
        assertThat(host.ledger.asked).isEmpty();
    }

    @Test
    void sayWhyTheyWouldHaveNoEffect() {
        assertThat(host.post(HOME + "x/reconcile").status()).isEqualTo(404);
        host.ledger.put(Row.page("home").state(State.PAUSED, ""));
        assertThat(host.post(HOME + "/reconcile").body()).contains("409", "Resume it");
        host.ledger.put(Row.page("home").state(State.PAUSED, "").reason("PausedByReconciler"));
        assertThat(host.post(HOME + "/resume").body()).contains("409", "Change that setting");
        host.ledger.leader = false;
        assertThat(host.post(HOME + "/pause").body()).contains("409", "Ask the leader");
        host.ledger.put(Row.page("home").state(State.DELETED, ""));
        assertThat(host.post(HOME + "/resume").body()).contains("409", "deleted");
        assertThat(host.ledger.asked).isEmpty();
    }
}
