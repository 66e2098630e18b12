package dev.reckon.dashboard;

import dev.reckon.internal.view.ResourceView;
import dev.reckon.internal.view.State;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the pages need of all resources at once. Public methods are for templates. */
record Survey(ResourceQuery.Result result, List<Group> causes, List<String> namespaces, int deleted) {
    private static final int MOST_CAUSES = 8;

    /** The resources with one cause. */
    record Group(String cause, State state, int count) {
        /** Completes the number: "wait" for many, and "waits" for one. */
        public String text() {
            return count == 1 ? cause.replaceFirst("^\\w+", "$0s") : cause;
        }
    }

    static Survey of(ResourceQuery query, List<ResourceView> resources) {
        Map<String, Group> causes = new HashMap<>();
        Set<String> namespaces = new HashSet<>();
        int deleted = 0;
        for (ResourceView resource : resources) {
            namespaces.add(resource.namespace());
            deleted += resource.state() == State.DELETED ? 1 : 0;
            String cause = resource.cause();
            if (cause != null) {
                causes.merge(
                        cause,
                        new Group(cause, resource.state(), 1),
                        (known, one) -> new Group(cause, known.state(), known.count() + 1));
            }
        }
        namespaces.remove("");
        return new Survey(
                query.forPages().run(resources),
                causes.values().stream()
                        .sorted(Comparator.comparingInt(Group::count).reversed().thenComparing(Group::cause))
                        .toList(),
                namespaces.stream().sorted().toList(),
                deleted);
    }

    public List<Group> commonCauses() {
        return causes.subList(0, Math.min(MOST_CAUSES, causes.size()));
    }

    /** Returns how many troubled resources have a cause that is not among the common ones. */
    public int withOtherCauses() {
        return causes.stream().skip(MOST_CAUSES).mapToInt(Group::count).sum();
    }
}
