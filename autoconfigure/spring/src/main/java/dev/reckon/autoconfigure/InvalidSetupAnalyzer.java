package dev.reckon.autoconfigure;

import dev.reckon.internal.spec.InvalidSetupException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a mistake in the set-up with its cure, in place of a stack trace. */
final class InvalidSetupAnalyzer extends AbstractFailureAnalyzer<InvalidSetupException> {
    @Override
    protected FailureAnalysis analyze(Throwable root, InvalidSetupException cause) {
        return new FailureAnalysis(cause.problem(), cause.cure(), cause);
    }
}
