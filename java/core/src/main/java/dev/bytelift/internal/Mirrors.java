package dev.bytelift.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Ties a declaration to its C++ counterpart, through {@code jni/GenerateSchema.java}. The native library compiles only
 * if an enum has the same constants in the same order, and a constant the same value. A record is made by
 * {@code toJava}, from the C++ members that have the names of its components.
 */
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.TYPE, ElementType.FIELD})
public @interface Mirrors {
    /** The C++ name, in the namespace {@code bytelift}. */
    String value();

    /** A constant of the enum that C++ lacks. */
    String except() default "";
}
