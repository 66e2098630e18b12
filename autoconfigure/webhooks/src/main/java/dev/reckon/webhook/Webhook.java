package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.stereotype.Component;

/** Marks a hook as a Spring component, with settings. Any other bean that implements a hook's interface works too. */
@Documented
@Component
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Webhook {
    /** A label selector, written as for {@code kubectl --selector}. Objects outside it never reach the hook. */
    String labels() default "";

    /** The kinds that it reads through the {@link dev.reckon.Cluster} bean. Generated RBAC grants them. */
    Class<? extends KubernetesObject>[] reads() default {};
}
