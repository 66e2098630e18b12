package dev.reckon.sample.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.sample.Program;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packaged application under its generated RBAC, with a real PostgreSQL. */
class LoginIT {
    private static final Path JAR = Path.of("target", "sample-app.jar");
    private static final String PROFILE = "--spring.profiles.active=logins";

    private static ControlPlane plane;
    private static PostgresServer postgres;
    private static Path kubeconfig;
    private static Program operator;

    private final Kube kube = withServer();
    private final String role = kube.namespace();

    @BeforeAll
    static void start() throws Exception {
        plane = ControlPlane.start();
        postgres = new PostgresServer();
        for (String kind : List.of("databases", "pages", "workerpools", "logins")) {
            plane.kube()
                    .installCrds(
                            Files.readString(Path.of("../deploy/generated/crds", kind + ".samples.reckon.dev.yaml")));
        }
        plane.kube().apply("{apiVersion: v1, kind: Namespace, metadata: {name: reckon-sample}}");
        plane.kube().apply(Files.readString(Path.of("../deploy/generated/rbac/rbac.yaml")));
        kubeconfig = plane.serviceAccountKubeconfig("reckon-sample", "reckon-sample");
        operator = Program.startJar(JAR, kubeconfig, PROFILE);
        operator.awaitUrl();
    }

    @AfterAll
    static void stop() throws IOException {
        try (ControlPlane unusedPlane = plane;
                PostgresServer unusedServer = postgres) {
            operator.close();
        }
    }

    private static Kube withServer() {
        Kube fresh = plane.kube().newNamespace();
        fresh.apply(postgres.secret("server"));
        return fresh;
    }

    private static void create(Kube in, String role, String more) {
        in.create(
                "{apiVersion: samples.reckon.dev/v1, kind: Login, metadata: {name: app}, spec: {server: server, role: "
                        + "'" + role.replace("'", "''") + "'" + ", " + more + "}}");
    }

    private static String awaitMessage(Kube in, String text) {
        return in.await(
                        "logins",
                        "app",
                        login -> login.condition("Ready").text("message").contains(text))
                .condition("Ready")
                .text("message");
    }

    private static void delete(Kube in) {
        in.delete("logins", "app");
        in.awaitGone("logins", "app");
    }

    /** Makes an edit, and returns the Secret once the Login is ready. */
    private Json working(String spec, String secret) {
        kube.patch("logins", "app", "{spec: " + spec + "}");
        kube.awaitReady("logins", "app");
        Json found = kube.get("secrets", secret);
        assertThat(postgres.accepts(found))
                .as("the password works after " + spec)
                .isTrue();
        return found;
    }

    @Test
    void passwordWorksAfterRotationsRenamesAndTheLossOfItsSecret() {
        String odd = role + "\"; DROP ROLE admin; -- ?'";
        postgres.admin().sql("CREATE ROLE readers").update();
        create(kube, odd, "memberOf: readers");
        Json first = working("{}", "app-login");

        assertThat(working("{rotation: 1}", "app-login").text("data.password"))
                .isNotEqualTo(first.text("data.password"));
        kube.patch("secrets", "app-login", "{metadata: {annotations: {helm.sh/resource-policy: keep}}}");
        working("{secretName: renamed, memberOf: null}", "renamed");
        Json back = working("{secretName: null}", "app-login");
        assertThat(postgres.admin()
                        .sql("SELECT pg_has_role(?, 'readers', 'member')")
                        .param(odd)
                        .query(Boolean.class)
                        .single())
                .isFalse();

        kube.patch("logins", "app", "{spec: {secretName: App_DB}}");
        awaitMessage(kube, "metadata.name");
        assertThat(postgres.accepts(back)).isTrue();
        working("{secretName: null}", "app-login");
        kube.delete("secrets", "app-login");
        String before = kube.await("secrets", "app-login", postgres::accepts).text("data.password");

        kube.patch("logins", "app", "{spec: {rotateEvery: 2s}}");
        kube.await(
                "secrets",
                "app-login",
                secret -> !secret.text("data.password").equals(before) && postgres.accepts(secret));
        delete(kube);
        assertThat(postgres.roles(role)).isEmpty();
    }

    @Test
    void oneRotationIsOneAlsoWhileALaterStatementFailsAndAPlanMakesNone() throws Exception {
        create(kube, role, "");
        String first = working("{}", "app-login").text("data.password");
        kube.patch("logins", "app", "{spec: {rotation: 1, memberOf: missing}}");
        awaitMessage(kube, "does not exist");
        Json second = kube.get("secrets", "app-login");

        assertThat(second.text("data.password")).isNotEqualTo(first);
        assertThat(working("{memberOf: null}", "app-login").text("data")).isEqualTo(second.text("data"));

        operator.close();
        kube.patch("logins", "app", "{spec: {rotation: 2}}");
        try (Program plan = Program.startJar(
                JAR, kubeconfig, PROFILE, "--reckon.plan.enabled=true", "--reckon.namespaces=" + kube.namespace())) {
            assertThat(plan.process().waitFor()).as(plan.output()).isEqualTo(2);
            assertThat(plan.output()).contains("is installed");
            assertThat(postgres.accepts(second)).isTrue();
        } finally {
            operator = Program.startJar(JAR, kubeconfig, PROFILE);
            operator.awaitUrl();
        }
    }

    @Test
    void secondLoginForARoleWaitsNamesTheFirstAndDropsNothing() {
        Kube second = withServer();
        create(kube, role, "");
        Json secret = working("{}", "app-login");

        create(second, role, "adopt: true");

        assertThat(awaitMessage(second, "belongs to")).contains("Login " + kube.namespace() + "/app");
        delete(second);
        assertThat(postgres.accepts(secret)).isTrue();
    }

    @Test
    void roleThatExistsIsLeftAloneUnlessItMayBeAdopted() {
        postgres.admin().sql("CREATE ROLE \"" + role + "\"").update();
        create(kube, role, "");
        awaitMessage(kube, "Set spec.adopt");
        kube.patch("logins", "app", "{spec: {rotation: 1}}");
        kube.await("logins", "app", login -> login.number("status.observedGeneration") == 2 && !login.isReady());

        delete(kube);
        assertThat(postgres.roles(role)).containsExactly(role);

        create(kube, role, "adopt: true");
        working("{}", "app-login");
    }

    @Test
    void nameThatTheServerRefusesLeavesNoClaimAndHoldsNoDeletion() {
        create(kube, "public", "");
        awaitMessage(kube, "cannot be created");
        assertThat(kube.get("logins", "app").toJson()).doesNotContain(".claim.reckon.dev");

        working("{role: " + role + "}", "app-login");

        delete(kube);
        assertThat(postgres.roles(role)).isEmpty();
    }

    @Test
    void roleIsDroppedAlthoughTheServersSecretIsDeletedFirst() {
        create(kube, role, "");
        working("{}", "app-login");

        kube.delete("namespaces", kube.namespace());
        kube.delete("secrets", "server");
        assertThat(kube.get("secrets", "server").toJson()).contains("Login " + kube.namespace() + "/app");
        delete(kube);

        kube.awaitGone("secrets", "server");
        assertThat(postgres.roles(role)).isEmpty();
    }
}
