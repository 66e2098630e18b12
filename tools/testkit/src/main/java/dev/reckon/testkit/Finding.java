package dev.reckon.testkit;

import java.util.List;

/** A check that has failed. */
final class Finding extends AssertionError {
    private static final long serialVersionUID = 1;

    /** What must hold. */
    enum Check {
        SAME_AS_NEW("Editing a resource must end in the same state as creating it so"),
        RECOVERS("After a spec that fails, going back must restore the earlier state"),
        SILENCE("It must end in silence"),
        KEEPS_DATA("No edit may delete or empty something that holds data"),
        RESTARTS("Pods may restart only if their template differs"),
        NO_LEAK("Deleting the resource must leave only what is retained"),
        KEEPS_OUTSIDE("What is outside the cluster may change only with an edit"),
        DECIDES("Say what is to become of a child whose kind Reckon does not know"),
        STAYS_UP("A bad version may take down only a minority of the Pods"),
        INVARIANT("The test's invariants must hold");

        final String rule;

        Check(String rule) {
            this.rule = rule;
        }
    }

    final Check check;
    // The steps up to the one after which it showed, and what the operator had done by then.
    transient List<Step> steps = List.of();
    String report = "";
    // Whether it rests on a wait that ran out.
    boolean impatient;

    Finding(Check check, List<String> problems) {
        super(check.rule
                + (check == Check.SAME_AS_NEW || check == Check.RECOVERS
                        ? ". Each line has what the steps left, and then what a new resource has"
                        : "")
                + ":\n  " + String.join("\n  ", problems.stream().limit(20).toList()));
        this.check = check;
    }

    static void ifAny(Check check, List<String> problems) {
        if (!problems.isEmpty()) {
            throw new Finding(check, problems);
        }
    }
}
