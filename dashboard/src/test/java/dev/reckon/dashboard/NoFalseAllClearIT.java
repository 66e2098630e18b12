package dev.reckon.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.reckon.ClusterException;
import dev.reckon.internal.view.State;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import okhttp3.Credentials;
import org.junit.jupiter.api.Test;

/** No page reads as "all is well" while something is wrong or unknown. */
class NoFalseAllClearIT extends InABrowser {
    private void inspectEveryWay(String name) {
        inspect(name);
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        page.setViewportSize(375, 700);
        inspect(name + "-phone-dark");
    }

    @Test
    void linkToTheOtherCausesOpensJustThose() {
        host.ledger.clear();
        IntStream.range(0, 30).forEach(i -> host.ledger.put(Row.page("fine-" + i)));
        IntStream.range(0, 19)
                .forEach(i -> host.ledger.put(Row.page("p" + i)
                        .state(State.FAILED, "First line.\nSecond line.")
                        .cause("fail on the policy every-page-needs-an-owner-and-a-cost-centre-"
                                + (i < 16 ? i / 2 : i))));
        visit("");
        inspectEveryWay("causes");

        link("and 3 more with other causes").click();
        assertThat(names()).hasText(new String[] {"p16", "p17", "p18"});
        assertThat(row("p16").locator(".lines").innerText()).isEqualTo("First line.\nSecond line.");

        visit("");
        link("2 fail on the policy").first().click();
        assertThat(page.locator(".tag").evaluate("tag => tag.scrollHeight <= tag.clientHeight"))
                .isEqualTo(true);
        inspect("one-cause-phone");
    }

    @Test
    void replicaThatCannotReachTheLeaseIsNotLiveAndPointsToNobody() {
        host.ledger.leader = false;
        host.ledger.held = false;
        host.ledger.problems = List.of("Requests to the API server fail, so this replica cannot lead.");
        visit("");

        assertThat(page.locator("#pulse")).hasText("Not ready");
        assertThat(page.locator("#standby")).containsText(Pattern.compile("Nobody leads[\\s\\S]*may be looping"));
        assertThat(page.locator("#forward")).hasCount(0);
        assertThat(page.locator("#webhooks"))
                .containsText(Pattern.compile("pages-1 has served[\\s\\S]*2 times[\\s\\S]*and 1 earlier"));
        assertThat(page.locator("#watches")).containsText("Not installed");
        inspectEveryWay("nobody-leads");
    }

    @Test
    void pauseShowsThatItIsUnderWayAndThenThatItWasRefused() {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        host.ledger.onPause = () -> {
            answer.join();
            throw new ClusterException(403, "A policy denies it.");
        };
        visit(Scenes.DATABASE);
        assertThat(page.locator("#refusals")).containsText("41 times");

        button("Pause").click();
        assertThat(page.locator("#toast")).hasText("Waiting for the answer…");
        answer.complete(null);

        assertThat(page.locator("#toast.failed")).hasText("The resource was not paused. A policy denies it.");
        inspectEveryWay("refused-pause");
        assertThat(chromium.takeErrors()).allMatch(error -> error.contains("502"));
    }

    @Test
    void filterThatCannotBeAppliedShowsNoRowsAndAnUnknownOneIsRefused() {
        visit("/resources");
        page.context().setOffline(true);
        assertThat(page.locator("#offline")).containsText(Pattern.compile("as of \\d\\d:\\d\\d:\\d\\d UTC"));

        page.getByLabel("Namespace").selectOption("shop");
        assertThat(page.locator("#offline")).containsText("This filter cannot be applied");
        assertThat(page.locator("#rows")).isHidden();
        page.context().setOffline(false);
        assertThat(names()).hasText(new String[] {"orders"});
        assertThat(page.locator("#rows")).isVisible();

        assertThat(page.navigate(forward.url("/ops/reckon/resources?stat=failed"))
                        .status())
                .isEqualTo(400);
        assertThat(page.locator("main")).containsText("\"stat\" is unknown");
        assertThat(chromium.takeErrors()).allMatch(error -> error.matches("(?s).*(400|DISCONNECTED|htmx).*"));
    }

    @Test
    void ownPauseOfAClusterScopedResourceCannotBeResumedBehindSpringSecurity() {
        try (Host secured = Host.startSecured(
                SecuredDashboard.class, "server.servlet.context-path=/ops", "reckon.dashboard.allow-actions=true")) {
            Row node = new Row("Node", "", "worker-1")
                    .failed("It is broken.", null)
                    .state(State.PAUSED, "Paused.");
            secured.ledger.put(node.reason("PausedByAnnotation"));
            page.setExtraHTTPHeaders(Map.of("Authorization", Credentials.basic("otto", "pw")));
            page.navigate(secured.url("/ops/reckon/resources?state=paused"));
            assertThat(row("worker-1")).not().containsText("which is past");
            link("worker-1").click();
            page.waitForURL("**/node/-/worker-1");
            assertThat(page.locator("#past-error")).containsText(Pattern.compile("Last error.*It is broken"));

            button("Resume").click();
            assertThat(page.locator("#toast")).hasText("Resumed.");
            assertThat(secured.ledger.asked).containsExactly("resume node worker-1");

            secured.ledger.put(node.reason("PausedByReconciler"));
            assertThat(button("Resume")).isDisabled();
            page.navigate("about:blank");
        }
    }
}
