package dev.reckon.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes a list's items unique by some of their fields, so that server-side apply merges it item by item. */
@Documented
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
public @interface ListKeys {
    /** The JSON names of the fields. Each must be a single value that is required or has a {@link Default}. */
    String[] value();
}
