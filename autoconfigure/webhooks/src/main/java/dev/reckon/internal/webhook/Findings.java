package dev.reckon.internal.webhook;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.webhook.Admission;
import io.kubernetes.client.common.KubernetesObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What one call of a hook is told, and what it reports. */
final class Findings<T extends KubernetesObject> implements Admission<T> {
    /** @param ofTheObjectAlone whether the hook had looked neither at the user nor at the old object by then */
    record Violation(String field, String message, boolean ofTheObjectAlone) {}

    final List<Violation> violations = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    private final JsonObject request;
    private final Supplier<Optional<T>> old;

    private boolean sawTheRequest;

    Findings(JsonObject request, Supplier<Optional<T>> old) {
        this.request = request;
        this.old = old;
    }

    /** Returns whether the hook has looked at the user or at the old object. */
    boolean sawTheRequest() {
        return sawTheRequest;
    }

    @Override
    public Optional<T> oldObject() {
        sawTheRequest = true;
        return old.get();
    }

    @Override
    public String user() {
        sawTheRequest = true;
        return Trees.text(request, "userInfo", "username");
    }

    @Override
    public List<String> groups() {
        sawTheRequest = true;
        return Trees.array(request, "userInfo", "groups").asList().stream()
                .map(Trees::text)
                .toList();
    }

    @Override
    public boolean isDryRun() {
        return Trees.text(request, "dryRun").equals("true");
    }

    @Override
    public void refuse(String field, String message) {
        violations.add(new Violation(field, message, !sawTheRequest));
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }
}
