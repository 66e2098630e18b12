package dev.reckon;

import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A Secret whose key {@code password} is true outside the cluster. A new value is stored before it is installed, beside
 * the one that works, and replaces that only afterwards. So whenever the operator dies, the Secret works or is about
 * to.
 *
 * <pre>{@code
 * pass.credential(requireNonNullElse(spec.secretName(), login.name() + "-login"))
 *         .entry("user", role)
 *         .version(spec.rotation() + " " + db.identityOf(role))
 *         .maxAge(spec.rotateEvery())
 *         .install(password -> db.setPassword(role, password));
 * }</pre>
 */
public interface Credential {
    /**
     * Makes a password true outside the cluster. It may be called again with the same one.
     *
     * @param <E> what it throws
     */
    @FunctionalInterface
    interface Installer<E extends Exception> {
        /** Returns once the password works. */
        void install(String password) throws E;
    }

    /**
     * Has a service make a new value.
     *
     * @param <E> what it throws
     */
    @FunctionalInterface
    interface Issuer<E extends Exception> {
        /** Returns the value. If the operator dies before that is stored, it is called again. */
        String issue() throws E;
    }

    /**
     * Adds another key to the Secret, such as the user's name, and returns this. While a new password is being
     * installed, a changed entry waits for it.
     */
    Credential entry(String key, String value);

    /** Asks for one new value whenever the text of this object changes, and returns this. */
    Credential version(@Nullable Object version);

    /** Asks for a new value whenever the last one is this old, and returns this. Null is no limit. */
    Credential maxAge(@Nullable Duration age);

    /**
     * Declares the Secret, with a random password that Reckon makes. The installer gets each new one. It also gets the
     * present one if that may not be true any more, as after a restore or an edit of the Secret, or when it is declared
     * again after a rename. Nothing is installed while the Secret's name is invalid or taken. A plan does not call the
     * installer.
     */
    <E extends Exception> Child<V1Secret> install(Installer<E> installer) throws E;

    /**
     * Declares the Secret, with a value that a service makes. A plan does not ask for one.
     *
     * <p>A crash before the value is stored has it issued again, and so does an edit of the Secret. Reckon cannot
     * redact a value that it has not seen, so of an exception from the issuer it shows only the class and the stack.
     */
    <E extends Exception> Child<V1Secret> issuedBy(Issuer<E> issuer) throws E;
}
