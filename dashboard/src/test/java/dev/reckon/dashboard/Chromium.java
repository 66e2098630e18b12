package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A headless browser for tests, here and in the sample app: {@code chromium} from PATH, else Playwright's own. */
public final class Chromium implements AutoCloseable {
    private static final List<String> OFFLINE = List.of(
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync");

    private final Playwright playwright;
    private final Browser browser;
    private final List<String> errors = new ArrayList<>();

    private Chromium(Playwright playwright, Browser browser) {
        this.playwright = playwright;
        this.browser = browser;
    }

    /** Starts the browser. Without one, the calling test is skipped, or fails if {@code CI=true}. */
    public static Chromium launch() throws IOException, InterruptedException {
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
        BrowserType.LaunchOptions options = new BrowserType.LaunchOptions().setArgs(OFFLINE);
        Optional<Path> installed = onPath();
        installed.ifPresent(options::setExecutablePath);
        if (installed.isEmpty()) {
            download();
        }
        // Left to itself, Playwright would download three browsers.
        Playwright playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        try {
            return new Chromium(playwright, playwright.chromium().launch(options));
        } catch (PlaywrightException e) {
            playwright.close();
            String message = "No browser starts. Put chromium on PATH (on Debian: apt-get install chromium), or let"
                    + " Playwright download its own. The cause: " + e.getMessage();
            if ("true".equals(System.getenv("CI"))) {
                throw new IllegalStateException(message, e);
            }
            System.err.println(message);
            return abort(message);
        }
    }

    private static Optional<Path> onPath() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    // A failure shows when the launch finds no browser.
    private static void download() throws IOException, InterruptedException {
        Process installer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.microsoft.playwright.CLI",
                        "install",
                        "--only-shell",
                        "chromium")
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", "playwright-install.log").toFile())
                .start();
        if (!installer.waitFor(5, TimeUnit.MINUTES)) {
            installer.descendants().forEach(ProcessHandle::destroy);
            installer.destroy();
        }
    }

    /** Opens a page in a profile of its own, and records its console errors. */
    public Page newPage() {
        Page page = browser.newPage(new Browser.NewPageOptions().setViewportSize(1360, 860));
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                errors.add(message.text());
            }
        });
        return page;
    }

    /** Returns the console errors since the last call. */
    public List<String> takeErrors() {
        List<String> taken = List.copyOf(errors);
        errors.clear();
        return taken;
    }

    /** Fails on any serious or critical finding of axe. */
    public static void assertAccessible(Page page) {
        var results = new AxeBuilder(page).setLegacyMode(true).analyze();
        assertThat(results.getPasses()).as("the rules that axe checked").isNotEmpty();
        List<String> findings = results.getViolations().stream()
                .filter(rule -> Set.of("serious", "critical").contains(rule.getImpact()))
                .flatMap(rule -> rule.getNodes().stream()
                        .map(node -> rule.getId() + ": " + node.getHtml() + " " + node.getFailureSummary()))
                .toList();
        assertThat(findings).as("axe on " + page.url()).isEmpty();
    }

    @Override
    public void close() {
        browser.close();
        playwright.close();
    }
}
