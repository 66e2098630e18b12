package dev.reckon.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.assertions.LocatorAssertions;
import dev.reckon.ClusterException;
import dev.reckon.internal.view.InformerView;
import dev.reckon.internal.view.State;
import java.net.URI;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the pages show is true, or is marked as stale, cut or unknown. */
class TruthfulPagesIT extends InABrowser {
    @Test
    void outageOfTheApiServerStaysInSightAndGreysTheRows() {
        IntStream.range(10, 50).forEach(i -> host.ledger.put(Row.page("blog-" + i)));
        visit("/resources");
        link("blog-49").scrollIntoViewIfNeeded();

        host.ledger.staleSince = Row.AT;

        assertThat(page.locator("#offline"))
                .containsText("The API server does not answer. This is as of 03:04:05 UTC.");
        assertThat(page.locator("#offline")).isInViewport();
        assertThat(page.locator("#pulse")).hasText("Stale");
        assertThat(page.locator("#list")).hasCSS("filter", "grayscale(1)");
        host.ledger.staleSince = null;
        host.ledger.put(Row.page("blog-49").staleSince(Row.AT));
        assertThat(page.locator("#pulse")).hasText("Live");
        assertThat(row("blog-49")).containsText("Its watch fails. This is as of 03:04:05 UTC.");
    }

    @Test
    void whatIsNotLoadedIsNotCalledEmptyAndAStandbyLeadsToTheLeader() {
        host.ledger.clear();
        host.ledger.loaded = false;
        host.ledger.leader = false;
        visit("");

        assertThat(page.locator("#reconciler-page")).containsText("not loaded yet");
        assertThat(page.locator("main")).not().containsText(Pattern.compile("0 resources|kubectl apply|_0b7e"));
        assertThat(page.locator("#standby")).containsText("This replica, pages-1, is on standby");
        assertThat(page.locator("#forward"))
                .hasText("kubectl -n ops port-forward pod/pages-0 8081:"
                        + URI.create(host.url("")).getPort());
        button("Copy").click();
        assertThat((String) page.evaluate("getSelection().toString()")).startsWith("kubectl -n ops");
        inspect("standby");
    }

    @Test
    void resourceShowsTotalsItsPastErrorAndWhatItIsTiedTo() {
        visit(Scenes.DATABASE);

        assertThat(page.locator("#children-title")).hasText("Children 130");
        assertThat(page.locator("#more-children")).hasText("and 120 more");
        assertThat(page.locator("#pass-5")).containsText("and 115 more");
        assertThat(page.locator("#past-error")).containsText(Pattern.compile("Past error, \\d+ s ago"));
        assertThat(page.locator(".thrown")).containsText("at com.example.Manifests.memory(Manifests.java:41)");
        assertThat(page.locator(".child.missing")).containsText("orders-backup");
        assertThat(page.locator("#reads, #remembered, #warnings"))
                .containsText(new String[] {"externalIPs", "Secret shop/db", "Result stored"});
        assertThat(link("cart")).hasAttribute("href", "/ops/reckon/resources/page/shop/cart");
        link("home").click();
        assertThat(page.locator("h1")).hasText("home");
    }

    @Test
    void troubleIsGroupedByCauseAndWatchesByResource() {
        IntStream.range(0, 212)
                .forEach(i -> host.ledger.put(
                        Row.page("p" + i).state(State.WAITING, "Waiting").cause("wait for Secret db")));
        host.ledger.informers = IntStream.range(0, 200)
                .mapToObj(i -> new InformerView(
                        "pods",
                        "team-" + i,
                        "",
                        true,
                        2,
                        "7",
                        Row.AT,
                        i == 7 ? "Cannot list pods in namespace team-7" : null,
                        false))
                .toList();
        visit("");

        assertThat(page.locator("#watches tbody tr"))
                .containsText(
                        Pattern.compile("1 failing\\s+Cannot list pods in namespace team-7\\s+200 namespaces\\s+400"));
        assertThat(link("1 loops in a fight with argocd")).isVisible();
        link("212 wait for Secret db").click();
        assertThat(page.locator("#heading")).containsText("212 matches");
    }

