package dev.reckon.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One run of some steps on the example, and its judgement. */
final class Walk {
    /** A step, and the state before and after it. */
    private record Moment(Step step, Snapshot before, Snapshot after, boolean impatient) {}

    /**
     * What all walks of an exploration share.
     *
     * @param original the state of the example as it was created
     * @param mayGo the kinds, or kinds and names, whose loss the test allows
     */
    record Plan(
            Setting setting,
            Example example,
            Duration patience,
            References references,
            Snapshot original,
            List<String> mayGo) {}

    private final Plan plan;
    private final List<Step> taken = new ArrayList<>();
    private final List<Moment> moments = new ArrayList<>();
    private String report = "";
    private boolean leakedOutside;

    Walk(Plan plan) {
        this.plan = plan;
    }

    /**
     * Takes episodes, each of which ends with the example as it was, and deletes the resource. It stops early if the
     * operator refuses to go back.
     *
     * @return how many it has taken
     * @throws Finding at the first step after which a check fails
     */
    int run(List<List<Step>> episodes) {
        int done = 0;
        Finding direct = null;
        try (Subject subject = new Subject(plan.setting(), plan.example(), plan.patience())) {
            try {
                subject.create(Example.contentOf(plan.original().resource()));
                Snapshot now = settle(subject);
                while (done < episodes.size() && (done == 0 || isAsNew(now))) {
                    for (Step step : episodes.get(done++)) {
                        now = take(subject, step, now);
                    }
                }
                if (taken.stream().noneMatch(step -> step.sort().endsTheRun())) {
                    Finding.ifAny(Finding.Check.SILENCE, subject.lateWrites());
                    take(subject, Step.of(Step.Sort.DELETE), now);
                }
            } catch (Finding finding) {
                direct = finding;
                finding.impatient = subject.ranOutOfPatience();
            }
            report = subject.stage.report();
        }
        if (direct != null && leakedOutside) {
            // The new resources that the steps would be compared with may find those things there too.
            throw after(taken.size(), direct);
        }
        // Only now, because a reference needs a cluster with no other operator.
        for (int i = 0; i < moments.size(); i++) {
            try {
                judge(moments.get(i));
            } catch (Finding finding) {
                finding.impatient = moments.get(i).impatient();
                throw after(i + 1, finding);
            }
        }
        if (direct != null) {
            throw after(taken.size(), direct);
        }
        return done;
    }

    /** Waits for a state, and throws what is wrong with it that no comparison is needed to see. */
    static Snapshot checked(Subject subject, Supplier<Snapshot> wait) {
        int earlier = subject.stage.footprint.operatorWrites().size();
        try {
            Snapshot now = wait.get();
            Finding.ifAny(Finding.Check.SILENCE, subject.loops());
            try {
                subject.stage.checkInvariants();
            } catch (AssertionError broken) {
                throw new Finding(Finding.Check.INVARIANT, List.of(String.valueOf(broken.getMessage())));
            }
            return now;
        } catch (Finding finding) {
            // A template that differs each time also makes a loop, and is the better thing to name.
            List<Request> writes = subject.stage.footprint.operatorWrites();
            Finding.ifAny(Finding.Check.RESTARTS, Checks.churningTemplates(writes.subList(earlier, writes.size())));
            throw finding;
        }
    }

    private Snapshot take(Subject subject, Step step, Snapshot before) {
        taken.add(step);
        switch (step.sort()) {
            case COPY -> copy(subject, before);
            case COPY_ELSEWHERE -> copyElsewhere(subject, before);
            default -> subject.take(step, before);
        }
        Snapshot after = step.sort().endsTheRun() ? awaitDeletion(subject, subject.path(), Set.of()) : settle(subject);
        moments.add(new Moment(step, before, after, subject.ranOutOfPatience()));
        if (step.sort().endsTheRun()) {
            List<String> left = subject.madeOutside(after);
            leakedOutside = !left.isEmpty();
            Finding.ifAny(
                    Finding.Check.NO_LEAK,
                    left.stream()
                            .map(
                                    each -> each
                                            + ", which is left. Remove it in a clean-up, or leave it out of the view if it is meant to stay")
                            .toList());
        } else if (step.sort() == Step.Sort.BAD_VERSION) {
            Finding.ifAny(Finding.Check.STAYS_UP, Checks.outage(before, after));
        }
        return after;
    }

