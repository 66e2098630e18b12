package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.ModelAndView;

/** An application with templates, static files, error pages and JSON settings of its own, and default settings. */
class BesideTheApplicationTest {
    private static Host host;

    @BeforeAll
    static void start() {
        host = Host.start(
                Site.class,
                "spring.mvc.servlet.path=/site",
                "spring.thymeleaf.prefix=classpath:/host/templates/",
                "spring.web.resources.static-locations=classpath:/host/static/",
                "spring.jackson.property-naming-strategy=SNAKE_CASE");
        host.ledger.put(Row.page("home"));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void theApplicationKeepsWhatIsItsOwn() {
        Host.Reply own = host.get("/site/welcome", "Host", "shop.example");

        assertThat(own.body()).contains("<p>Hello</p>");
        assertThat(own.headers().get("Content-Security-Policy")).isNull();
        assertThat(host.get("/site/base.css").body()).contains("own style sheet");
        assertThat(host.get("/site/missing", "Accept", "text/html").body()).contains("own error page");
        assertThat(host.get("/site/webjars/htmx.org/2.0.10/dist/htmx.min.js").status())
                .isEqualTo(404);
    }

    @Test
    void soDoesTheDashboard() {
        Host.Reply page = host.get("/site/reckon/");

        assertThat(page.body()).contains("href=\"/site/reckon/resources/page/default/home\"");
        assertThat(page.headers().get("Content-Security-Policy"))
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(host.get("/site/reckon/api/resources").body()).contains("observedResourceVersion");
        assertThat(host.get("/site/reckon/resources?sort=age").body()).contains("<h1>Bad Request", "&quot;sort&quot;");
        assertThat(host.get("/site/reckon/missing").body()).contains("<h1>Not Found");
        assertThat(host.get("/site/reckon/api/missing").json().get("status").getAsInt())
                .isEqualTo(404);
    }

    @Test
    void assetsComeFromTheJarAndAreRevalidated() {
        Host.Reply htmx = host.get("/site/reckon/assets/htmx.min.js");

        assertThat(htmx.body()).startsWith("var htmx");
        assertThat(host.get(
                                "/site/reckon/assets/htmx.min.js",
                                "If-None-Match",
                                htmx.headers().get("ETag"))
                        .status())
                .isEqualTo(304);
        assertThat(host.get("/site/reckon/assets/Assets.class").status()).isEqualTo(404);
    }

    @Test
    void actionsAreOff() {
        Host.Reply reply = host.post("/site/reckon/api/resources/page/default/home/pause");

        assertThat(reply.status()).isEqualTo(403);
        assertThat(reply.json().get("detail").getAsString()).contains("reckon.dashboard.allow-actions=true");
        assertThat(host.ledger.asked).isEmpty();
        assertThat(host.get("/site/reckon/resources/page/default/home").body())
                .contains("<h1>home")
                .doesNotContain("Reconcile now");
    }

    @Controller
    static class Site {
        @GetMapping("/welcome")
        ModelAndView welcome() {
            return new ModelAndView("overview", Map.of("greeting", "Hello"));
        }
    }
}
