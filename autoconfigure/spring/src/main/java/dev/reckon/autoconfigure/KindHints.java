package dev.reckon.autoconfigure;

import dev.reckon.Children;
import dev.reckon.Credential;
import dev.reckon.Pass;
import dev.reckon.Remote;
import dev.reckon.Untyped;
import dev.reckon.internal.codec.JsonTypes;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.webhook.WebhookSettings;
import dev.reckon.internal.webhook.WebhookSpec;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1Namespace;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/** Tells Spring's AOT processing what the engine reaches by reflection: the reconcilers and their kinds. */
final class KindHints implements BeanFactoryInitializationAotProcessor {
    // Spring 7 renamed it.
    private static final MemberCategory FIELDS = MemberCategory.valueOf(
            Stream.of(MemberCategory.values()).anyMatch(each -> each.name().equals("ACCESS_DECLARED_FIELDS"))
                    ? "ACCESS_DECLARED_FIELDS"
                    : "DECLARED_FIELDS");

    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        Set<OperatorSpec> specs = OperatorBeans.in(beans).keySet();
        Set<WebhookSpec> hooks = WebhookBeans.in(beans).keySet();
        return (generation, code) -> {
            RuntimeHints hints = generation.getRuntimeHints();
            for (Class<?> api : List.of(Pass.class, Children.class, Credential.class, Remote.class)) {
                hints.proxies().registerJdkProxy(api);
                hints.reflection().registerType(api, MemberCategory.INVOKE_PUBLIC_METHODS);
            }
            HealthBeans.addHints(hints, beans.getBeanClassLoader());
            Set<Class<?>> seen = new HashSet<>();
            Stream.of(Untyped.class, V1Condition.class, V1Namespace.class)
                    .forEach(type -> register(ResolvableType.forClass(type), hints, seen));
            for (WebhookSpec hook : hooks) {
                hints.reflection().registerType(hook.type(), MemberCategory.INVOKE_PUBLIC_METHODS);
                hints.resources().registerPattern(WebhookSettings.NAME_FILE);
                Stream.concat(Stream.of(hook.subject(), hook.hub()), hook.reads().stream())
                        .forEach(type -> register(ResolvableType.forClass(type), hints, seen));
            }
            for (OperatorSpec spec : specs) {
                hints.reflection().registerType(spec.type(), MemberCategory.INVOKE_PUBLIC_METHODS);
                spec.classes().forEach(type -> register(ResolvableType.forClass(type), hints, seen));
            }
        };
    }

    private static void register(ResolvableType type, RuntimeHints hints, Set<Class<?>> seen) {
        Class<?> raw = type.resolve();
        if (raw == null) {
            return;
        }
        Stream.of(type.getGenerics())
                .filter(argument -> !argument.toClass().equals(raw))
                .forEach(argument -> register(argument, hints, seen));
        register(type.getComponentType(), hints, seen);
        if (!raw.isPrimitive() && !raw.isArray() && !raw.getName().startsWith("java.") && seen.add(raw)) {
            hints.reflection()
                    .registerType(
                            raw,
                            FIELDS,
                            MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                            MemberCategory.INVOKE_DECLARED_METHODS);
            register(type.getSuperType(), hints, seen);
            Stream.of(raw.getDeclaredFields())
                    .filter(JsonTypes::isProperty)
                    .forEach(field -> register(ResolvableType.forField(field), hints, seen));
        }
    }
}
