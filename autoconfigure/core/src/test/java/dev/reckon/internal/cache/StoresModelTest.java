package dev.reckon.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Ref;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Clocks;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random orders of writes, replies, events and relists, against a model of the server's history. */
class StoresModelTest {
    private static final KindId KIND = new KindId("", "v1", "ConfigMap");
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final Index VALUE = new Index(raw -> List.of(raw.labels().get("value")));

    /** One step in the history: the object's state before and after it, either of which may be absent. */
    private record Step(int version, String name, StoredObject before, StoredObject after) {}

    private static final class Watcher {
        Store store;
        int delivered;
        Runnable listInFlight;
        // By name: the oldest version whose state a read may still show.
        final Map<String, Integer> floor = new HashMap<>();
        // What a listener believes from the changes alone.
        final Map<String, String> told = new HashMap<>();
    }

    private final List<Step> history = new ArrayList<>();
    private final List<Runnable> replies = new ArrayList<>();
    private final List<Watcher> watchers = new ArrayList<>();
    private Stores stores;
    private Random random;

    @Test
    void readsShowOwnWritesNeverGoBackAndConverge() {
        for (int seed = 0; seed < 400; seed++) {
            try {
                run(seed);
            } catch (AssertionError e) {
                throw new AssertionError("With seed " + seed, e);
            }
        }
    }

    private void run(int seed) {
        random = new Random(seed);
        history.clear();
        replies.clear();
        watchers.clear();
        stores = new Stores(new Clocks(Clock.systemUTC(), () -> 0));
        for (String selector : List.of("", "value!=0").subList(seed % 3 == 0 ? 1 : 0, seed % 3 == 1 ? 1 : 2)) {
            Watcher watcher = new Watcher();
            watcher.store = stores.add(new Scope("", LabelSelector.parse(selector), ""), listed());
            watchers.add(watcher);
            list(watcher).run();
        }
        for (int i = 0; i < 120; i++) {
            Watcher watcher = watchers.get(random.nextInt(watchers.size()));
            switch (random.nextInt(10)) {
                case 0, 1, 2 -> write(random.nextBoolean());
                case 3, 4 -> reply();
                case 5 ->
                    watcher.listInFlight = watcher.listInFlight == null && random.nextInt(3) == 0
                            ? list(watcher)
                            : watcher.listInFlight;
                default -> advance(watcher);
            }
            watchers.forEach(this::checkReads);
        }
        for (Watcher watcher : watchers) {
            while (watcher.listInFlight != null || watcher.delivered < history.size()) {
                advance(watcher);
            }
        }
        while (!replies.isEmpty()) {
            reply();
        }
        for (Watcher watcher : watchers) {
            NAMES.forEach(name -> watcher.floor.put(name, history.size()));
            checkReads(watcher);
            assertThat(watcher.told)
                    .isEqualTo(stores.list(watcher.store).stream()
                            .collect(Collectors.toMap(raw -> raw.ref().name(), StoredObject::version)));
            assertThat(watcher.store.waitingSince()).isEmpty();
        }
    }

    private void write(boolean ours) {
        String name = NAMES.get(random.nextInt(NAMES.size()));
        int version = history.size() + 1;
        StoredObject before = stateAt(name, history.size());
        boolean delete = before != null && random.nextInt(3) == 0;
        StoredObject after = delete
                ? null
                : state(
                        name,
                        before == null ? "uid" + version : before.uid(),
                        version,
                        String.valueOf(random.nextInt(3)));
        history.add(new Step(version, name, before, after));
        if (ours) {
            replies.add(() -> {
                if (delete) {
                    stores.bury(before);
                } else {
                    stores.learn(after);
                }
                watchers.forEach(watcher -> watcher.floor.merge(name, version, Math::max));
            });
        }
    }

    private void reply() {
        if (!replies.isEmpty()) {
            replies.remove(random.nextInt(replies.size())).run();
        }
    }

    private Runnable list(Watcher watcher) {
        long mark = stores.mark();
        int version = history.size();
        List<StoredObject> items = NAMES.stream()
                .map(name -> shown(watcher, stateAt(name, version)))
                .filter(Objects::nonNull)
                .toList();
        return () -> {
            tell(
                    watcher,
                    stores.replace(
                            watcher.store,
                            new ApiTransport.Listing(items, String.valueOf(version)),
                            mark,
                            false,
                            true));
            watcher.delivered = version;
            watcher.listInFlight = null;
        };
    }

    private void advance(Watcher watcher) {
        if (watcher.listInFlight != null) {
            watcher.listInFlight.run();
        } else if (watcher.delivered < history.size()) {
            Step step = history.get(watcher.delivered++);
            StoredObject before = shown(watcher, step.before());
            if (shown(watcher, step.after()) != null) {
                tell(watcher, stores.apply(watcher.store, step.after(), false));
            } else if (before != null) {
                tell(
                        watcher,
                        stores.apply(
                                watcher.store,
                                state(
                                        step.name(),
                                        before.uid(),
                                        step.version(),
                                        before.labels().get("value")),
                                true));
            } else if (random.nextBoolean() || watcher.delivered == history.size()) {
                stores.advance(watcher.store, String.valueOf(step.version()));
            }
        }
    }