    @Test
    void searchFindsStatesAndKindsButNoPastErrorAndNoDeletedResource() {
        Map.of(
                        "page/home",
                        "1 match",
                        "looping",
                        "1 match",
                        "database",
                        "1 match",
                        "used+up",
                        "0 matches",
                        "pool-",
                        "4 matches",
                        "pool-&deleted=true",
                        "5 matches")
                .forEach((search, found) -> {
                    visit("/resources?q=" + search);
                    assertThat(page.locator("#heading")).containsText(found);
                });
        visit("/resources?state=deleted");
        assertThat(row("pool-deleted")).containsText("It went 1 h ago");

        visit("/resources");
        page.getByLabel("Namespace").selectOption("shop");
        assertThat(names()).hasText(new String[] {"orders"});
    }

    @Test
    void doubleClickOnPauseOnlyPauses() {
        visit("/resources/page/default/home");

        button("Pause").dblclick(new Locator.DblclickOptions().setDelay(100));

        assertThat(page.locator("#toast")).containsText("Paused");
        assertThat(host.ledger.asked).containsExactly("pause page default/home");
    }

    @Test
    void directionOfTextCannotBeChangedByAName() {
        host.ledger.put(Row.page("safe\u202egnp.exe"));
        visit("/resources");

        assertThat(row("gnp.exe")).containsText("safe\ufffdgnp.exe");
    }

    @Test
    void mistakesAndRefusalsGetAHelpfulPage() {
        Map.of(
                        "?reconciler=pages",
                        "one of database, page, workerpool",
                        "?kind=page",
                        "one of Database, Page",
                        "?state=broken",
                        "one of stuck",
                        "?q=" + "x".repeat(201),
                        "a few words",
                        "?namespace=shpo",
                        "nothing in the namespace shpo",
                        "/pages/default/home",
                        "is known to page")
                .forEach((path, help) -> {
                    page.navigate(forward.url("/ops/reckon/resources" + path));
                    assertThat(page.locator("main")).containsText(help);
                });
        page.setExtraHTTPHeaders(Map.of("X-Forwarded-For", "192.0.2.7"));

        assertThat(page.navigate(forward.url("/ops/reckon")).status()).isEqualTo(403);

        assertThat(page.locator("main")).containsText("Use kubectl port-forward");
        assertThat(page.content()).doesNotContain("pages-0");
        inspect("refused");
        assertThat(chromium.takeErrors()).allMatch(error -> error.matches(".*40[034].*"));
    }

    @Test
    void stalledRolloutAndEarlierRefusalsCanBeOpened() {
        visit("");

        assertThat(page.locator("#restarts"))
                .containsText(Pattern.compile("Stalled.*3 of 22 done.*ImagePullBackOff", Pattern.DOTALL));
        page.locator("#queue summary").click();
        assertThat(link("basket")).isVisible();
        assertThat(page.locator("#webhooks"))
                .containsText(
                        "from system:serviceaccount:ci:deployer was refused by validate-schedule-hooks in a dry run");
        page.locator("#earlier-refusals summary").click();
        assertThat(page.getByText("Schedule default/never-made")).isVisible();
        inspect("rollout");
    }

    @Test
    void longErrorOfAnActionFitsAPhone() {
        page.setViewportSize(360, 700);
        host.ledger.onPause = () -> {
            throw new ClusterException(0, "No answer from https://" + "very.long.".repeat(12) + "example.com.");
        };
        visit("/resources/page/default/home");

        button("Pause").click();

        assertThat(page.locator("#toast")).containsText("example.com");
        assertThat(page.locator("#toast")).isInViewport(new LocatorAssertions.IsInViewportOptions().setRatio(1));
        assertThat(chromium.takeErrors()).allMatch(error -> error.contains("502"));
    }

    @Test
    void backAfterTheSkipLinkKeepsTheFiltersAndTheListInStep() {
        visit("/resources");
        page.locator(".skip").press("Enter");
        page.getByLabel("Namespace").selectOption("shop");
        assertThat(names()).hasText(new String[] {"orders"});

        page.goBack();

        assertThat(page.getByLabel("Namespace")).hasValue("");
        assertThat(link("pricing")).isVisible();
    }
}
