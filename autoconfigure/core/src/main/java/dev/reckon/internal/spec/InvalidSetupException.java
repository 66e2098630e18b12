package dev.reckon.internal.spec;

/** A mistake in an application's code or configuration, which stops it from starting. */
public final class InvalidSetupException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String cure;

    public InvalidSetupException(String problem, String cure) {
        super(problem + " " + cure);
        this.problem = problem;
        this.cure = cure;
    }

    public String problem() {
        return problem;
    }

    public String cure() {
        return cure;
    }
}
