package dev.reckon.internal.webhook;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Instances;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.support.Texts;
import dev.reckon.webhook.Defaulter;
import dev.reckon.webhook.Validator;
import io.kubernetes.client.common.KubernetesObject;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one AdmissionReview with a defaulter or a validator. */
final class AdmissionReview<T extends KubernetesObject> {
    private static final Logger LOG = LoggerFactory.getLogger(AdmissionReview.class);

    private final WebhookSpec spec;
    private final Class<T> type;
    private final Object hook;
    private final Conversion conversion;
    private final JsonObject request;
    private final Redactor redactor = new Redactor();
    private final JsonObject response;
    private final @Nullable JsonObject sent;
    private final @Nullable JsonObject stored;

    AdmissionReview(WebhookSpec spec, Class<T> type, Object hook, Conversion conversion, JsonObject request) {
        this.spec = spec;
        this.type = type;
        this.hook = hook;
        this.conversion = conversion;
        this.request = request;
        this.response = Trees.of("uid", Trees.text(request, "uid"));
        this.sent = request.get("object") instanceof JsonObject object ? object : null;
        this.stored = request.get("oldObject") instanceof JsonObject object ? object : null;
        Stream.of(sent, stored).filter(Objects::nonNull).forEach(object -> redactor.note(spec.kind(), object));
    }

    Answer answer() {
        return redactor.watching(() -> {
            try {
                if (sent != null && !onlyMetadataChanges()) {
                    conversion.requireRoom(sent);
                }
                JsonObject object =
                        inHooksVersion(requireNonNull(sent != null ? sent : stored, "The review has no object."));
                return conclude(
                        object, spec.role() == WebhookSpec.Role.DEFAULT ? applyDefaults(object) : validate(object));
            } catch (Throwable thrown) {
                return failed(thrown);
            }
        });
    }

    @SuppressWarnings("unchecked") // The spec took the type from this very hook.
    private JsonObject defaulted(JsonObject raw, Findings<T> findings) throws Exception {
        T object = decode(raw);
        Instances instances = new Instances();
        JsonObject before = instances.encode(object);
        ((Defaulter<T>) hook).applyDefaults(object, findings);
        // Only the difference is carried over, as the class may lack fields.
        JsonObject defaulted = raw.deepCopy();
        MergePatch.apply(
                defaulted,
                MergePatch.of(() -> raw, before, SecretData.fold(spec.kind(), instances.encode(object)), instances));
        return defaulted;
    }

    /**
     * Takes back the defaults that the stored object would get too. It is older than they are, and such a default may
     * hit a field that cannot change, which would make every update fail. A custom resource still gets them with an
     * edit of its spec.
     */
    private void leaveOldFieldsAlone(JsonObject raw, JsonObject defaulted) {
        JsonObject old = inHooksVersion(requireNonNull(stored));
        if (!spec.kind().isBuiltIn() && !onlyMetadataChanges()) {
            return;
        }
        try {
            List<Difference> ofOld = Difference.between(old, defaulted(old, findings()), Difference.Depth.MEMBERS);
            Difference.between(raw, defaulted, Difference.Depth.MEMBERS).stream()
                    .filter(each -> !each.path().get(0).equals("metadata") && ofOld.contains(each))
                    .forEach(each ->
                            each.parentIn(defaulted).asMap().compute(each.key(), (key, value) -> each.before()));
        } catch (Exception e) {
            LOG.debug("The stored object cannot be defaulted.", redactor.clean(e));
        }
    }

    private Findings<T> applyDefaults(JsonObject raw) throws Exception {
        Findings<T> findings = findings();
        JsonObject defaulted = defaulted(raw, findings);
        if (stored != null && !findings.sawTheRequest() && !Trees.same(defaulted, raw)) {
            leaveOldFieldsAlone(raw, defaulted);
        }
        if (!Trees.same(defaulted, raw) && findings.violations.isEmpty()) {
            JsonArray patch = JsonPatch.between(
                    requireNonNull(sent), conversion.convert(defaulted, Trees.text(sent, "apiVersion")));
            response.addProperty("patchType", "JSONPatch");
            response.addProperty("patch", Base64.getEncoder().encodeToString(Trees.bytes(patch)));
        }
        return findings;
    }

    @SuppressWarnings("unchecked") // The spec took the type from this very hook.
    private Findings<T> validate(JsonObject raw) throws Exception {
        Validator<T> validator = (Validator<T>) hook;
        Findings<T> findings = findings();
        if (sent == null) {
            validator.validateDeletion(decode(raw), findings);
            return findings;
        }
        try {
            validator.validate(decode(raw), findings);
        } catch (NullPointerException e) {
            // The object may be older than a default that the validator relies on. It must still be possible to label
            // it.
            if (!onlyMetadataChanges() || findings.sawTheRequest() || !failsOnTheStoredObject(validator)) {
                throw e;
            }
        }
        if (stored != null && !findings.violations.isEmpty()) {
            JsonObject old = inHooksVersion(stored);
            Findings<T> earlier = findings();
            try {
                validator.validate(decode(old), earlier);
            } catch (Exception e) {
                LOG.debug("The stored object cannot be judged.", redactor.clean(e));
            }
            findings.violations.removeIf(each -> each.ofTheObjectAlone()
                    && earlier.violations.contains(each)
                    && FieldComparison.of(old, raw, each.field()).isUnchanged());
        }
        return findings;
    }

