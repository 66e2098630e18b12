package dev.reckon.internal.model;

import dev.reckon.Kind;
import dev.reckon.Ref;
import dev.reckon.Untyped;
import io.kubernetes.client.apimachinery.GroupVersionKind;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.util.ModelMapper;
import java.util.Locale;
import java.util.Optional;

/**
 * A kind at one API version. Several classes may stand for the same one.
 *
 * @param partial whether only the metadata of its objects is meant. That counts as another kind, so the two never mix.
 */
public record KindId(String group, String version, String name, boolean partial) {
    public static final KindId SECRET = new KindId("", "v1", "Secret");
    public static final KindId JOB = new KindId("batch", "v1", "Job");

    private static final ClassValue<KindInfo> CLASSES = new ClassValue<>() {
        @Override
        protected KindInfo computeValue(Class<?> type) {
            return describe(type);
        }
    };

    /** What is known of a class's kind without asking a server. */
    public record KindInfo(KindId id, String plural, boolean namespaced) {
        /** The name that RBAC and kubectl use, such as {@code pages.samples.reckon.dev}. */
        public String resource() {
            return id.group.isEmpty() ? plural : plural + "." + id.group;
        }
    }

    public KindId(String group, String version, String name) {
        this(group, version, name, false);
    }

    public static KindId of(Class<?> type) {
        return info(type).id();
    }

    public static KindId of(KubernetesObject object) {
        return object.getClass() == Untyped.class
                ? parse(object.getApiVersion(), object.getKind())
                : of(object.getClass());
    }

    public static KindInfo info(Class<?> type) {
        return CLASSES.get(type);
    }

    public static KindId parse(String apiVersion, String name) {
        int slash = apiVersion.indexOf('/');
        return new KindId(slash < 0 ? "" : apiVersion.substring(0, slash), apiVersion.substring(slash + 1), name);
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    public KindId metadataOnly() {
        return new KindId(group, version, name, true);
    }

    public KindId whole() {
        return partial ? new KindId(group, version, name) : this;
    }

    public boolean isBuiltIn() {
        return BuiltInKinds.hasGroup(group);
    }

    public boolean is(String otherGroup, String otherName) {
        return name.equals(otherName) && group.equals(otherGroup);
    }

    /** Names an object for people, as in {@code ConfigMap default/home}. */
    public String describe(Ref ref) {
        return ObjectKey.of(this, ref).toString();
    }

    public static String plural(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (lower.matches(".*(s|x|z|ch|sh)")) {
            return lower.equals("endpoints") ? lower : lower + "es";
        }
        return lower.matches(".*[^aeiou]y") ? lower.substring(0, lower.length() - 1) + "ies" : lower + "s";
    }

    private static KindInfo describe(Class<?> type) {
        Kind kind = type.getAnnotation(Kind.class);
        if (kind != null) {
            String name = kind.name().isEmpty() ? type.getSimpleName() : kind.name();
            String plural = kind.plural().isEmpty() ? plural(name) : kind.plural();
            return new KindInfo(new KindId(kind.group(), kind.version(), name), plural, !kind.clusterScoped());
        }
        return BuiltInKinds.describe(type)
                .or(() -> registered(type))
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                type.getName()
                                        + " names no Kubernetes kind. Name an official model, into which Resources.fromJson reads YAML too. Or put @Kind(group, version) on it or on a subclass, or register it with ModelMapper.addModelMap before the application starts."));
    }

    // Asked last, because loading ModelMapper scans every official model.
    private static Optional<KindInfo> registered(Class<?> type) {
        GroupVersionKind known = ModelMapper.getGroupVersionKindByClass(type);
        if (known == null) {
            return Optional.empty();
        }
        var resource = ModelMapper.getGroupVersionResourceByClass(type);
        return Optional.of(new KindInfo(
                new KindId(known.getGroup(), known.getVersion(), known.getKind()),
                resource == null ? plural(known.getKind()) : resource.getResource(),
                !Boolean.FALSE.equals(ModelMapper.isNamespaced(type))));
    }
}
