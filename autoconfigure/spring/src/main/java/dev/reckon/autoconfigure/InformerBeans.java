package dev.reckon.autoconfigure;

import dev.reckon.internal.runtime.Engine;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.SharedIndexInformer;
import io.kubernetes.client.informer.cache.Lister;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** Offers a lazy {@link SharedIndexInformer} and {@link Lister} for each declared class that has none yet. */
final class InformerBeans implements BeanDefinitionRegistryPostProcessor {
    private final Environment environment;

    InformerBeans(Environment environment) {
        this.environment = environment;
    }

    // It has no order, so it runs after the integration's processor, and backs off for @KubernetesInformer too.
    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        if (registry instanceof ConfigurableListableBeanFactory beans) {
            OperatorBeans.in(beans).keySet().stream()
                    .filter(spec -> Binder.get(environment)
                            .bind("reckon.reconcilers." + spec.name() + ".enabled", Boolean.class)
                            .orElse(true))
                    .flatMap(spec -> spec.classes().stream())
                    .distinct()
                    .forEach(type -> offer(registry, beans, type));
        }
    }

    private static <T extends KubernetesObject> void offer(
            BeanDefinitionRegistry registry, ListableBeanFactory beans, Class<T> type) {
        Supplier<SharedIndexInformer<T>> informer =
                SingletonSupplier.of(() -> new InformerBridge<>(type, beans.getBean(Engine.class)));
        define(registry, beans, SharedIndexInformer.class, type, informer);
        define(
                registry,
                beans,
                Lister.class,
                type,
                () -> new Lister<>(informer.get().getIndexer()));
    }

    private static void define(
            BeanDefinitionRegistry registry,
            ListableBeanFactory beans,
            Class<?> role,
            Class<?> type,
            Supplier<?> instance) {
        ResolvableType target = ResolvableType.forClassWithGenerics(role, type);
        if (beans.getBeanNamesForType(target, true, false).length == 0) {
            RootBeanDefinition definition = new RootBeanDefinition();
            definition.setTargetType(target);
            definition.setInstanceSupplier(instance);
            definition.setLazyInit(true);
            // This class runs again in an application that was processed ahead of time.
            definition.setAttribute(BeanRegistrationAotProcessor.IGNORE_REGISTRATION_ATTRIBUTE, true);
            registry.registerBeanDefinition("reckon" + role.getSimpleName() + "." + type.getName(), definition);
        }
    }
}