    private boolean failsOnTheStoredObject(Validator<T> validator) throws Exception {
        try {
            validator.validate(decode(inHooksVersion(requireNonNull(stored))), findings());
            return false;
        } catch (NullPointerException same) {
            return true;
        }
    }

    private boolean onlyMetadataChanges() {
        return sent != null
                && stored != null
                && Difference.between(stored, sent, Difference.Depth.MEMBERS).stream()
                        .allMatch(each -> each.path().get(0).equals("metadata"));
    }

    private Answer conclude(JsonObject object, Findings<T> findings) {
        response.addProperty("allowed", findings.violations.isEmpty());
        response.add(
                "warnings",
                Trees.strings(findings.warnings.stream()
                        .map(warning -> clean(warning).replaceAll("\\p{Cntrl}", " "))
                        .toList()));
        if (findings.violations.isEmpty()) {
            return new Answer(response, Answer.Result.ALLOWED, subject(), List.of());
        }
        JsonArray causes = new JsonArray();
        findings.violations.forEach(each -> causes.add(
                Trees.of("reason", "FieldValueInvalid", "field", each.field(), "message", clean(each.message()))));
        // In the form of the server's own refusals, which kubectl prints field by field.
        JsonObject status = status(
                422,
                "Invalid",
                findings.violations.stream()
                        .map(each -> each.field() + ": " + clean(each.message()))
                        .collect(Collectors.joining("; ")));
        status.add(
                "details",
                Trees.of(
                        "group", spec.kind().group(), "kind", spec.kind().name(), "name", Trees.text(request, "name")));
        Trees.ensure(status, "details").add("causes", causes);
        return new Answer(
                response,
                Answer.Result.REFUSED,
                subject(),
                findings.violations.stream()
                        .map(each -> each.field() + ": "
                                + withoutValue(
                                        clean(each.message()),
                                        FieldComparison.of(object, object, each.field())
                                                .after()))
                        .toList());
    }

    private Answer failed(Throwable thrown) {
        if (thrown instanceof UnfitObjectException
                && sent != null
                && stored != null
                && Trees.same(sent.get("spec"), stored.get("spec"))
                && sent.has("spec")) {
            // It did not fit its class before either, and the operator must still be able to write to it.
            response.addProperty("allowed", true);
            return new Answer(response, Answer.Result.ALLOWED, subject(), List.of());
        }
        boolean usersFault = thrown instanceof TerminalException;
        if (!usersFault) {
            LOG.error("The webhook {} failed on {}.", spec.name(), subject(), redactor.clean(thrown));
        }
        response.addProperty("allowed", false);
        status(
                usersFault ? 400 : 500,
                usersFault ? "BadRequest" : "InternalError",
                clean(
                        usersFault
                                ? String.valueOf(thrown.getMessage())
                                : spec.type().getSimpleName() + " failed with " + thrown
                                        + ". The operator's log has more."));
        return new Answer(
                response,
                usersFault ? Answer.Result.REFUSED : Answer.Result.ERROR,
                subject(),
                List.of("It threw " + thrown.getClass().getSimpleName() + "."));
    }

    private JsonObject status(int code, String reason, String message) {
        JsonObject status = Trees.of("status", "Failure", "reason", reason, "message", message);
        status.addProperty("code", code);
        response.add("status", status);
        return status;
    }

    private Findings<T> findings() {
        return new Findings<>(request, () -> {
            try {
                return Optional.ofNullable(stored).map(this::inHooksVersion).map(this::decode);
            } catch (UnfitObjectException beingMended) {
                return Optional.empty();
            }
        });
    }

    private JsonObject inHooksVersion(JsonObject object) {
        return conversion.convert(object, spec.kind().apiVersion());
    }

    private T decode(JsonObject object) {
        JsonObject placed = object.deepCopy();
        // A Pod that a controller creates gets its namespace only later.
        if (request.has("namespace") && KindId.info(type).namespaced()) {
            Trees.ensure(placed, "metadata").asMap().putIfAbsent("namespace", request.get("namespace"));
        }
        return Codec.decode(Trees.bytes(placed), type, subject());
    }

    private String subject() {
        String name = Trees.text(request, "name");
        return spec.kind()
                .describe(new Ref(
                        Trees.text(request, "namespace"),
                        name.isEmpty() ? Trees.text(sent, "metadata", "generateName") + "*" : name));
    }

    private String clean(String text) {
        return Texts.shorten(redactor.clean(text));
    }

    private static String withoutValue(String message, @Nullable JsonElement value) {
        String text = value instanceof JsonPrimitive ? value.getAsString() : "";
        return text.isEmpty() ? message : message.replaceAll("(?<!\\w)" + Pattern.quote(text) + "(?!\\w)", "[value]");
    }
}
