package dev.reckon.dashboard;

import dev.reckon.internal.history.ResourceView;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One page of the table of resources, and the links that lead on from it. Public methods are for templates. */
final class Listing {
    private static final Set<String> LARGEST_FIRST = Set.of("reconciles", "conflicts", "requeues", "lastPassAt");

    private final ResourceQuery query;
    private final ResourceQuery.Result result;
    private final Links links;

    Listing(ResourceQuery query, ResourceQuery.Result result, Links links) {
        this.query = query;
        this.result = result;
        this.links = links;
    }

    public List<ResourceView> rows() {
        return result.items();
    }

    public int total() {
        return result.total();
    }

    public long first() {
        return query.offset() + 1;
    }

    public long last() {
        return query.offset() + rows().size();
    }

    public String given(String parameter) {
        return query.given().getOrDefault(parameter, "");
    }

    /** Returns the filters in force that have no field in the form. */
    public List<String> tags() {
        return Stream.of("kind", "name", "cause", "deleted")
                .filter(query.given()::containsKey)
                .toList();
    }

    public boolean filtered() {
        return !tags().isEmpty()
                || Stream.of("q", "reconciler", "namespace", "state").anyMatch(query.given()::containsKey);
    }

    /** Returns the link to the first page with one parameter changed, or removed if the value is empty. */
    public String with(String parameter, String value) {
        Map<String, String> parameters = query.given();
        parameters.remove("page");
        parameters.put(parameter, value);
        parameters.values().remove("");
        return links.matching(parameters);
    }

    public String sortedBy(String column) {
        boolean descending = query.sort().equals(column) ? !query.descending() : LARGEST_FIRST.contains(column);
        Map<String, String> parameters = query.given();
        parameters.remove("page");
        parameters.put("sort", column);
        parameters.put("order", descending ? "desc" : "asc");
        return links.matching(parameters);
    }

    /** Returns the column's {@code aria-sort}. */
    public @Nullable String direction(String column) {
        if (!query.sort().equals(column)) {
            return null;
        }
        return query.descending() ? "descending" : "ascending";
    }

    public @Nullable String previous() {
        return query.page() > 1 ? with("page", Integer.toString(query.page() - 1)) : null;
    }

    public @Nullable String next() {
        return query.offset() + query.size() < total() ? with("page", Integer.toString(query.page() + 1)) : null;
    }

    public String json() {
        return links.home() + "/api/resources" + Links.query(query.forPages().given());
    }
}
