package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SpringSecurityTest {
    private static final String HOME = "/resources/page/default/home";
    private static Host host;

    @BeforeAll
    static void start() {
        host = Host.startSecured(
                SecuredDashboard.class, "reckon.dashboard.allow-remote=true", "reckon.dashboard.allow-actions=true");
        host.ledger.put(Row.page("home"));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void theApplicationDecidesWhoReadsEvenOnLoopback() {
        assertThat(host.get("/reckon").status()).isEqualTo(401);
        assertThat(host.get("/reckon/api/resources").status()).isEqualTo(401);
        assertThat(host.get("/reckon", "Authorization", login("gus")).status()).isIn(401, 403);
        assertThat(host.get("/reckon", "Authorization", login("vera"), "Host", "ops.example")
                        .body())
                .contains("home");
    }

    @Test
    void anActionNeedsTheRoleAndThePagesToken() {
        assertThat(reconcile("vera", true)).isIn(401, 403);
        assertThat(reconcile("otto", false)).isIn(401, 403);
        assertThat(host.ledger.asked).isEmpty();

        assertThat(reconcile("otto", true)).isEqualTo(204);
        assertThat(host.ledger.asked).singleElement().asString().endsWith("by otto at 127.0.0.1");
    }

    private static int reconcile(String user, boolean withToken) {
        Host.Reply page = host.get("/reckon" + HOME, "Authorization", login(user));
        Matcher token = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"").matcher(page.body());
        assertThat(token.find()).as("the page has a token").isTrue();
        String session = page.headers().get("Set-Cookie").replaceAll(";.*", "");
        String path = "/reckon/api" + HOME + "/reconcile" + (withToken ? "?_csrf=" + token.group(1) : "");
        return host.post(path, "Authorization", login(user), "Cookie", session).status();
    }

    private static String login(String user) {
        return Credentials.basic(user, "pw");
    }
}
