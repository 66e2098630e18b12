package dev.reckon.internal.decide;

import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.model.ObjectKey;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a pass has declared of one child, and how far the children have got that it comes after.
 *
 * @param missingNamespace its Namespace, if the pass has declared that and has not got it
 */
public record Wanted(
        Ref ref,
        Mode mode,
        Set<ChildOption> options,
        Placement placement,
        List<Need> needs,
        @Nullable ObjectKey missingNamespace) {
    /** A child that it comes after. */
    public record Need(ObjectKey key, boolean ready) {}

    public Wanted with(Placement other) {
        return new Wanted(ref, mode, options, other, needs, missingNamespace);
    }

    public boolean isBuildable() {
        return mode.isBuildable(firstUnreadyNeed() == null);
    }

    boolean has(ChildOption option) {
        return options.contains(option);
    }

    public @Nullable ObjectKey firstUnreadyNeed() {
        return needs.stream()
                .filter(need -> !need.ready())
                .map(Need::key)
                .findFirst()
                .orElse(null);
    }
}
