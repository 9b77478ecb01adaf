package dev.bytelift.internal.launch;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.host.Grids;
import dev.bytelift.internal.host.ReachableObjects;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.memory.Views;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;

/**
 * The part of a user's array that a put or a get is about.
 *
 * @param arrays all its rows, or the array itself; for views, extents, which count as a whole
 * @param selected those of them that count; null for all
 * @param begin the first selected byte of each
 * @param end the end of the selected bytes, which may lie past the end of an array
 */
record ArrayPart(ObjectSet arrays, ObjectSet selected, long begin, long end) {
    static ArrayPart all(ObjectSet arrays) {
        return new ArrayPart(arrays, null, 0, Long.MAX_VALUE);
    }

    /**
     * For an object that holds arrays, such as a matrix with a private one, those. With {@code needsAll}, it is an
     * error if some may not have been found.
     */
    static ArrayPart of(Object value, boolean needsAll) {
        if (!ReachableObjects.isHolder(value) && (needsAll || HostArrays.isArray(Objects.requireNonNull(value, "array"))
                || Grids.isNested(value))) {
            return all(HostArrays.leaves(value));
        }
        ReachableObjects found = ReachableObjects.heldBy(value);
        if (needsAll && !found.isComplete()) {
            throw new IllegalArgumentException("not all arrays of this " + value.getClass().getName()
                    + " can be found; pass the arrays themselves");
        }
        Object[] arrays = found.objects().stream().filter(each -> HostArrays.isArray(each) || Grids.isNested(each))
                .toArray();
        return all(HostArrays.leaves(arrays.length == 0 && !ReachableObjects.isHolder(value) ? value : arrays));
    }

    static ArrayPart of(Object value, int offset, int length) {
        ObjectSet arrays = HostArrays.leaves(value);
        if (Views.isView(value)) {
            return ofView(value, offset, length);
        }
        Objects.checkFromIndexSize(offset, length, Array.getLength(value));
        if (value instanceof Object[] views && arrays.hasExtents()) {
            return all(HostArrays.leaves(Arrays.copyOfRange(views, offset, offset + length)));
        }
        if (value instanceof Object[] rows) {
            return new ArrayPart(arrays, HostArrays.leaves(Arrays.copyOfRange(rows, offset, offset + length)), 0,
                    Long.MAX_VALUE);
        }
        long elementBytes = Views.elementBytes(value);
        return new ArrayPart(arrays, null, offset * elementBytes, (offset + length) * elementBytes);
    }

    private static ArrayPart ofView(Object view, int offset, int length) {
        if (!NativeLibrary.isAvailable()) {
            return all(new ObjectSet(new Object[0]));
        }
        Extent whole = Views.extentOf(view);
        long elementBytes = Views.elementBytes(view);
        long start = whole.start()
                + elementBytes * Objects.checkFromIndexSize(offset, length, whole.bytes() / elementBytes);
        return all(new ObjectSet(new Object[] {whole.between(start, start + length * elementBytes)}));
    }

    /** The end of the selected bytes of one of the arrays; {@link #begin} if there are none. */
    long endIn(Object array) {
        return selected == null || selected.contains(array) ? Math.min(end, HostArrays.bytes(array)) : begin;
    }
}
