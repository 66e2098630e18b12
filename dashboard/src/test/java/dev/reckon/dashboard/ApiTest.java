package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.reckon.internal.view.State;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiTest {
    private static final Host host = Host.start();

    @BeforeEach
    void fill() {
        host.ledger.clear();
        host.ledger.put(Row.page("home").conflicts(2));
        host.ledger.put(Row.page("about").versions("7", null).lastPassAt(null));
        host.ledger.put(new Row("Page", "shop", "cart").failed("Quota exceeded", Row.AT));
        host.ledger.put(new Row("Database", "shop", "orders").state(State.WAITING, "Waiting for its claim"));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @ParameterizedTest
    @CsvSource({
        "'', 4, cart orders about home",
        "kind=Page&namespace=default&name=home, 1, home",
        "kind=&state=&q=, 4, cart orders about home",
        "reconciler=database, 1, orders",
        "state=ready, 2, about home",
        "q=QUOTA, 1, cart",
        "q=shop/+claim, 1, orders",
        "sort=name, 4, about cart home orders",
        "sort=conflicts&order=desc, 4, home about cart orders",
        "sort=lastPassAt&size=1, 4, about",
        "size=3&page=2, 4, home",
        "page=2147483647&size=1000, 4, ''",
        "namespace=nowhere, 0, ''"
    })
    void listsTroubledResourcesFirstUnlessToldOtherwise(String query, int total, String names) {
        JsonObject reply = host.get("/reckon/api/resources?" + query).json();

        List<String> found = reply.getAsJsonArray("items").asList().stream()
                .map(item -> item.getAsJsonObject().get("name").getAsString())
                .toList();
        assertThat(String.join(" ", found)).isEqualTo(names);
        assertThat(reply.get("total").getAsInt()).isEqualTo(total);
    }

    @ParameterizedTest
    @CsvSource({
        "state=sleepy, state, 'one of stuck, looping'",
        "sort=age, sort, one of conflicts",
        "order=up, order, 'one of asc, desc'",
        "page=0, page, from 1",
        "page=99999999999999999999, page, from 1",
        "size=1001, size, to 1000",
        "size=many, size, many",
        "kind=a&kind=b, kind, only once",
        "namspace=shop, namspace, namespace"
    })
    void namesABadParameter(String query, String parameter, String hint) {
        Host.Reply reply = host.get("/reckon/api/resources?" + query);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.headers().get("Content-Type")).startsWith("application/problem+json");
        assertThat(reply.json().get("parameter").getAsString()).isEqualTo(parameter);
        assertThat(reply.json().get("detail").getAsString()).contains(parameter, hint);
    }

    @Test
    void keepsNullsAndSpellsConstantsInLowerCase() {
        assertThat(host.get("/reckon/api/resources?name=about").body())
                .contains("\"lastWrittenResourceVersion\":null", "\"state\":\"ready\"");
        assertThat(host.get("/reckon/api/overview").body()).contains("\"resources\":{\"failed\":1,\"ready\":2}");
    }

    @Test
    void totalStillCountsDeletedResourcesUnlessAskedNotTo() {
        host.ledger.put(Row.page("gone").state(State.DELETED, ""));

        assertThat(host.get("/reckon/api/resources").body()).contains("\"total\":5,\"existing\":4,");
        assertThat(host.get("/reckon/api/resources?deleted=false").body()).contains("\"total\":4,");
    }

    @Test
    void findsAFightByItsMessage() {
        Scenes.fill(host.ledger, Row.AT);

        assertThat(host.get("/reckon/api/resources?q=undoing").body()).contains("\"total\":1,", "pricing");
    }

    @Test
    void answersOneResourceInFull() {
        Scenes.fill(host.ledger, Row.AT);

        assertThat(host.get("/reckon/api" + Scenes.DATABASE).body())
                .startsWith("{\"resource\":{\"reconciler\":\"database\"")
                .contains("\"startedAt\":\"2026-01-02T03:03:57Z\"", "\"outcome\":\"no_op\"", "\"blocking\":true");
        assertThat(host.get("/reckon/api/resources/database/shop/other").status())
                .isEqualTo(404);
    }
}
