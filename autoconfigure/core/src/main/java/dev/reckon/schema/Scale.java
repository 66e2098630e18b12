package dev.reckon.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a custom resource the scale subresource, for {@code kubectl scale} and autoscalers.
 *
 * <p>Give the replicas a {@link Default} or mark them {@code NotNull}. The server answers 500 for an object without
 * them, so the build fails otherwise.
 */
@Documented
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Scale {
    /** The whole number that is asked for. */
    String specReplicas() default "spec.replicas";

    /** The whole number that there is. */
    String statusReplicas() default "status.replicas";

    /** The Pods' label selector as text, such as {@code status.selector}. A HorizontalPodAutoscaler needs it. */
    String selector() default "";
}
