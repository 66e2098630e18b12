package dev.reckon.internal.history;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.ResourceListener;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Cuts a finished pass down to what the history keeps of it. */
final class PassViews {
    private static final int MOST_WRITES = 50;
    private static final int MOST_FRAMES = 12;
    private static final int MOST_CAUSES = 5;

    private PassViews() {}

    static PassView of(long number, ResourceListener.Finished pass, List<Cause> earlier, OperatorSpec reconciler) {
        PassOutcome outcome = pass.outcome();
        List<WriteResult> results = outcome == null ? List.of() : outcome.results();
        Verdict verdict = pass.verdict();
        List<Cause> causes = Cause.of(pass);
        causes.addAll(earlier);
        return new PassView(
                number,
                pass.startedAt(),
                Math.round(pass.nanos() / 1e4) / 100.0,
                verdict.result(),
                verdict.message(),
                causes,
                writes(results),
                outcome == null ? List.of() : outcome.dropped(),
                results.size(),
                verdict.failure() == null ? null : thrown(verdict.failure(), reconciler),
                pass.generation(),
                0);
    }

    private static List<Write> writes(List<WriteResult> results) {
        List<WriteResult> kept = new ArrayList<>(results);
        if (kept.size() > MOST_WRITES) {
            // The writes that were not needed make room first.
            kept.removeIf(write -> write.outcome() == WriteResult.Outcome.SKIPPED);
        }
        List<Write> writes = new ArrayList<>();
        for (WriteResult write : kept.subList(Math.max(0, kept.size() - MOST_WRITES), kept.size())) {
            writes.add(Write.of(write));
        }
        return writes;
    }

    private static PassView.Thrown thrown(Throwable failure, OperatorSpec reconciler) {
        List<Throwable> chain = new ArrayList<>(Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .toList());
        List<String> types =
                chain.stream().map(each -> Redactor.typeOf(each).getName()).toList();
        List<String> messages = chain.stream()
                .map(each -> Texts.shorten(Redactor.messageOf(each)))
                .toList();
        Collections.reverse(chain);
        return new PassView.Thrown(
                types,
                chain.stream()
                        .flatMap(each -> reconciler.ownFrames(List.of(each.getStackTrace())))
                        .map(String::intern)
                        .distinct()
                        .limit(MOST_FRAMES)
                        .toList(),
                messages);
    }
}
