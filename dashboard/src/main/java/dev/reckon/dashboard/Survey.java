package dev.reckon.dashboard;

import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.State;
import java.util.List;

/**
 * What the pages need of all resources at once.
 *
 * @param pending how many have no known state yet
 */
record Survey(ResourceQuery.Result result, Causes causes, List<String> namespaces, long deleted, long pending) {
    static Survey of(ResourceQuery query, List<ResourceView> resources) {
        return new Survey(
                query.forPages().run(resources),
                Causes.of(resources),
                resources.stream()
                        .map(ResourceView::namespace)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .sorted()
                        .toList(),
                resources.stream().filter(each -> each.state() == State.DELETED).count(),
                resources.stream().filter(each -> each.state() == State.PENDING).count());
    }
}