    private void copy(Subject subject, Snapshot before) {
        Snapshot copy = tryOut(subject, subject.copy(before.resource(), true), before);
        // A spec that names a child, or something outside, is rightly refused a second time, whatever its marks are.
        if (before.isReady()
                && !copy.isReady()
                && tryOut(subject, subject.copy(before.resource(), false), before)
                        .isReady()) {
            throw new Finding(Finding.Check.SAME_AS_NEW, List.of("There is a copy, and " + copy.describeReadiness()));
        }
    }

    private void copyElsewhere(Subject subject, Snapshot before) {
        Kube other = subject.stage.kube().newNamespace();
        try (WorkloadSimulator simulator = subject.stage.simulatorFor(other.namespace())) {
            simulator.automatic();
            tryOut(subject, subject.createIn(other, Example.contentOf(before.resource())), before);
        }
        subject.stage.footprint.removeNamespace(other.namespace());
    }

    /** Lets a copy settle, deletes it, and returns the state that it had come to. */
    private Snapshot tryOut(Subject subject, String path, Snapshot before) {
        Snapshot copy = checked(subject, () -> subject.settle(path, Snapshot::isAnswered));
        subject.stage.kube().request("DELETE", path, "");
        awaitDeletion(subject, path, before.made());
        return copy;
    }

    private Snapshot settle(Subject subject) {
        return checked(
                subject,
                () -> subject.settle(
                        subject.path(),
                        now -> now.content().equals(plan.original().content()) ? isAsNew(now) : now.isAnswered()));
    }

    private boolean isAsNew(Snapshot state) {
        return state.content().equals(plan.original().content())
                && state.isReady()
                && plan.references().differences(state).isEmpty();
    }

    private Snapshot awaitDeletion(Subject subject, String path, Set<String> others) {
        Snapshot end = checked(
                subject, () -> subject.settle(path, now -> !now.resource().exists()));
        Finding.ifAny(
                Finding.Check.NO_LEAK,
                end.resource().exists()
                        ? List.of("Its deletion does not end, and " + end.describeReadiness())
                        : List.of());
        subject.stage.footprint.collectGarbage(ControlPlane.forExploration().canStartControllerManager());
        Snapshot last = subject.snapshot(path);
        Finding.ifAny(Finding.Check.NO_LEAK, Checks.leaks(last, others));
        // What a copy has rightly left would count against the original.
        subject.stage.footprint.removeMade(
                object -> !others.contains(last.state().identity(object)));
        return last;
    }

    private void judge(Moment moment) {
        Step step = moment.step();
        Snapshot before = moment.before();
        Snapshot after = moment.after();
        if (step.sort().endsTheRun()) {
            return;
        }
        if (step.patches().isEmpty() && step.child().isEmpty()) {
            Finding.ifAny(Finding.Check.KEEPS_OUTSIDE, Checks.changesOutside(before, after));
        }
        Predicate<State.Field> generated = field -> plan.references().isGenerated(before, field);
        Finding.ifAny(
                Finding.Check.KEEPS_DATA,
                Checks.losses(before, after, generated, step.sort() == Step.Sort.RESTORE).stream()
                        .filter(loss -> plan.mayGo().stream()
                                .noneMatch(allowed -> loss.matches(Pattern.quote(allowed) + "[ :].*")))
                        .toList());
        if (step.child().isEmpty() && step.sort() != Step.Sort.RESTORE && before.isReady() && after.isReady()) {
            Finding.ifAny(Finding.Check.RESTARTS, Checks.needlessRestarts(before, after, generated));
        }
        if (step.sort() != Step.Sort.BAD_VERSION
                && (after.content().equals(before.content()) ? before.isReady() : !Checks.isRefusal(before, after))) {
            Finding.ifAny(Finding.Check.DECIDES, plan.references().undecided(after));
            List<String> differences = new ArrayList<>(plan.references().differences(after));
            if (!differences.isEmpty() && !after.isReady()) {
                differences.add(0, "A new one becomes ready, but " + after.describeReadiness());
            }
            Finding.ifAny(before.isReady() ? Finding.Check.SAME_AS_NEW : Finding.Check.RECOVERS, differences);
        }
    }

    private Finding after(int steps, Finding finding) {
        finding.steps = List.copyOf(taken.subList(0, steps));
        finding.report = report;
        return finding;
    }
}
