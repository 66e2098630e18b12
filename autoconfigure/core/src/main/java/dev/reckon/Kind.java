package dev.reckon;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names the Kubernetes kind that a class stands for. The official client's own models need none. */
@Documented
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Kind {
    /** The API group, or empty for the core group. */
    String group();

    /** The API version within the group, such as {@code v1}. */
    String version();

    /** The kind's name. Defaults to the simple name of the class. */
    String name() default "";

    /** The plural in generated manifests. Defaults to the English plural of the name, in lower case. */
    String plural() default "";

    /** Short names for {@code kubectl}, in the generated CRD. */
    String[] shortNames() default {};

    /** Whether objects of this kind live outside any namespace. */
    boolean clusterScoped() default false;
}
