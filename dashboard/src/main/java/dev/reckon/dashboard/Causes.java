package dev.reckon.dashboard;

import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.State;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The troubled resources by cause, the commonest first. Public methods are for templates. */
record Causes(List<Group> common, List<Group> others) {
    private static final int MOST_COMMON = 8;

    /** The resources with one cause. */
    record Group(String cause, State state, int count) {
        /** Completes the number: "wait" for many, and "waits" for one. */
        public String text() {
            return count == 1 ? forOne(cause) : cause;
        }
    }

    static Causes of(List<ResourceView> resources) {
        Map<String, Group> groups = new HashMap<>();
        for (ResourceView resource : resources) {
            String cause = resource.cause();
            if (cause != null) {
                groups.merge(
                        cause,
                        new Group(cause, resource.state() == State.READY ? State.WAITING : resource.state(), 1),
                        (known, one) -> new Group(cause, known.state(), known.count() + 1));
            }
        }
        List<Group> all = groups.values().stream()
                .sorted(Comparator.comparingInt(Group::count).reversed().thenComparing(Group::cause))
                .toList();
        int common = Math.min(MOST_COMMON, all.size());
        return new Causes(all.subList(0, common), all.subList(common, all.size()));
    }

    static String forOne(String cause) {
        return cause.replaceFirst("^\\w+", "$0s");
    }

    public int withOthers() {
        return others.stream().mapToInt(Group::count).sum();
    }
}
