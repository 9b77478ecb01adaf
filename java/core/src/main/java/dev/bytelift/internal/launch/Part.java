package dev.bytelift.internal.launch;

import dev.bytelift.internal.host.Surroundings;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The part of a user's array that a put or a get is about.
 *
 * @param arrays all its rows, or the array itself
 * @param includes which of them are selected
 * @param begin the first selected byte of each
 * @param end the end of the selected bytes, which may lie past the end of an array
 */
record Part(Object[] arrays, Predicate<Object> includes, long begin, long end) {
    static Part all(Object[] arrays) {
        return new Part(arrays, array -> true, 0, Long.MAX_VALUE);
    }

    /** For an object that holds arrays, such as a matrix with a private one, those. */
    static Part of(Object value) {
        return all(Surroundings.isHolder(value) ? ReachableArrays.heldBy(value) : HostArrays.leaves(value));
    }

    static Part of(Object value, int offset, int length) {
        Object[] arrays = HostArrays.leaves(value);
        Objects.checkFromIndexSize(offset, length, HostArrays.length(value));
        if (value instanceof Object[] rows) {
            Set<Object> selected = Collections.newSetFromMap(new IdentityHashMap<>());
            Collections.addAll(selected, HostArrays.leaves(Arrays.copyOfRange(rows, offset, offset + length)));
            return new Part(arrays, selected::contains, 0, Long.MAX_VALUE);
        }
        long elementBytes = HostArrays.elementBytes(value);
        return new Part(arrays, array -> true, offset * elementBytes, (offset + length) * elementBytes);
    }

    /** A first byte and an end for each array of the table. */
    long[] rangesFor(ArrayTable table) {
        long[] ranges = new long[2 * table.arrays.length];
        for (int index = 0; index < table.arrays.length; index++) {
            if (includes.test(table.arrays[index])) {
                ranges[2 * index] = begin;
                ranges[2 * index + 1] = Math.min(end, HostArrays.bytes(table.arrays[index]));
            }
        }
        return ranges;
    }
}
