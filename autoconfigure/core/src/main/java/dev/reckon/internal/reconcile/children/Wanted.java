package dev.reckon.internal.reconcile.children;

import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.ObjectKey;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a pass has declared of one child, and how far the children have got that it comes after.
 *
 * @param missing what has to exist before it is created, and does not: its declared Namespace, or a {@code once} child
 * @param regrants whether it is a binding, and names another role than the one that exists
 * @param revised whether it exists, and was last applied from another declaration
 */
public record Wanted(
        Ref ref,
        Mode mode,
        Set<ChildOption> options,
        Placement placement,
        List<Need> needs,
        @Nullable ObjectKey missing,
        boolean regrants,
        boolean revised) {
    /** A child that it comes after. */
    public record Need(ObjectKey key, boolean ready) {}

    /** Returns this with what has turned out once the child was built. */
    public Wanted with(Placement other, boolean otherRole, boolean otherFields) {
        return new Wanted(ref, mode, options, other, needs, missing, otherRole, otherFields);
    }

    /** Returns this with something else that is missing, if that is not null. */
    Wanted lacking(@Nullable ObjectKey other) {
        return missing != null || other == null
                ? this
                : new Wanted(ref, mode, options, placement, needs, other, regrants, revised);
    }

    /** Returns what its creation would wait for, if anything. */
    @Nullable
    ObjectKey awaited() {
        return missing != null ? missing : firstUnreadyNeed();
    }

    public Wanted adopting() {
        Set<ChildOption> more = EnumSet.of(ChildOption.ADOPT);
        more.addAll(options);
        return new Wanted(ref, mode, more, placement, needs, missing, regrants, revised);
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
