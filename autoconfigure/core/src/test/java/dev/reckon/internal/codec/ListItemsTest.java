package dev.reckon.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Edits of a list through a class that lacks the field {@code section} of its items. */
class ListItemsTest {
    private static final String THREE = "[{name: mine}, {name: istio, section: http}, {name: istio, section: https}]";

    record Item(String name, String router, int weight) {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Route extends CustomResource<Route.Spec, Route.Spec> {
        record Spec(List<Item> refs, Set<Item> unique, List<List<Item>> nested) {}
    }

    private static JsonObject edited(String member, String stored, Consumer<Route> edit) {
        JsonObject tree = Documents.parse("{metadata: {name: a}, " + member + ": " + stored + "}");
        Draft<Route> draft =
                new Draft<>(StoredObject.of(KindId.of(Route.class), Span.of(Trees.bytes(tree))), Route.class);
        edit.accept(draft.object());
        MergePatch.apply(tree, draft.patches().resource());
        MergePatch.apply(Trees.ensure(tree, "status"), draft.patches().status());
        return Trees.object(tree, member);
    }

    private static List<String> sections(String stored, Consumer<List<Item>> edit) {
        return sections(edited(
                        "spec",
                        "{refs: " + stored + "}",
                        route -> edit.accept(route.spec().refs()))
                .get("refs"));
    }

    private static List<String> sections(JsonElement list) {
        return Trees.array(list).asList().stream()
                .map(item -> Trees.text(item, "section"))
                .toList();
    }

    private static void copyAll(List<Item> items) {
        items.replaceAll(item -> new Item(item.name(), item.router(), item.weight()));
    }

    @Test
    void itemsThatLookAlikeKeepTheirOwnFields() {
        assertThat(sections(THREE, refs -> refs.remove(0))).containsExactly("http", "https");
        assertThat(sections(THREE, refs -> refs.remove(1))).containsExactly("", "https");
        assertThat(sections(THREE, Collections::reverse)).containsExactly("https", "http", "");
        assertThat(sections(THREE, refs -> refs.set(1, new Item("istio", null, 7))))
                .containsExactly("", "http", "https");
        assertThat(sections(THREE, refs -> refs.add(0, new Item("istio", null, 0))))
                .containsExactly("", "", "http", "https");
    }

    @Test
    void copiesKeepTheirOrderAndRemovingOneOfThemIsRefused() {
        Consumer<List<Item>> copied = ListItemsTest::copyAll;

        assertThat(sections(THREE, copied.andThen(refs -> refs.remove(0)))).containsExactly("http", "https");
        assertThatThrownBy(() -> sections(THREE, copied.andThen(refs -> refs.remove(1))))
                .isInstanceOf(TerminalException.class)
                .hasMessageContaining("value of section, a field that their class lacks. Add that field");
    }

    @Test
    void itemWithNoNameIsEditedInItsPlaceAndNotGuessedAtElsewhere() {
        String two = "[{router: a, section: one}, {router: b, section: two}]";

        assertThat(sections(two, refs -> refs.set(1, new Item(null, "b", 7)))).containsExactly("one", "two");
        assertThatThrownBy(() -> sections(two, refs -> {
                    refs.clear();
                    refs.add(new Item(null, "b", 7));
                }))
                .hasMessageContaining("section");
    }

    @Test
    void setThatMergesItemsIsNotWrittenBackAndNestedListsKeepTheirFields() {
        assertThatThrownBy(() -> edited(
                        "spec",
                        "{unique: " + THREE + "}",
                        route -> route.spec().unique().add(new Item("new", null, 0))))
                .hasMessageContaining("section");

        JsonObject spec = edited(
                "spec",
                "{nested: [[], " + THREE + "]}",
                route -> route.spec().nested().remove(0));
        assertThat(sections(Trees.array(spec, "nested").get(0))).containsExactly("", "http", "https");
    }

    /** Each item's section is its number, which the test follows beside the edits. */
    @Test
    void randomEditsNeverChangeAnotherItemsFields() {
        int written = 0;
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            boolean named = random.nextBoolean();
            Supplier<Item> any = () -> new Item(named ? "n" + random.nextInt(3) : null, "r" + random.nextInt(2), 0);
            List<String> expected = new ArrayList<>();
            JsonArray stored = new JsonArray();
            for (int i = random.nextInt(1, 6); i > 0; i--) {
                expected.add("s" + i);
                stored.add(Codec.encodeValue(any.get()));
                Trees.object(stored.get(stored.size() - 1)).addProperty("section", "s" + i);
            }
            boolean inStatus = random.nextBoolean();
            try {
                JsonObject result = edited(inStatus ? "status" : "spec", "{refs: " + stored + "}", route -> {
                    List<Item> refs = (inStatus ? route.status() : route.spec()).refs();
                    // A record that replaces another may be its edit or a stranger, so a run does only one of those.
                    boolean edits = random.nextBoolean();
                    for (int steps = random.nextInt(1, 4); steps > 0 && !refs.isEmpty(); steps--) {
                        int at = random.nextInt(refs.size());
                        int to = random.nextInt(refs.size());
                        if (random.nextInt(4) == 0) {
                            refs.add(to, new Item("fresh", "r", 1));
                            expected.add(to, "");
                        } else if (edits) {
                            refs.set(
                                    at,
                                    new Item(refs.get(at).name(), refs.get(at).router(), 9));
                        } else if (random.nextBoolean()) {
                            refs.remove(at);
                            expected.remove(at);
                        } else {
                            Collections.swap(refs, at, to);
                            Collections.swap(expected, at, to);
                        }
                    }
                });
                // Swapping two items that look alike is no change to the class, so nothing is written.
                assertThat(sections(result.get("refs"))).as("seed %d", seed).isIn(expected, sections(stored));
                written++;
            } catch (TerminalException refused) {
                assertThat(refused).as("seed %d", seed).hasMessageContaining("section");
            }
        }
        assertThat(written).isGreaterThan(2400);
    }
}
