package dev.bytelift.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class of positions in a {@code long[]} that native code reads or fills. {@code jni/GenerateSchema.java} gives
 * C++ the same constants: {@code LOCAL_SIZE} becomes {@code kLocalSize}.
 */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.TYPE)
public @interface Layout {
    /** The name of the C++ struct. */
    String value();
}
