package dev.reckon.internal.reconcile.outside;

import static dev.reckon.internal.reconcile.outside.CredentialRules.PASSWORD;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Credential;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.Declaration;
import dev.reckon.internal.reconcile.children.Declarations;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.outside.CredentialRules.Step;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import io.kubernetes.client.openapi.models.V1Secret;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One credential of a pass. It takes the steps that {@link CredentialRules} want, in an order that no crash can harm.
 */
public final class DeclaredCredential implements Credential {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

    private final Declaration<V1Secret> declaration;
    private final Declarations declarations;
    private final Site site;
    private final PrimaryWriter primary;
    private final Caller caller;
    private final Map<String, String> entries = new TreeMap<>();
    private String version = "";
    private @Nullable Duration maxAge;

    public DeclaredCredential(
            Declaration<V1Secret> declaration,
            Declarations declarations,
            Site site,
            PrimaryWriter primary,
            Caller caller) {
        this.primary = primary;
        this.declaration = declaration;
        this.declarations = declarations;
        this.site = site;
        this.caller = caller;
    }

    @Override
    public Credential entry(String key, String value) {
        if (key.equals(PASSWORD) || key.equals(Marks.NEXT_PASSWORD)) {
            throw new TerminalException("Reckon keeps the key " + key + " of a credential. Give the entry another.");
        }
        entries.put(key, requireNonNull(value));
        return this;
    }

    @Override
    public Credential version(@Nullable Object other) {
        version = Objects.toString(other, "");
        return this;
    }

    @Override
    public Credential maxAge(@Nullable Duration age) {
        if (age != null && (age.toSeconds() < 1 || age.toDays() > 36_500)) {
            throw new TerminalException("maxAge was given " + age + ". Give it between a second and a hundred years.");
        }
        maxAge = age;
        return this;
    }

    @Override
    public <E extends Exception> Child<V1Secret> install(Installer<E> installer) throws E {
        return declare(false, password -> {
            installer.install(password);
            return password;
        });
    }

    @Override
    public <E extends Exception> Child<V1Secret> issuedBy(Issuer<E> issuer) throws E {
        return declare(true, unused -> {
            try {
                String value = issuer.issue();
                if (value == null || value.isEmpty()) {
                    throw new TerminalException(
                            "The issuer of " + declaration.kind().describe(declaration.ref())
                                    + " has returned no value. Make it return the new one, or throw.");
                }
                caller.redactor().note(KindId.SECRET, Trees.holding("stringData", Trees.of(PASSWORD, value)));
                return value;
            } catch (Exception e) {
                throw Withheld.from(e);
            }
        });
    }

    /** Makes a value true outside, and returns the one that is true then. */
    private interface Exchange<E extends Exception> {
        String apply(String proposed) throws E;
    }

    private <E extends Exception> Child<V1Secret> declare(boolean issued, Exchange<E> exchange) throws E {
        DeclaredChild<V1Secret> child = declarations.enlist(declaration);
        StoredObject holder = site.reads().holderOf(child.kind, child.ref);
        CredentialRules rules = new CredentialRules(holder);
        Step step = rules.next(
                version,
                maxAge,
                Trees.text(site.notes().get(NoteId.CREDENTIALS), child.ref.name()),
                issued,
                site.cluster().clocks().now());
        String present = rules.value(PASSWORD);
        String begun = rules.value(Marks.NEXT_PASSWORD);
        String next = step != Step.RENEW ? "" : begun.isEmpty() ? randomPassword() : begun;
        // This write also shows that the name is free and allowed, before anything outside has changed.
        Map<String, String> matching = new TreeMap<>(entries);
        if (step == Step.RENEW && !present.isEmpty()) {
            // Another user's name beside the old password would lock out whoever reads the Secret meanwhile.
            matching.replaceAll((key, value) -> rules.value(key).isEmpty() ? value : rules.value(key));
        }
        write(child, matching, present, next, rules.mark());
        if (step != Step.NOTHING && child.state() != null && child.isSettled()) {
            doubt(child, step);
            if (!caller.outside().isSkipped()) {
                // The password in the Secret may die with the call, and the pass may then hang or be killed.
                primary.withdrawReady("Waiting for the password of " + child.key + " to be installed.");
            }
            AtomicReference<String> value = new AtomicReference<>(step == Step.RENEW ? next : present);
            caller.outside()
                    .run(
                            "The password of " + child.key + " is " + (issued ? "issued." : "installed."),
                            () -> value.set(exchange.apply(requireNonNull(value.get()))));
            write(
                    child,
                    entries,
                    requireNonNull(value.get()),
                    "",
                    step == Step.RENEW
                            ? CredentialRules.mark(
                                    version, site.cluster().clocks().now())
                            : rules.mark());
            if (child.isSettled()) {
                JsonObject note = Trees.object(site.notes().get(NoteId.CREDENTIALS));
                note.addProperty(child.ref.name(), new CredentialRules(child.state()).stamp(issued));
                site.notes().putRegardless(Map.of(NoteId.CREDENTIALS, note));
            }
        }
        Duration limit = maxAge;
        if (limit != null && child.isSettled()) {
            declarations.lookAgainAt(new CredentialRules(child.state()).expiry(limit));
        }
        return child;
    }

    /**
     * Forgets that some passwords are installed, since they are about to die. A Secret that the pass has not declared
     * may be this one under an earlier name. And an edit of this one may be undone before its stamp is stored.
     */
    private void doubt(DeclaredChild<V1Secret> child, Step step) {
        JsonObject note = site.notes().get(NoteId.CREDENTIALS);
        if (note == null) {
            return;
        } else if (!note.has(child.ref.name())) {
            note.keySet()
                    .removeIf(name ->
                            !declarations.isDeclared(ObjectKey.of(child.kind, new Ref(child.ref.namespace(), name))));
        } else if (step == Step.REINSTALL) {
            note.addProperty(child.ref.name(), "");
        }
        site.notes().put(NoteId.CREDENTIALS, note);
    }

    private void write(
            DeclaredChild<V1Secret> child, Map<String, String> others, String password, String next, String mark) {
        Map<String, String> data = new TreeMap<>(others);
        Map.of(PASSWORD, password, Marks.NEXT_PASSWORD, next)
                .forEach((key, value) -> data.compute(key, (same, none) -> value.isEmpty() ? null : value));
        declarations.settle(
                child,
                () -> Edits.body(child.kind, child.ref, new V1Secret().stringData(data)),
                Map.of(Marks.CREDENTIAL, mark));
    }

    /** It has about 190 bits, and nothing that a URL, a shell or SQL would have to escape. */
    private static String randomPassword() {
        return RANDOM.ints(32, 0, ALPHABET.length())
                .mapToObj(at -> ALPHABET.substring(at, at + 1))
                .collect(Collectors.joining());
    }
}
