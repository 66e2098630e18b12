package dev.reckon.sample.demo;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ScreenshotCaret;
import dev.reckon.dashboard.Chromium;
import dev.reckon.sample.Http;
import dev.reckon.sample.Program;
import dev.reckon.testkit.Json;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The packaged demo, seen from outside by kubectl, a browser and Prometheus. The tests share one run, and end it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DemoIT {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private static ServerSocketChannel usersCluster;
    private static Program demo;
    private static String dashboard;
    private static MatchResult kubectlLine;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        usersCluster = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        usersCluster.configureBlocking(false);
        Path kubeconfig = Files.writeString(folder.resolve("kubeconfig"), """
                current-context: mine
                contexts: [{name: mine, context: {cluster: mine, user: me}}]
                clusters: [{name: mine, cluster: {server: 'http://127.0.0.1:%d'}}]
                users: [{name: me, user: {token: mine}}]
                """.formatted(
                        usersCluster.socket().getLocalPort()));
        // A build that runs in the background passes on that Ctrl-C is ignored. GNU's env can undo that.
        List<String> command = new ArrayList<>();
        if (Program.run(List.of("env", "--default-signal=INT", "true")).succeeded()) {
            command.addAll(List.of("env", "--default-signal=INT"));
        }
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/sample-app.jar",
                "--spring.profiles.active=demo",
                "--server.port=0",
                "--reckon.kubeconfig=" + kubeconfig));
        demo = Program.start(command, Map.of("KUBECONFIG", kubeconfig.toString()));
        dashboard = demo.awaitOutput("http://127.0.0.1:\\d+/reckon").group();
        kubectlLine = demo.awaitOutput("\"(.+)\" --kubeconfig \"(.+)\" (get .+ -A)");
    }

    @AfterAll
    static void stop() throws Exception {
        usersCluster.close();
        if (demo != null) {
            demo.close();
        }
    }

    @Test
    @Order(1)
    void keepsUpConflictsLagAWaitAndAFight() throws Exception {
        awaitResource("home", home -> home.number("conflicts") >= 2);
        awaitResource("news", news -> news.number("requeues") >= 1);
        awaitResource("thumbnails", pool -> pool.text("watchBehind").equals("true"));
        awaitResource("users", users -> users.text("state").equals("ready"));
        awaitResource("locks", etcd -> etcd.text("state").equals("ready"));
        awaitResource("uploads", bucket -> bucket.text("state").equals("ready"));
        awaitResource("storefront", app -> app.text("state").equals("ready"));
        awaitResource("orders", orders -> orders.text("message").contains("orders-data"));
        awaitResource("pricing", pricing -> pricing.text("loop.rival").equals("gitops-sync"));

        assertThat(kubectl(kubectlLine.group(3))).contains("about", "thumbnails", "orders");
    }

    @Test
    @Order(2)
    void noPageShowsASecretsValue() throws Exception {
        String encoded = kubectl("get secret users-auth -o jsonpath={.data.password}");
        String password = new String(Base64.getDecoder().decode(encoded), UTF_8);
        String users = path("users");

        assertThat(Http.text(dashboard + users)).contains("users-auth");
        for (String page : List.of("", "/resources", users, "/api/overview", "/api/resources", "/api" + users)) {
            assertThat(Http.text(dashboard + page)).doesNotContain(encoded, password);
        }
        assertThat(demo.output()).doesNotContain(encoded, password);
    }

    @Test
    @Order(3)
    void aBrowserFollowsTheEngineAndSteersIt() throws Exception {
        try (Chromium chromium = Chromium.launch()) {
            Page page = chromium.newPage();
            page.navigate(dashboard);
            photograph(page, "dashboard");
            Chromium.assertAccessible(page);
            click(page, AriaRole.LINK, "pricing");
            assertThat(page.locator("#loop")).containsText("gitops-sync");

            page.navigate(dashboard + path("orders"));
            assertThat(page.locator(".child.blocking")).containsText("orders-data");
            photograph(page, "dashboard-resource");
            Chromium.assertAccessible(page);
            kubectl("-n shop patch pvc orders-data --subresource=status -p {\"status\":{\"phase\":\"Bound\"}}");
            assertThat(page.locator("#heading .ready")).isVisible();

            page.navigate(dashboard + path("about"));
            click(page, AriaRole.BUTTON, "Reconcile now");
            assertThat(page.locator("#timeline")).containsText("on the dashboard");
            click(page, AriaRole.BUTTON, "Pause");
            assertThat(page.locator("#heading .paused")).isVisible();
            kubectl("patch page about --field-manager=visitor --type=merge -p {\"spec\":{\"html\":\"new\"}}");
            assertThat(page.locator("#facts .stale")).hasText("observed 1");
            click(page, AriaRole.BUTTON, "Resume");
            assertThat(page.locator("#facts")).containsText("observed 2");
            assertThat(page.locator("#timeline")).containsText(Pattern.compile("by visitor\\s+spec.html"));

            assertThat(chromium.takeErrors()).isEmpty();
        }
    }

    @Test
    @Order(4)
    void everyPanelAndAlertFindsDataInPrometheus(@TempDir Path folder) throws Exception {
        try (Prometheus prometheus = Prometheus.scrape(URI.create(dashboard).getAuthority(), folder)) {
            List<String> queries = new ArrayList<>(grafanaQueries());
            // Without its threshold, an alert's expression has a value on a healthy operator too.
            prometheus.rules().forEach(rule -> queries.add(rule.text("query").replaceFirst(" [<>] [0-9.]+$", "")));
            assertThat(queries).hasSizeGreaterThan(25);

            await().atMost(PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
                assertThat(queries)
                        .filteredOn(query -> prometheus.query(query).isEmpty())
                        .isEmpty();
                assertThat(prometheus.rules()).map(rule -> rule.text("health")).containsOnly("ok");
                assertThat(prometheus.query("ALERTS{alertname='ReckonWriteLoop'}"))
                        .hasSize(1);
            });
        }
    }

    @Test
    @Order(5)
    void ctrlCLeavesNothingBehindAndTheUsersClusterWasNeverCalled() throws Exception {
        List<ProcessHandle> processes = Stream.concat(
                        Stream.of(demo.process().toHandle()), demo.process().descendants())
                .toList();
        assertThat(processes).as("the JVM, etcd and the API server").hasSizeGreaterThanOrEqualTo(3);

        // A terminal sends it to all of them.
        List<String> kill = new ArrayList<>(List.of("sh", "-c", "kill -INT \"$@\"", "kill"));
        processes.forEach(process -> kill.add(Long.toString(process.pid())));
        Program.run(kill);

        await().atMost(PATIENCE).until(() -> processes.stream().noneMatch(ProcessHandle::isAlive));
        assertThat(Path.of(kubectlLine.group(2)).getParent()).doesNotExist();
        assertThat(usersCluster.accept())
                .as("a connection to the user's cluster")
                .isNull();
        assertThat(demo.output()).doesNotContain("ERROR", "\tat ");
    }

    private static List<String> grafanaQueries() throws Exception {
        Json board = Json.parse(Files.readString(Prometheus.MONITORING.resolve("grafana-dashboard.json")));
        Stream<String> panels = board.list("panels").stream()
                .flatMap(panel -> panel.list("targets").stream())
                .map(target -> target.text("expr"));
        Stream<String> variables = board.list("templating.list").stream()
                .filter(variable -> variable.text("type").equals("query"))
                .map(variable ->
                        variable.text("query").replaceFirst("label_values\\((.+), (\\w+)\\)", "count by ($2) ($1)"));
        return Stream.concat(panels, variables)
                .map(query -> query.replace("$__rate_interval", "1m").replaceAll("\\$(job|reconciler)", ".+"))
                .toList();
    }

    private static Json awaitResource(String name, Predicate<Json> condition) {
        return await(name)
                .atMost(PATIENCE)
                .until(
                        () -> Http.json(dashboard + "/api/resources?name=" + name)
                                .list("items"),
                        items -> items.stream().anyMatch(condition))
                .get(0);
    }

    private static String path(String name) {
        Json resource = awaitResource(name, any -> true);
        return "/resources/" + resource.text("reconciler") + "/" + resource.text("namespace") + "/" + name;
    }

    private static String kubectl(String arguments) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(kubectlLine.group(1), "--kubeconfig", kubectlLine.group(2), "--cache-dir=target/kubectl"));
        command.addAll(List.of(arguments.split(" ", -1)));
        Program kubectl = Program.run(command);
        assertThat(kubectl.succeeded()).as(kubectl.output()).isTrue();
        return kubectl.output();
    }

    /** These are the manual's pictures. */
    private static void photograph(Page page, String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setCaret(ScreenshotCaret.INITIAL)
                .setFullPage(true)
                .setClip(0, 0, 1360, 1500)
                .setPath(Path.of("target", "screenshots", name + ".png")));
    }

    private static void click(Page page, AriaRole role, String name) {
        page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true))
                .click();
    }
}
