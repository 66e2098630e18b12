package dev.reckon.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Shows a field in {@code kubectl get}, before Ready and Age. It must be a single value, outside any list or map. */
@Documented
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
public @interface PrinterColumn {
    /** The heading. Defaults to the field's name. */
    String value() default "";

    /** Whether the column shows only with {@code -o wide}. */
    boolean wide() default false;

    /** Whether a time shows as its age, such as {@code 5m}. One in the future would show as {@code <invalid>}. */
    boolean age() default false;
}
