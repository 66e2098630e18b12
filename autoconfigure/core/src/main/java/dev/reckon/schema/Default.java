package dev.reckon.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The value that the API server gives a field that is left out. Such a field is never required. */
@Documented
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Default {
    /**
     * The text itself for a string, an enum or a quantity; JSON for anything else, as in {@code "3"} or {@code "{}"}.
     */
    String value();
}
