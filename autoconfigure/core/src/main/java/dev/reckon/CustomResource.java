package dev.reckon;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The base of a custom resource's class, which also needs {@link Kind}. Reckon keeps {@code observedGeneration} and
 * {@code conditions} beside the fields of the status, so the status type declares neither.
 *
 * <pre>{@code
 * @Kind(group = "test.reckon.dev", version = "v1")
 * final class Site extends CustomResource<Site.Spec, Site.Status> {
 *     record Spec(String settings, String theme) {}
 *
 *     record Status(int visitors) {}
 * }
 * }</pre>
 *
 * @param <S> the spec, usually a record
 * @param <T> the status, usually a record; {@link Void} if it has no fields of its own
 */
@JsonAutoDetect(
        getterVisibility = Visibility.NONE,
        isGetterVisibility = Visibility.NONE,
        fieldVisibility = Visibility.NONE,
        setterVisibility = Visibility.NONE)
public abstract class CustomResource<S, T> implements KubernetesObject {
    private V1ObjectMeta metadata = new V1ObjectMeta();
    private @Nullable S spec;
    private @Nullable T status;
    // The codec sets this on objects that it reads. Few passes ask for conditions, so they are decoded on demand.
    private transient Supplier<List<V1Condition>> conditions = List::of;

    /** Creates a resource with no name, spec or status. */
    protected CustomResource() {}

    @Override
    public final String getApiVersion() {
        Kind kind = declaredKind();
        return kind.group().isEmpty() ? kind.version() : kind.group() + "/" + kind.version();
    }

    @Override
    public final String getKind() {
        String name = declaredKind().name();
        return name.isEmpty() ? getClass().getSimpleName() : name;
    }

    @Override
    public final V1ObjectMeta getMetadata() {
        return metadata;
    }

    /** Returns the name, or an empty string if there is none yet. */
    public final String name() {
        return Objects.requireNonNullElse(metadata.getName(), "");
    }

    /** Returns the namespace, or an empty string if there is none. */
    public final String namespace() {
        return Objects.requireNonNullElse(metadata.getNamespace(), "");
    }

    /**
     * Returns the spec.
     *
     * @throws TerminalException if the object has none
     */
    public final S spec() {
        if (spec == null) {
            throw new TerminalException(getKind() + " " + name() + " has no spec. Add one.");
        }
        return spec;
    }

    /** Replaces the spec. */
    public final void spec(S spec) {
        this.spec = spec;
    }

    /** Returns the status, or null if none has been written. */
    public final @Nullable T status() {
        return status;
    }

    /** Replaces the status. A field that is null is removed; fields that the status type lacks stay. */
    public final void status(@Nullable T status) {
        this.status = status;
    }

    /** Returns the conditions as they were read. {@link Pass#condition} sets one. */
    public final List<V1Condition> conditions() {
        return conditions.get();
    }

    /** Sets a label, or removes it if the value is null. */
    public final void label(String key, @Nullable String value) {
        metadata.setLabels(with(metadata.getLabels(), key, value));
    }

    /** Sets an annotation, or removes it if the value is null. */
    public final void annotation(String key, @Nullable String value) {
        metadata.setAnnotations(with(metadata.getAnnotations(), key, value));
    }

    @Override
    public String toString() {
        return getKind() + " " + new Ref(namespace(), name());
    }

    // Jackson, as behind a @RequestBody, goes through these two, and so agrees with the API server.
    @JsonAnyGetter
    @SuppressWarnings("UnusedMethod")
    private Map<String, Object> writeMembers() {
        return Resources.toMap(this);
    }

    @JsonAnySetter
    @SuppressWarnings({"unchecked", "UnusedMethod"})
    private void readMember(String name, @Nullable Object value) {
        if (value == null) {
            return;
        }
        CustomResource<S, T> part = Resources.withOnly(name, value, getClass());
        switch (name) {
            case "metadata" -> metadata = part.metadata;
            case "spec" -> spec = part.spec;
            case "status" -> {
                status = part.status;
                conditions = part.conditions;
            }
            default -> {}
        }
    }

    private static Map<String, String> with(@Nullable Map<String, String> map, String key, @Nullable String value) {
        Map<String, String> copy = map == null ? new LinkedHashMap<>() : new LinkedHashMap<>(map);
        copy.compute(key, (same, old) -> value);
        return copy;
    }

    private Kind declaredKind() {
        Kind kind = getClass().getAnnotation(Kind.class);
        if (kind == null) {
            throw new IllegalStateException(getClass().getName() + " names no kind. Add @Kind(group, version) to it.");
        }
        return kind;
    }
}
