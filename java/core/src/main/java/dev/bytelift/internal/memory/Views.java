package dev.bytelift.internal.memory;

import dev.bytelift.internal.Members;
import dev.bytelift.internal.PerClass;
import java.io.FileDescriptor;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the memory behind views: NIO buffers, and memory segments on the JVMs that have them. */
public final class Views {
    private Views() {
    }

    /** Loaded for the first view. The JDK has no public way to any of this. */
    private static final class JdkInternals {
        static final Field ADDRESS = Reflection.field(Buffer.class, "address");
        static final Method BASE = Reflection.method(Buffer.class, "base");
        /** A mapping's file, the buffer that a view was made from, and the one that a segment was made from. */
        static final Set<String> LINK_NAMES = Set.of("fd", "att", "bb", "ref");
        static final PerClass<Field[]> LINKS = new PerClass<>() {
            @Override
            protected Field[] compute(Class<?> type) {
                List<Field> links = new ArrayList<>();
                for (Class<?> level = type; level != null; level = level.getSuperclass()) {
                    for (Field field : level.getDeclaredFields()) {
                        if (LINK_NAMES.contains(field.getName())) {
                            links.add(Members.open(field));
                        }
                    }
                }
                return links.toArray(new Field[0]);
            }
        };
        /** By class of array: the address that a buffer gives to the first element. */
        static final Map<Class<?>, Long> FIRST_ELEMENTS = new HashMap<>();

        static {
            for (Buffer empty : List.of(ByteBuffer.allocate(0), CharBuffer.allocate(0), ShortBuffer.allocate(0),
                    IntBuffer.allocate(0), LongBuffer.allocate(0), FloatBuffer.allocate(0), DoubleBuffer.allocate(0))) {
                FIRST_ELEMENTS.put(empty.array().getClass(), (Long) Reflection.read(ADDRESS, empty));
            }
        }
    }

    public static boolean isView(Object value) {
        return value instanceof Buffer || value != null && Segments.isSegment(value.getClass());
    }

    public static boolean isViewClass(Class<?> type) {
        return Buffer.class.isAssignableFrom(type) || Segments.isSegment(type);
    }

    /** For a view, or a primitive array. It needs the native library. */
    public static Extent extentOf(Object view) {
        if (view.getClass().isArray()) {
            return new Extent(view, view, 0, (long) Array.getLength(view) * elementBytes(view), false);
        } else if (view instanceof Buffer buffer) {
            return extentOfBuffer(buffer);
        }
        Object array = Segments.arrayOf(view);
        return array != null ? new Extent(view, array, Segments.address(view), Segments.byteSize(view), false)
                : offHeap(view, Segments.address(view), Segments.byteSize(view));
    }

    /** For a primitive array or a view. A segment counts in bytes. */
    public static int elementBytes(Object array) {
        if (array instanceof float[] || array instanceof int[] || array instanceof FloatBuffer
                || array instanceof IntBuffer) {
            return Integer.BYTES;
        } else if (array instanceof double[] || array instanceof long[] || array instanceof DoubleBuffer
                || array instanceof LongBuffer) {
            return Long.BYTES;
        }
        boolean isShort = array instanceof short[] || array instanceof char[] || array instanceof ShortBuffer
                || array instanceof CharBuffer;
        return isShort ? Short.BYTES : Byte.BYTES;
    }

    public static boolean isReadOnly(Object view) {
        return view instanceof Buffer buffer ? buffer.isReadOnly()
                : Segments.isSegment(view.getClass()) && Segments.isReadOnly(view);
    }

    public static ByteOrder orderOf(Buffer buffer) {
        if (buffer instanceof ByteBuffer bytes) {
            return bytes.order();
        } else if (buffer instanceof FloatBuffer floats) {
            return floats.order();
        } else if (buffer instanceof IntBuffer ints) {
            return ints.order();
        } else if (buffer instanceof DoubleBuffer doubles) {
            return doubles.order();
        } else if (buffer instanceof LongBuffer longs) {
            return longs.order();
        }
        return buffer instanceof ShortBuffer shorts ? shorts.order() : ((CharBuffer) buffer).order();
    }

    private static Extent extentOfBuffer(Buffer buffer) {
        long address = (Long) Reflection.read(JdkInternals.ADDRESS, buffer);
        long bytes = (long) buffer.capacity() * elementBytes(buffer);
        if (buffer.isDirect()) {
            return offHeap(buffer, address, bytes);
        }
        Object array = Reflection.call(JdkInternals.BASE, buffer);
        if (array != null) {
            return new Extent(buffer, array, address - JdkInternals.FIRST_ELEMENTS.get(array.getClass()), bytes, false);
        }
        // It wraps a CharSequence, and is read-only.
        char[] copy = new char[buffer.capacity()];
        ((CharBuffer) buffer).duplicate().position(0).get(copy, 0, buffer.limit());
        return new Extent(buffer, copy, 0, bytes, false);
    }

    /** Every direct ByteBuffer is a MappedByteBuffer, so only its origins tell whether it is a file's. */
    private static Extent offHeap(Object view, long address, long bytes) {
        boolean isMapped = false;
        Object owner = null;
        for (Object next = view; next != null;) {
            owner = next;
            boolean isSegment = Segments.isSegment(owner.getClass());
            isMapped |= isSegment && Segments.isMapped(owner);
            next = isSegment ? Segments.sessionOf(owner) : null;
            for (Field link : JdkInternals.LINKS.get(owner.getClass())) {
                Object target = Reflection.read(link, owner);
                isMapped |= target instanceof FileDescriptor;
                next = next == null && isView(target) ? target : next;
            }
            next = next == null && owner instanceof Buffer buffer ? Session.of(buffer) : next;
        }
        return new Extent(view, null, address, bytes, isMapped, owner);
    }
}
