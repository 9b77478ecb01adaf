package dev.bytelift.internal.launch;

import dev.bytelift.internal.ObjectSet;
import dev.bytelift.internal.host.Grids;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Facts about what a device can hold a copy of: primitive arrays and direct buffers, both called arrays here. */
final class HostArrays {
    private HostArrays() {
    }

    static boolean isArray(Object value) {
        if (value instanceof Buffer buffer) {
            return buffer.isDirect();
        }
        return value.getClass().isArray() && !(value instanceof Object[]);
    }

    static int length(Object array) {
        return array instanceof Buffer buffer ? buffer.capacity() : Array.getLength(array);
    }

    static int elementBytes(Object array) {
        if (array instanceof float[] || array instanceof int[]) {
            return Integer.BYTES;
        }
        if (array instanceof double[] || array instanceof long[] || array instanceof DoubleBuffer
                || array instanceof LongBuffer) {
            return Long.BYTES;
        }
        if (array instanceof byte[] || array instanceof boolean[] || array instanceof ByteBuffer) {
            return Byte.BYTES;
        }
        if (array instanceof short[] || array instanceof char[] || array instanceof ShortBuffer
                || array instanceof CharBuffer) {
            return Short.BYTES;
        }
        return Integer.BYTES;
    }

    static long bytes(Object array) {
        return (long) length(array) * elementBytes(array);
    }

    static void requireTransferable(Object value) {
        if (!(Objects.requireNonNull(value, "array") instanceof Object[]) && !isArray(value)) {
            throw new IllegalArgumentException(
                    "expected an array or a direct buffer, not a " + value.getClass().getName());
        }
    }

    /**
     * Returns the distinct arrays at the innermost level of {@code value}, in index order. Objects are left out,
     * because their fields travel with every launch.
     */
    static ObjectSet leaves(Object value) {
        requireTransferable(value);
        if (!(value instanceof Object[] rows)) {
            return new ObjectSet(new Object[] {value});
        }
        ObjectSet regular = Grids.regularRows(rows);
        if (regular != null) {
            return regular;
        }
        List<Object> leaves = new ArrayList<>();
        collect(rows, Collections.newSetFromMap(new IdentityHashMap<>()), leaves);
        return new ObjectSet(leaves.toArray());
    }

    private static void collect(Object[] rows, Set<Object> seen, List<Object> leaves) {
        for (Object row : rows) {
            if (row instanceof Object[] inner && seen.add(row)) {
                collect(inner, seen, leaves);
            } else if (row != null && isArray(row) && seen.add(row)) {
                leaves.add(row);
            }
        }
    }
}
