package dev.reckon.internal.webhook;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Texts;
import dev.reckon.webhook.Admission;
import dev.reckon.webhook.Converter;
import dev.reckon.webhook.Defaulter;
import dev.reckon.webhook.Validator;
import dev.reckon.webhook.Webhook;
import io.kubernetes.client.common.KubernetesObject;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/**
 * What one hook's class declares, in one of its roles.
 *
 * @param hub a converter's; for any other role, the subject again
 */
public record WebhookSpec(
        Class<?> type,
        Role role,
        Class<? extends KubernetesObject> subject,
        Class<? extends KubernetesObject> hub,
        LabelSelector labels,
        List<Class<? extends KubernetesObject>> reads) {
    /** The interfaces that make a hook. */
    public enum Role {
        DEFAULT,
        VALIDATE,
        CONVERT;

        public Class<?> api() {
            return switch (this) {
                case DEFAULT -> Defaulter.class;
                case VALIDATE -> Validator.class;
                case CONVERT -> Converter.class;
            };
        }
    }

    /** Returns one for each role of a class, and throws {@link InvalidSetupException} if its declaration is wrong. */
    public static List<WebhookSpec> of(Class<?> type) {
        Webhook settings = AnnotatedElementUtils.findMergedAnnotation(type, Webhook.class);
        try {
            return Stream.of(Role.values())
                    .filter(role -> role.api().isAssignableFrom(type))
                    .map(role -> new WebhookSpec(
                                    type,
                                    role,
                                    kindOf(type, role, 0),
                                    kindOf(type, role, role == Role.CONVERT ? 1 : 0),
                                    LabelSelector.parse(settings == null ? "" : settings.labels()),
                                    settings == null ? List.of() : List.of(settings.reads()))
                            .checked())
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new InvalidSetupException(
                    "The webhook " + type.getName() + " is wrong.", String.valueOf(e.getMessage()));
        }
    }

    /** Throws unless the hooks fit together: each has a path of its own, and each kind one hub. */
    public static void checkTogether(Collection<WebhookSpec> hooks) {
        for (WebhookSpec one : hooks) {
            for (WebhookSpec other : hooks) {
                boolean converters = one.role == Role.CONVERT
                        && other.role == Role.CONVERT
                        && one.resource().equals(other.resource());
                if (!one.equals(other)
                        && (converters
                                ? one.hub != other.hub || one.kind().equals(other.kind())
                                : one.path().equals(other.path()))) {
                    throw new InvalidSetupException(
                            "The webhooks " + one.type.getName() + " and " + other.type.getName() + " clash.",
                            converters
                                    ? "Give each version of a kind one converter, and all of them the same hub."
                                    : "Rename one of the classes.");
                }
            }
        }
    }

    public KindId kind() {
        return KindId.of(subject);
    }

    /** Returns the name of the kind's resource, which is also that of its CRD. */
    public String resource() {
        return KindId.info(subject).resource();
    }

    /** Returns its name in metrics, and in the API server's messages. */
    public String name() {
        return Texts.lower(role) + "-"
                + (role == Role.CONVERT ? resource() : OperatorSpec.kebabCase(type.getSimpleName()));
    }

    public String path() {
        return "/" + name();
    }

    /** Returns the subresource through which a change that it judges can also be made; empty if there is none. */
    public String guardedSubresource() {
        if (kind().is("", "Pod")) {
            return guardsDeletion() ? "eviction" : "";
        }
        boolean mayScale = !kind().isBuiltIn()
                || Set.of("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController")
                        .contains(kind().name());
        return role == Role.VALIDATE && mayScale ? "scale" : "";
    }

    public boolean guardsDeletion() {
        return role == Role.VALIDATE
                && ClassUtils.getMethod(type, "validateDeletion", KubernetesObject.class, Admission.class)
                                .getDeclaringClass()
                        != Validator.class;
    }

    private static Class<? extends KubernetesObject> kindOf(Class<?> type, Role role, int index) {
        Class<?> kind = ResolvableType.forClass(type).as(role.api()).resolveGeneric(index);
        if (kind == null || kind == KubernetesObject.class || type.isInterface() || type.isAnonymousClass()) {
            throw new IllegalArgumentException("Make it a named class that implements "
                    + role.api().getSimpleName() + " with the kind's class, and declare its bean with that class.");
        }
        return kind.asSubclass(KubernetesObject.class);
    }

    private WebhookSpec checked() {
        reads.forEach(KindId::of);
        KindId other = KindId.of(hub);
        if (role == Role.CONVERT
                && (!other.is(kind().group(), kind().name()) || other.equals(kind()) || other.isBuiltIn())) {
            throw new IllegalArgumentException("Make it convert between two versions of one custom kind.");
        } else if (labels.toString().matches(".*[<>].*")) {
            throw new IllegalArgumentException("Leave < and > out of its labels.");
        }
        return this;
    }
}
