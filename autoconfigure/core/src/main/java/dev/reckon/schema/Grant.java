package dev.reckon.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds to the generated RBAC of a {@link dev.reckon.Operator} what its declared kinds do not imply, such as requests
 * made with another client.
 */
@Documented
@Repeatable(Grant.List.class)
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Grant {
    /** The API group, or empty for the core group. */
    String group() default "";

    /** The resource as RBAC names it, such as {@code pods/status}. */
    String resource();

    /** The verbs, such as {@code patch}. */
    String[] verbs();

    /** The only objects that it covers. By default it covers all. */
    String[] names() default {};

    /** Whether the resource lives outside any namespace, so that only a ClusterRole can grant it. */
    boolean clusterScoped() default false;

    /** Holds repeated grants. */
    @Documented
    @Target(ElementType.TYPE)
    @Retention(RetentionPolicy.RUNTIME)
    @interface List {
        /** The grants. */
        Grant[] value();
    }
}
