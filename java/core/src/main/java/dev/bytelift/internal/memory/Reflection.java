package dev.bytelift.internal.memory;

import dev.bytelift.internal.Members;
import dev.bytelift.internal.Throwables;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Reaches members that every supported JDK has, so that a missing one is no checked exception. */
final class Reflection {
    private Reflection() {
    }

    static Field field(Class<?> owner, String name) {
        try {
            return Members.open(owner.getDeclaredField(name));
        } catch (NoSuchFieldException e) {
            throw missing(owner, name);
        }
    }

    /** The first that exists of some names. */
    static Method method(Class<?> owner, String... names) {
        for (String name : names) {
            for (Class<?> level = owner; level != null; level = level.getSuperclass()) {
                for (Method method : level.getDeclaredMethods()) {
                    if (method.getName().equals(name) && !method.isBridge()) {
                        return Members.open(method);
                    }
                }
            }
        }
        throw missing(owner, names[0]);
    }

    static Object read(Field field, Object holder) {
        try {
            return field.get(holder);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            throw Throwables.rethrow(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static IllegalStateException missing(Class<?> owner, String name) {
        return new IllegalStateException(
                "this JVM does not show the memory of a buffer: there is no " + owner.getName() + "." + name);
    }
}
