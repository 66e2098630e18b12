package dev.reckon.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A CEL rule that the API server checks on every write of a kind, a type or a field. */
@Documented
@Repeatable(Rule.List.class)
@Target({ElementType.TYPE, ElementType.FIELD})
@Retention(RetentionPolicy.RUNTIME)
public @interface Rule {
    /** What must hold, as in {@code "self.min <= self.max"}, or {@code "self == oldSelf"} for an immutable field. */
    String value();

    /** What a refused write is told. Defaults to the rule's text. */
    String message() default "";

    /** Holds repeated rules. */
    @Documented
    @Target({ElementType.TYPE, ElementType.FIELD})
    @Retention(RetentionPolicy.RUNTIME)
    @interface List {
        /** The rules. */
        Rule[] value();
    }
}
