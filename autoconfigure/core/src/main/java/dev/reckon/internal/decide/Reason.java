package dev.reckon.internal.decide;

import java.util.List;

/**
 * Why a decision was made. The condition, the Event, the dashboard and the plan all print this one value.
 *
 * @param details what fills the gaps in the code's clause
 */
public record Reason(Code code, List<Object> details) {
    /** A sort of reason. Each set of rules lists its own in an enum. */
    public interface Code {
        /** Returns a clause about the child, with {@code %s} for each detail and no full stop. */
        String clause();

        default Reason of(Object... details) {
            return new Reason(this, List.of(details));
        }
    }

    public boolean is(Code other) {
        return code.equals(other);
    }

    @Override
    public String toString() {
        return code.clause().formatted(details.toArray());
    }
}
