package dev.bytelift.internal.launch;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.host.Grids;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.memory.Views;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Facts about what a device can hold a copy of: primitive arrays, and the extents of buffers and segments. */
final class HostArrays {
    private HostArrays() {
    }

    /** Whether it is a primitive array, a buffer or a segment. */
    static boolean isArray(Object value) {
        return value.getClass().isArray() ? !(value instanceof Object[]) : Views.isView(value);
    }

    /** For an array, a view or an extent: the array that it lies in, or else its off-heap extent. */
    static Object memoryOf(Object value) {
        Object place = Views.isView(value) ? Views.extentOf(value) : value;
        return place instanceof Extent extent && extent.array() != null ? extent.array() : place;
    }

    /** For a primitive array or an extent. */
    static long bytes(Object array) {
        return array instanceof Extent extent
                ? extent.bytes() : (long) Array.getLength(array) * Views.elementBytes(array);
    }

    static void requireTransferable(Object value) {
        if (!(Objects.requireNonNull(value, "array") instanceof Object[]) && !isArray(value)) {
            throw new IllegalArgumentException(
                    "expected an array, a buffer or a segment, not a " + value.getClass().getName());
        }
    }

    /**
     * Returns the distinct arrays and extents at the innermost level of {@code value}, the arrays in index order.
     * Objects are left out, because their fields travel with every launch.
     */
    static ObjectSet leaves(Object value) {
        requireTransferable(value);
        if (!(value instanceof Object[] rows)) {
            return withExtents(List.of(value));
        }
        ObjectSet regular = Grids.regularRows(rows);
        if (regular != null) {
            return regular;
        }
        List<Object> leaves = new ArrayList<>();
        collect(rows, Collections.newSetFromMap(new IdentityHashMap<>()), leaves);
        return withExtents(leaves);
    }

    /** Replaces views by their extents. Without the native library there is no device, and so nothing to move. */
    static ObjectSet withExtents(List<Object> values) {
        List<Object> leaves = new ArrayList<>();
        List<Extent> offHeap = new ArrayList<>();
        for (Object value : values) {
            if (!Views.isView(value)) {
                leaves.add(value);
            } else if (NativeLibrary.isAvailable()) {
                Extent extent = Views.extentOf(value);
                List<? super Extent> kind = extent.array() == null ? offHeap : leaves;
                kind.add(extent);
            }
        }
        leaves.addAll(offHeap.isEmpty() ? offHeap : Extent.merged(offHeap));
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
