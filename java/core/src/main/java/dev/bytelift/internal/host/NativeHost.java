package dev.bytelift.internal.host;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;

/** The translator, and what only native code can ask of the JVM. The native library must be loaded. */
final class NativeHost {
    private NativeHost() {
    }

    /** Returns a new {@code bytelift::Translation}. It calls back into {@code facts} on this thread. */
    static native long translate(String className, String entry, boolean fastMath, boolean unchecked,
            boolean allowsHandOvers, Facts facts) throws Untranslatable;

    static native KernelInterface kernelInterface(long translation);

    static native byte[] ir(long translation);

    /** Returns an instance on which no constructor has run. */
    static native Object allocate(Class<?> type);

    /** Also sets the fields of a record, which reflection does not. {@code type} starts the field's descriptor. */
    static native void initializeField(Object object, Field field, char type, long bits, Object reference);

    /** True also if the JVM will not tell. */
    static native boolean isInitialized(Class<?> type);

    /** Returns the class file that retransforming would give, or null if the JVM will not tell. */
    static native byte[] loadedClassFile(Class<?> type);

    /** Returns the methods that have code, or null if the class is not linked or the JVM will not tell. */
    static native List<LoadedCode.Method> loadedMethods(Class<?> type);

    /** Returns the constant pool as it lies in a class file, count first, or null if the JVM will not tell. */
    static native byte[] constantPool(Class<?> type);

    /** Returns the method's bytecodes, or null if the JVM will not tell. */
    static native byte[] bytecodes(Method method);
}
