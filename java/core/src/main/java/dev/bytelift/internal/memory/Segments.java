package dev.bytelift.internal.memory;

import dev.bytelift.internal.PerClass;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The parts of {@code java.lang.foreign} that Bytelift needs. They are called by name, since Java 17 lacks them. */
public final class Segments {
    /** Before Java 21, the classes of that name had other methods. */
    private static final int FIRST_RELEASE = 21;
    private static final Class<?> SEGMENT = Runtime.version().feature() < FIRST_RELEASE ? null : load("MemorySegment");

    private Segments() {
    }

    /** Loaded for the first segment or layout. */
    private static final class Methods {
        static final Method ADDRESS = Reflection.method(SEGMENT, "address");
        static final Method BYTE_SIZE = Reflection.method(SEGMENT, "byteSize");
        static final Method IS_READ_ONLY = Reflection.method(SEGMENT, "isReadOnly");
        static final Method IS_MAPPED = Reflection.method(SEGMENT, "isMapped");
        static final Method SCOPE = Reflection.method(SEGMENT, "scope");
        static final Method AS_BYTE_BUFFER = Reflection.method(SEGMENT, "asByteBuffer");
        static final Method ORDER = Reflection.method(load("ValueLayout"), "order");
        static final Method LAYOUT_SIZE = Reflection.method(load("MemoryLayout"), "byteSize");
        static final Method ALIGNMENT = Reflection.method(load("MemoryLayout"), "byteAlignment");
        /** The public heapBase() hides the array of a read-only segment. Native segments have none. */
        static final PerClass<Field[]> BASE = new PerClass<>() {
            @Override
            protected Field[] compute(Class<?> type) {
                Class<?> parent = type.getSuperclass();
                return parent.getSimpleName().startsWith("Heap")
                        ? new Field[] {Reflection.field(parent, "base")} : new Field[0];
            }
        };
    }

    public static boolean isSegment(Class<?> type) {
        return SEGMENT != null && SEGMENT.isAssignableFrom(type);
    }

    public static boolean isLayout(Object value) {
        return SEGMENT != null && Methods.ALIGNMENT.getDeclaringClass().isInstance(value);
    }

    /** Returns null unless it is the layout of one value. */
    public static ByteOrder orderOf(Object layout) {
        return Methods.ORDER.getDeclaringClass().isInstance(layout)
                ? (ByteOrder) Reflection.call(Methods.ORDER, layout) : null;
    }

    public static long sizeOf(Object layout) {
        return (Long) Reflection.call(Methods.LAYOUT_SIZE, layout);
    }

    /** Returns 0 if the alignment is the layout's size. */
    public static long unusualAlignment(Object layout) {
        long alignment = (Long) Reflection.call(Methods.ALIGNMENT, layout);
        return alignment == sizeOf(layout) ? 0 : alignment;
    }

    /** Returns null if the segment is too large for a buffer. It must be off the heap. */
    public static ByteBuffer asByteBuffer(Object segment) {
        return byteSize(segment) > Integer.MAX_VALUE - Long.BYTES ? null
                : (ByteBuffer) Reflection.call(Methods.AS_BYTE_BUFFER, segment);
    }

    /** For a heap segment, its offset in the array. */
    static long address(Object segment) {
        return (Long) Reflection.call(Methods.ADDRESS, segment);
    }

    static long byteSize(Object segment) {
        return (Long) Reflection.call(Methods.BYTE_SIZE, segment);
    }

    static boolean isReadOnly(Object segment) {
        return (Boolean) Reflection.call(Methods.IS_READ_ONLY, segment);
    }

    static boolean isMapped(Object segment) {
        return (Boolean) Reflection.call(Methods.IS_MAPPED, segment);
    }

    static Object sessionOf(Object segment) {
        return Reflection.call(Methods.SCOPE, segment);
    }

    static Object arrayOf(Object segment) {
        Field[] base = Methods.BASE.get(segment.getClass());
        return base.length == 0 ? null : Reflection.read(base[0], segment);
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName("java.lang.foreign.".concat(name), false, null);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
