package dev.reckon.dashboard;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.State;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Search, filters, order and page of a list of resources, as a URL's parameters give them. */
final class ResourceQuery {
    /** As a cause, it stands for all those that the overview has no room for. No real one is a single word. */
    static final String OTHER_CAUSES = "other";

    private static final List<String> PARAMETERS = List.of(
            "q",
            "reconciler",
            "kind",
            "namespace",
            "name",
            "state",
            "cause",
            "deleted",
            "sort",
            "order",
            "page",
            "size");

    private static final int DEFAULT_SIZE = 50;
    private static final int MAX_SIZE = 1000;
    private static final List<String> STATES =
            Arrays.stream(State.values()).map(Replies::wireName).toList();
    private static final Map<String, Comparator<ResourceView>> SORTS = Map.of(
            "state", ResourceQuery::byTrouble,
            "name", comparing(ResourceView::name),
            "namespace", comparing(ResourceView::namespace),
            "kind", comparing(ResourceView::kind),
            "reconciles", comparingLong(ResourceView::reconciles),
            "conflicts", comparingLong(ResourceView::conflicts),
            "requeues", comparingLong(ResourceView::requeues),
            "lastPassAt", comparing(ResourceView::lastPassAt, nullsFirst(naturalOrder())));
    // A total order, so that rows neither jump between refreshes nor repeat across pages.
    private static final Comparator<ResourceView> TIES = comparing(ResourceView::namespace)
            .thenComparing(ResourceView::name)
            .thenComparing(ResourceView::reconciler);

    private final Map<String, String> given;
    private final int page;
    private final int size;

    private ResourceQuery(Map<String, String> given) {
        this.given = given;
        this.page = number("page", 1, Integer.MAX_VALUE);
        this.size = number("size", DEFAULT_SIZE, MAX_SIZE);
        requireOneOf("state", STATES);
        requireOneOf("deleted", List.of("true", "false"));
        requireOneOf("sort", SORTS.keySet().stream().sorted().toList());
        requireOneOf("order", List.of("asc", "desc"));
    }

    /** Reads the parameters. An empty one counts as absent, because that is how forms send "any". */
    static ResourceQuery parse(Map<String, List<String>> parameters) {
        // A misspelt filter must not quietly match everything. Spring Security appends "continue" after a login.
        for (String name : parameters.keySet()) {
            if (!PARAMETERS.contains(name) && !name.equals("continue")) {
                throw Problem.badParameter(name, "is unknown; there are " + String.join(", ", PARAMETERS));
            }
        }
        Map<String, String> given = new LinkedHashMap<>();
        for (String name : PARAMETERS) {
            List<String> values = parameters.getOrDefault(name, List.of());
            if (values.size() > 1) {
                throw Problem.badParameter(name, "may be given only once");
            }
            if (!values.isEmpty() && !values.get(0).isBlank()) {
                given.put(name, values.get(0).strip());
            }
        }
        return new ResourceQuery(given);
    }

    /** Returns it as pages run it: without deleted resources, unless it asks for them. */
    ResourceQuery forPages() {
        Map<String, String> parameters = given();
        parameters.putIfAbsent("deleted", String.valueOf("deleted".equals(given.get("state"))));
        return new ResourceQuery(parameters);
    }

    Result run(List<ResourceView> resources) {
        Comparator<ResourceView> order = SORTS.getOrDefault(sort(), TIES);
        List<ResourceView> matches = resources.stream()
                .filter(filter().and(causeFilter(resources)))
                .sorted((descending() ? order.reversed() : order).thenComparing(TIES))
                .toList();
        return new Result(
                matches.size(),
                (int) matches.stream()
                        .filter(each -> each.state() != State.DELETED)
                        .count(),
                matches.stream().skip(offset()).limit(size).toList());
    }

    Map<String, String> given() {
        return new LinkedHashMap<>(given);
    }

    String sort() {
        return given.getOrDefault("sort", "state");
    }

    boolean descending() {
        return "desc".equals(given.get("order"));
    }

    int page() {
        return page;
    }

    int size() {
        return size;
    }

    long offset() {
        return (page - 1L) * size;
    }

    private static int byTrouble(ResourceView one, ResourceView other) {
        return one.state() != other.state()
                ? one.state().compareTo(other.state())
                : Integer.compare(other.troubles().size(), one.troubles().size());
    }

    private Predicate<ResourceView> filter() {
        List<String> words = Arrays.stream(
                        given.getOrDefault("q", "").toLowerCase(Locale.ROOT).split("\\s+"))
                .filter(word -> !word.isEmpty())
                .toList();
        return resource -> allows("reconciler", resource.reconciler())
                && allows("kind", resource.kind())
                && allows("namespace", resource.namespace())
                && allows("name", resource.name())
                && allows("state", Replies.wireName(resource.state()))
                && (resource.state() != State.DELETED || allows("deleted", "true"))
                && (words.isEmpty() || words.stream().allMatch(searchText(resource)::contains));
    }

    private Predicate<ResourceView> causeFilter(List<ResourceView> resources) {
        if (!OTHER_CAUSES.equals(given.get("cause"))) {
            return resource -> allows("cause", String.valueOf(resource.cause()));
        }
        Set<String> others =
                Causes.of(resources).others().stream().map(Causes.Group::cause).collect(Collectors.toSet());
        return resource -> others.contains(resource.cause());
    }

    private boolean allows(String filter, String value) {
        return given.getOrDefault(filter, value).equals(value);
    }

    /** An error that is past is left out. One that lasts is the message. */
    private static String searchText(ResourceView resource) {
        String name = "/" + resource.name();
        return String.join(
                        " ",
                        resource.kind() + name,
                        resource.reconciler() + name,
                        resource.namespace() + name,
                        Replies.wireName(resource.state()),
                        resource.message(),
                        resource.cause() == null ? "" : Causes.forOne(resource.cause()),
                        resource.troubles().isEmpty() ? "" : String.join(" ", resource.troubles()),
                        resource.loop() == null ? "" : resource.loop().message())
                .toLowerCase(Locale.ROOT);
    }

    private int number(String name, int fallback, int max) {
        String text = given.getOrDefault(name, Integer.toString(fallback));
        long value = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : 0;
        if (value < 1 || value > max) {
            throw Problem.badParameter(name, "must be a whole number from 1 to " + max + ", but is \"" + text + "\"");
        }
        return (int) value;
    }

    void requireOneOf(String name, List<String> choices) {
        String value = given.get(name);
        if (value != null && !choices.contains(value)) {
            throw Problem.badParameter(
                    name, "must be one of " + String.join(", ", choices) + ", but is \"" + value + "\"");
        }
    }

    /** One page of the matches, of which there are {@code total}, and {@code existing} without the deleted ones. */
    record Result(int total, int existing, List<ResourceView> items) {}
}
