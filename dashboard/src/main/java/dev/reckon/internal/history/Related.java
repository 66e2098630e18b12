package dev.reckon.internal.history;

import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.reads.Dependency;
import java.util.List;

/**
 * The other objects that a resource's passes have dealt with.
 *
 * @param omitted how many further children there are
 * @param complete whether any pass has got as far as listing them all
 */
record Related(List<ChildHistory> children, int omitted, boolean complete, List<Dependency> reads) {
    static final Related NONE = new Related(List.of(), 0, false, List.of());

    Related after(PassOutcome pass) {
        return new Related(
                ChildHistory.merge(children, pass),
                pass.children().complete() ? pass.children().omitted() : omitted,
                complete || pass.children().complete(),
                List.copyOf(pass.reads()));
    }

    Related withoutChildren() {
        return new Related(List.of(), 0, true, reads);
    }

    List<String> describeReads() {
        return reads.stream().map(Dependency::describe).distinct().sorted().toList();
    }
}
