package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ScreenshotCaret;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * Opens the pages in a browser, under a context path and through a forwarded port. Screenshots are left in
 * {@code target/screenshots}.
 */
abstract class InABrowser {
    static Chromium chromium;
    static Host host;
    static PortForward forward;
    Page page;

    @BeforeAll
    static void start() throws Exception {
        chromium = Chromium.launch();
        host = Host.start("server.servlet.context-path=/ops", "reckon.dashboard.allow-actions=true");
        forward = new PortForward(URI.create(host.url("")).getPort());
    }

    @BeforeEach
    void open() {
        Scenes.fill(host.ledger, Instant.now());
        page = chromium.newPage();
    }

    @AfterEach
    void leavesNoConsoleError() {
        page.close();
        assertThat(chromium.takeErrors()).isEmpty();
    }

    @AfterAll
    static void stop() throws IOException {
        if (chromium != null) {
            chromium.close();
            forward.close();
            host.close();
        }
    }

    void visit(String path) {
        assertThat(page.navigate(forward.url("/ops/reckon" + path)).status()).isEqualTo(200);
    }

    void inspect(String name) {
        photograph(name);
        Chromium.assertAccessible(page);
    }

    void photograph(String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setFullPage(true)
                .setCaret(ScreenshotCaret.INITIAL)
                .setPath(Path.of("target", "screenshots", name + ".png")));
        assertThat(page.evaluate("document.compatMode")).isEqualTo("CSS1Compat");
        assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                .as(name + " fits the width")
                .isEqualTo(true);
        assertThat(
                        page.evaluate(
                                "[...document.querySelectorAll('.note:not(.after), strong, .name, .outcome')].filter(e => e.clientWidth && (e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 2)).map(e => e.textContent)"))
                .as("text that is cut off in " + name)
                .isEqualTo(List.of());
    }

    Locator names() {
        return page.locator("#rows a.name");
    }

    Locator row(String name) {
        return page.locator("#rows tbody tr").filter(new Locator.FilterOptions().setHasText(name));
    }

    Locator link(String name) {
        return page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name));
    }

    Locator button(String name) {
        return page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name));
    }
}
