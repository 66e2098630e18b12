package dev.reckon.manifests;

/** A mistake in the user's classes or settings. The message gives the cause and the cure. */
final class ManifestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ManifestException(String message) {
        super(message);
    }
}
