package dev.bytelift.internal;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Reaches the members of any class, as the kernel's own code can, with no JVM flag. */
public final class Members {
    private Members() {
    }

    /**
     * Makes {@code member} accessible and returns it.
     *
     * @throws java.lang.reflect.InaccessibleObjectException if its module is closed and the native library is missing
     */
    public static <T extends AccessibleObject> T open(T member) {
        if (member.trySetAccessible()) {
            return member;
        }
        if (NativeLibrary.isAvailable()) {
            forceAccess(member);
        } else {
            member.setAccessible(true);
        }
        return member;
    }

    /**
     * Finds the instance method without parameters that work items run.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Method entryMethod(Class<?> receiverClass, String name) {
        for (Class<?> type = receiverClass; type != null; type = type.getSuperclass()) {
            Method declared = withoutParameters(type.getDeclaredMethods(), name);
            if (declared != null) {
                return declared;
            }
        }
        Method fromInterface = withoutParameters(receiverClass.getMethods(), name);
        if (fromInterface == null) {
            throw new IllegalArgumentException(receiverClass.getName() + " has no instance method " + name + "()");
        }
        return fromInterface;
    }

    private static Method withoutParameters(Method[] methods, String name) {
        for (Method method : methods) {
            if (method.getName().equals(name) && method.getParameterCount() == 0 && !method.isBridge()
                    && !Modifier.isStatic(method.getModifiers())) {
                return method;
            }
        }
        return null;
    }

    /** Turns off the access checks of {@code member}, whatever module it belongs to. */
    private static native void forceAccess(AccessibleObject member);
}
