package dev.reckon.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.ColorScheme;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.history.Cause;
import dev.reckon.internal.history.PassView;
import dev.reckon.internal.view.ChildState;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The main jobs of the pages. */
class PagesIT extends InABrowser {

    @ParameterizedTest
    @CsvSource({
        "overview, ''",
        "resources, /resources?kind=Page",
        "database, " + Scenes.DATABASE,
        "fight, " + Scenes.FIGHT
    })
    void isAccessibleAndReadableInFullAtEveryWidthInBothThemes(String name, String path) {
        visit(path);
        for (int width : List.of(390, 1100, 1920)) {
            page.setViewportSize(width, 860);
            for (ColorScheme scheme : List.of(ColorScheme.LIGHT, ColorScheme.DARK)) {
                page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
                photograph(name + "-" + width + "-" + Replies.wireName(scheme));
                // Each layout and each theme once.
                if (width == (scheme == ColorScheme.LIGHT ? 1100 : 390)) {
                    Chromium.assertAccessible(page);
                }
            }
        }
    }

    @Test
    void theOverviewShowsReconcilersWatchesAndTroubleFirst() {
        visit("");

        assertThat(page.locator("#heading")).containsText("Leader This is pages-0. Lease ops/pages, held by pages-0");
        assertThat(page.locator("#reconciler-page")).containsText("1 looping 1 failed 2 ready");
        assertThat(page.locator("#reconciler-page footer")).containsText("4 queued 2 of 8 workers busy");
        assertThat(page.locator("#webhooks")).containsText("spec.when.hour: must be from 0 to 23");
        assertThat(page.locator("#webhooks")).containsText("100 of 121 objects are stored in v2");
        assertThat(page.locator("#watches")).containsText("Failing Cannot list secrets: forbidden.");
        assertThat(names()).containsText(new String[] {"pool-stuck", "pricing", "cart", "orders", "home"});
        assertThat(row("home")).containsText("1207 Watch behind 1215");
        assertThat(row("pricing")).containsText("Two writers keep undoing each other");
        assertThat(row("cart")).containsText("retry in 1 min");

        link("1 failed").click();
        assertThat(names()).hasText(new String[] {"cart"});
    }

    @Test
    void aResourceShowsItsCausesWritesChildrenAndLoop() {
        visit(Scenes.DATABASE);
        assertThat(page.locator(".child.blocking")).containsText("Blocking Waiting orders-data");
        assertThat(page.locator(".child.blocking")).containsText("observed 1101 · written 1104 Watch behind");
        assertThat(page.locator(".graph path")).hasCount(3);
        assertThat(page.locator("#pass-5 .writes .badge"))
                .hasText(new String[] {"Changed", "No-op", "Conflict", "Unknown", "Failed", "Skipped"});

        visit(Scenes.FIGHT);
        assertThat(page.locator("#loop")).containsText("A fight with argocd over data.index.html");
        assertThat(page.locator("#pass-3"))
                .containsText("ConfigMap pricing-html was changed by argocd data.index.html");
        assertThat(page.locator("#pass-3")).containsText("1190 → 1191");
    }

    @Test
    void searchFilterSortAndPageLiveInTheUrl() {
        IntStream.range(10, 70)
                .forEach(i -> host.ledger.put(Row.page("blog-" + i).conflicts(i)));
        host.ledger.put(Row.page("blog-draft").state(State.WAITING, "Matches the search, but not the state"));
        visit("/resources");

        page.keyboard().press("/");
        page.keyboard().type("blog");
        page.getByLabel("State").selectOption("ready");
        assertThat(page).hasURL(forward.url("/ops/reckon/resources?q=blog&state=ready"));
        assertThat(page.locator("#pager")).containsText("1–50 of 60");
        link("Conflicts").click();
        assertThat(names().first()).hasText("blog-69");
        link("Next").click();
        assertThat(names()).hasCount(10);
        page.reload();

        assertThat(names().first()).hasText("blog-19");
        assertThat(page.getByLabel("Search")).hasValue("blog");
        assertThat(page.getByLabel("State")).hasValue("ready");
    }

    @Test
    void anUpdateKeepsTypedTextFocusAndScroll() {
        IntStream.range(10, 50).forEach(i -> host.ledger.put(Row.page("blog-" + i)));
        visit("/resources");
        page.getByLabel("Search").pressSequentially("blog ");
        assertThat(names()).hasCount(40);
        host.ledger.put(Row.page("blog-10").conflicts(4321));
        assertThat(row("blog-10")).containsText("4,321");
        assertThat(page.getByLabel("Search")).hasValue("blog ");
        assertThat(page.getByLabel("Search")).isFocused();

        link("blog-40").focus();
        Object scrolled = page.evaluate("scrollY");
        host.ledger.put(Row.page("blog-40").conflicts(8765));
        assertThat(row("blog-40")).containsText("8,765");
        assertThat(page.evaluate("scrollY")).isEqualTo(scrolled).isNotEqualTo(0);

        host.ledger.put(Row.page("blog-40").state(State.WAITING, "Moves to the top"));
        assertThat(names().first()).hasText("blog-40");
        assertThat(link("blog-40")).isFocused();
        assertThat(names()).hasCount(40);
    }

