package dev.reckon.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.reckon.Operator;
import dev.reckon.Reconciler;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Finds the reconcilers among the bean definitions, without creating any. */
final class OperatorBeans {
    private OperatorBeans() {}

    /** Returns each declaration with the name of its bean. */
    static Map<OperatorSpec, String> in(ListableBeanFactory beans) {
        Set<String> names = new LinkedHashSet<>(List.of(beans.getBeanNamesForType(Reconciler.class, true, false)));
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getType(name, false);
            if (type != null && type.isAnnotationPresent(Operator.class)) {
                names.add(name);
            }
        }
        Map<OperatorSpec, String> operators = new LinkedHashMap<>();
        for (String name : names) {
            Class<?> type = ClassUtils.getUserClass(declaredType(beans, name));
            if (type.isInterface()) {
                throw new InvalidSetupException(
                        "The bean " + name + " is declared only as " + type.getSimpleName() + ".",
                        "Make its @Bean method return the class that has @Operator.");
            }
            OperatorSpec spec = OperatorSpec.of(type);
            operators.forEach((other, otherName) -> {
                if (other.name().equals(spec.name())) {
                    throw new InvalidSetupException(
                            "Two reconcilers are named \"" + spec.name() + "\": "
                                    + other.type().getName() + " (bean " + otherName + ") and " + type.getName()
                                    + " (bean " + name + ").",
                            "Give one of them another name, with @Operator(name = \"...\").");
                }
            });
            operators.put(spec, name);
        }
        return operators;
    }

    // A bean that exists already may be behind a proxy of its interfaces, which has no annotation.
    static Class<?> declaredType(ListableBeanFactory beans, String name) {
        Class<?> target = beans instanceof ConfigurableListableBeanFactory factory
                ? AutoProxyUtils.determineTargetClass(factory, name)
                : null;
        return requireNonNull(target != null ? target : beans.getType(name, false));
    }
}