    private static void tell(Watcher watcher, List<Change> changes) {
        changes.forEach(change -> watcher.told.compute(
                change.latest().ref().name(),
                (name, old) -> change.after() == null ? null : change.after().version()));
    }

    private void checkReads(Watcher watcher) {
        List<StoredObject> found = new ArrayList<>();
        for (String name : NAMES) {
            StoredObject read = stores.get(watcher.store, new Ref("", name));
            int version = watcher.floor.getOrDefault(name, 0);
            while (version <= history.size() && !Objects.equals(read, shown(watcher, stateAt(name, version)))) {
                version++;
            }
            assertThat(version)
                    .as("%s is a state that is no older than earlier reads and own writes", name)
                    .isLessThanOrEqualTo(history.size());
            watcher.floor.put(name, version);
            if (read != null) {
                found.add(read);
            }
        }
        assertThat(new HashSet<>(stores.list(watcher.store))).isEqualTo(new HashSet<>(found));
        assertThat(new HashSet<>(stores.byIndex(watcher.store, VALUE, "1")))
                .isEqualTo(found.stream()
                        .filter(raw -> raw.labels().get("value").equals("1"))
                        .collect(Collectors.toSet()));
    }

    private StoredObject stateAt(String name, int version) {
        for (int i = version - 1; i >= 0; i--) {
            if (history.get(i).name().equals(name)) {
                return history.get(i).after();
            }
        }
        return null;
    }

    private static StoredObject shown(Watcher watcher, StoredObject state) {
        return state != null && watcher.store.scope.selects(state) ? state : null;
    }

    private static StoredObject state(String name, String uid, Object version, String value) {
        String json =
                "{\"metadata\":{\"name\":\"%s\",\"uid\":\"%s\",\"resourceVersion\":\"%s\",\"labels\":{\"value\":\"%s\"}}}"
                        .formatted(name, uid, version, value);
        return StoredObject.of(KIND, Span.of(json.getBytes(UTF_8)));
    }

    @Test
    void tombstoneOutlivesAnyNumberOfLaterOnesWhileTheWatchStillShowsItsObject() {
        stores = new Stores(new Clocks(Clock.systemUTC(), () -> 0));
        Store store = stores.add(new Scope("", LabelSelector.ALL, ""), listed());
        List<StoredObject> all = IntStream.rangeClosed(1, 3000)
                .mapToObj(i -> state("n" + i, "u" + i, i, "1"))
                .toList();
        stores.replace(store, new ApiTransport.Listing(all, "3000"), 0, false, true);
        all.forEach(stores::bury);

        assertThat(stores.list(store)).isEmpty();
    }

    @Test
    void versionsThatAreNotNumbersAreNeverCompared() {
        stores = new Stores(new Clocks(Clock.systemUTC(), () -> 0));
        Store store = stores.add(new Scope("", LabelSelector.ALL, ""), listed());
        stores.replace(store, new ApiTransport.Listing(List.of(state("a", "u", "zzz", "1")), "zzz"), 0, false, true);
        stores.apply(store, state("a", "u", "a", "2"), false);

        assertThat(stores.get(store, new Ref("", "a")).version()).isEqualTo("a");
        assertThat(stores.knowsAllOf(new Ref("", "a"), 0))
                .as("so readers ask the server")
                .isFalse();
    }

    private static SyncState listed() {
        SyncState sync = new SyncState();
        sync.listed(0);
        return sync;
    }

    @Test
    void removedStoreIsNotHeldForPacking() {
        stores = new Stores(Clocks.system());
        Store removed = stores.add(new Scope("", LabelSelector.ALL, ""), listed());
        Store kept = stores.add(new Scope("", LabelSelector.parse("value=1"), ""), listed());
        List.of(removed, kept)
                .forEach(store -> stores.replace(store, new ApiTransport.Listing(List.of(), "1"), 0, false, true));
        StoredObject object = state("a", "u", 2, "0");
        stores.apply(removed, object, false);

        stores.cooledBy(removed, object.ref());
        stores.remove(removed);
        stores.cooledBy(removed, object.ref());

        assertThat(Stream.generate(() -> stores.cooledBy(kept, new Ref("", "absent")))
                        .limit(100))
                .allMatch(Optional::isEmpty);
    }

    @Test
    void allButTheLastFewObjectsThatChangedComeUpForPacking() {
        stores = new Stores(Clocks.system());
        List<Store> all = Stream.of("", "value=1")
                .map(selector -> stores.add(new Scope("", LabelSelector.parse(selector), ""), listed()))
                .toList();
        all.forEach(store -> stores.replace(store, new ApiTransport.Listing(List.of(), "1"), 0, false, true));
        List<String> cooled = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            StoredObject object = state("n" + i, "u" + i, i + 2, "1");
            stores.apply(all.get(i % 2), object, false);
            stores.cooledBy(all.get(i % 2), object.ref()).ifPresent(each -> cooled.add(each.uid()));
        }

        assertThat(cooled)
                .containsExactlyElementsOf(
                        IntStream.range(0, 68).mapToObj(i -> "u" + i).toList());
    }
}
