package dev.bytelift;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets the device fuse, reorder and approximate floating-point operations, so that results may differ from the JVM's.
 * It applies on the kernel class, a superclass or the entry method. On any other class or method it applies to the
 * lambdas that are written there.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface FastMath {
}