    @Test
    void aNewPassLeavesAnOpenedOneOpen() {
        visit(Scenes.FIGHT);
        page.locator("#pass-3 summary").press("Enter");

        host.ledger.put(Row.page("pricing"), List.of(Scenes.pass(4, Row.AT), Scenes.pass(3, Row.AT)), List.of());

        assertThat(page.locator(".timeline h3")).hasText(new String[] {"Pass 4", "Pass 3"});
        assertThat(page.locator("#loop")).hasCount(0);
        assertThat(page.locator("#pass-3 .skipped")).isVisible();
        assertThat(page.locator("#pass-4 .skipped")).isHidden();
        assertThat(page.locator("#pass-3 summary")).isFocused();
    }

    @Test
    void thePassBeingReadStaysInPlaceWhileNewOnesArrive() {
        host.ledger.put(Row.page("home"), twentyPassesUpTo(20), List.of());
        visit("/resources/page/default/home");
        page.locator("#pass-16").evaluate("pass => pass.scrollIntoView()");
        double top = page.locator("#pass-16").boundingBox().y;

        host.ledger.put(Row.page("home"), twentyPassesUpTo(22), List.of());

        assertThat(page.locator("#pass-22")).isAttached();
        assertThat(page.locator("#pass-16").boundingBox().y).isCloseTo(top, within(2.0));
    }

    @Test
    void actionsWorkByKeyboardAndSayWhatHappened() {
        visit("/resources/page/default/home");

        button("Reconcile now").press("Enter");
        assertThat(page.locator("#toast")).hasText("A pass is queued.");
        button("Pause").press("Enter");
        assertThat(page.locator("#toast")).containsText("Paused");
        host.ledger.put(Row.page("home").state(State.PAUSED, ""));
        assertThat(button("Resume")).isFocused();
        assertThat(button("Reconcile now")).isDisabled();
        page.keyboard().press("Enter");
        assertThat(page.locator("#toast")).hasText("Resumed.");

        assertThat(host.ledger.asked)
                .containsExactly(
                        "enqueue page default/home on the dashboard, by 127.0.0.1",
                        "pause page default/home",
                        "resume page default/home");
    }

    @Test
    void saysWhenTheOperatorIsGoneAndRecovers() {
        visit("");

        page.route("**/reckon", Route::abort);
        assertThat(page.locator("#offline")).containsText("The operator does not answer");
        assertThat(row("home")).isVisible();
        inspect("disconnected");
        page.unroute("**/reckon");

        assertThat(page.locator("#pulse")).hasText("Live");
        assertThat(page.locator("#offline")).isEmpty();
        assertThat(chromium.takeErrors()).allMatch(error -> error.contains("ERR_FAILED") || error.startsWith("htmx:"));
    }

    @Test
    void emptyStandbyAndUnreadyStatesSayWhatToDo() {
        visit("/resources?q=nothing-has-this");
        assertThat(page.locator("#none")).containsText("No resource matches");

        host.ledger.clear();
        host.ledger.leader = false;
        visit("");
        assertThat(page.locator("#none")).containsText("kubectl apply");
        assertThat(page.locator("#standby")).containsText("open the dashboard of pages-0");

        host.ledger.problems = List.of("Cannot list pages: forbidden.");
        assertThat(page.locator("#unready")).containsText("Cannot list pages: forbidden.");
        inspect("empty");
    }

    @Test
    void anExpiredResourceSaysSoAndComesBack() {
        visit("/resources/page/default/home");

        host.ledger.clear();
        assertThat(page.locator("#problem")).containsText("It may have been deleted");
        inspect("not-found");
        host.ledger.put(Row.page("home"));

        assertThat(page.locator("h1")).hasText("home");
        assertThat(chromium.takeErrors()).allMatch(error -> error.contains("404"));
    }

    @Test
    void textFromTheClusterStaysText() {
        String markup = "<img src=x onerror=alert(1)> \"'[[${7*7}]]";
        Cause cause = new Cause(Trigger.Type.CHANGED, markup, List.of(markup), markup, markup);
        host.ledger.put(
                Row.page("odd: <b> & #1?").failed(markup, Row.AT),
                List.of(new PassView(
                        1, Row.AT, 1, Result.ERROR, markup, List.of(cause), List.of(), List.of(markup), 0, null, 1, 0)),
                List.of(Scenes.child(markup, markup, ChildState.READY, 0)));
        visit("/resources");
        assertThat(row("odd")).containsText(markup);
        assertThat(page.locator("main img")).hasCount(0);

        link("odd: <b> & #1?").click();

        assertThat(page.locator("h1")).hasText("odd: <b> & #1?");
        assertThat(page.locator("#pass-1 code").first()).hasText(markup);
        assertThat(page.locator("main img")).hasCount(0);
    }

    @Test
    void theChosenThemeOutlastsAReload() {
        visit("");
        button("Switch between light and dark").click();
        page.reload();

        assertThat(page.locator("html")).hasCSS("color-scheme", "dark");
    }

    private static List<PassView> twentyPassesUpTo(int newest) {
        return IntStream.range(0, 20)
                .mapToObj(age -> Scenes.pass((long) newest - age, Row.AT))
                .toList();
    }
}
