package dev.reckon.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Departures from the usual CRD of a {@link dev.reckon.CustomResource} class. */
@Documented
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Crd {
    /** Whether the kind's CRD comes from elsewhere, such as another operator, so that none is generated. */
    boolean external() default false;

    /**
     * Whether the status of an {@link #external} kind has conditions. If it has none, a child of the kind does not wait
     * for {@code Ready}.
     */
    boolean conditions() default true;

    /** Whether objects are stored at this class's version. Of several versions of a kind, exactly one says so. */
    boolean storage() default false;

    /** Whether clients may use this class's version. Stop serving a version for a release before you remove it. */
    boolean served() default true;

    /**
     * Whether you add a conversion webhook of your own to the CRD, in place of a {@code Converter}. One version's class
     * says so for its kind. Without either, versions that differ in a field fail the build.
     */
    boolean ownConversion() default false;
}
