package dev.reckon.sample.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.FaultExploration;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.ActiveProfiles;

/** Whichever write or SQL statement fails, a Login ends with a password that works, and leaves no role. */
class LoginExplorationIT {
    private static final boolean ALL = "all".equals(System.getProperty("faults"));
    private static final AtomicInteger UNTIL_FAULT = new AtomicInteger(-1);

    private static volatile boolean afterCommit;
    private static PostgresServer postgres;

    /** Fails one statement: before it is sent, or when it has taken effect. */
    static class FaultyServers extends Servers {
        @Override
        JdbcClient clientOf(DataSource source) {
            return JdbcClient.create(new JdbcTemplate(source) {

                @Override
                protected void applyStatementSettings(Statement statement) throws SQLException {
                    if (!afterCommit && UNTIL_FAULT.getAndDecrement() == 0) {
                        throw new SQLException("The connection is lost.");
                    }
                }

                @Override
                protected void handleWarnings(Statement statement) throws SQLException {
                    if (afterCommit && UNTIL_FAULT.getAndDecrement() == 0) {
                        throw new SQLException("The reply is lost.");
                    }
                }
            });
        }
    }

    @BeforeAll
    static void start() throws Exception {
        postgres = new PostgresServer();
    }

    @AfterAll
    static void stop() throws IOException {
        postgres.close();
    }

    private static void create(Kube kube) {
        kube.apply(postgres.secret("server"));
        kube.apply(
                "{apiVersion: samples.reckon.dev/v1, kind: Login, metadata: {name: app}, spec: {server: server, memberOf: pg_monitor, role: "
                        + kube.namespace() + "}}");
        kube.awaitReady("logins", "app");
    }

    private static void rotate(Kube kube) {
        kube.patch("logins", "app", "{spec: {rotation: 1}}");
        kube.awaitReady("logins", "app");
    }

    private static void delete(Kube kube) {
        kube.delete("logins", "app");
        kube.awaitGone("logins", "app");
        kube.await("secrets", "server", secret -> !secret.has("metadata.finalizers"));
    }

    private static void assertTrueOutside(Kube kube) {
        assertThat(postgres.roles(kube.namespace())).hasSameSizeAs(kube.list("logins"));
        assertThat(kube.list("logins")).allMatch(login -> postgres.accepts(kube.get("secrets", "app-login")));
    }

    private static FaultExploration exploration() {
        return FaultExploration.of(LoginOperator.class, FaultyServers.class)
                .properties("logging.level.root=off", "spring.profiles.active=logins")
                .invariant("each Login has a role that it can log in as", LoginExplorationIT::assertTrueOutside);
    }

    @Test
    void survivesAFaultAtAnyWrite() {
        var result = exploration()
                .parallelism(4)
                .step(LoginExplorationIT::create)
                .step(LoginExplorationIT::rotate)
                .step(LoginExplorationIT::delete)
                .replay(ALL ? "" : "restart:*:secrets:*,restore:step:1")
                .run();

        assertThat(result.survived()).contains("restart:apply:secrets:3", "restore:step:1");
    }

    @Nested
    @ReckonTest
    @SpringBootTest(
            classes = {LoginOperator.class, FaultyServers.class, Engine.class},
            properties = "reckon.backoff.initial=10ms")
    @ActiveProfiles("logins")
    class Statements {
        @Test
        void survivesAFaultBeforeOrAfterAnyStatement(Kube kube) {
            int faults = 0;
            for (boolean late : List.of(false, true)) {
                afterCommit = late;
                int statement = 0;
                do {
                    UNTIL_FAULT.set(statement);
                    statement += ALL ? 1 : 5;
                    for (Consumer<Kube> step : List.<Consumer<Kube>>of(
                            LoginExplorationIT::create, LoginExplorationIT::rotate, LoginExplorationIT::delete)) {
                        step.accept(kube);
                        assertTrueOutside(kube);
                    }
                    kube.find("secrets", "app-login").ifPresent(secret -> kube.delete("secrets", secret.name()));
                    faults++;
                } while (UNTIL_FAULT.get() < 0);
            }
            UNTIL_FAULT.set(-1);

            assertThat(faults).isGreaterThan(ALL ? 30 : 6);
        }
    }

    @EnableAutoConfiguration
    static class Engine {}
}
