package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGroupId;
import static dev.bytelift.internal.threads.WorkItem.getNumGroups;
import static dev.bytelift.internal.threads.WorkItem.getPassId;

import dev.bytelift.Unchecked;

/** A {@link Sort} in which one item walks each chunk. */
@Unchecked
record SerialSort(int size, int span, Values keys, Values spareKeys, Values values, Values spareValues, int[] counts)
        implements Sort.Form {
    static final int BITS = 8;
    static final int DIGITS = 1 << BITS;

    void run() {
        int chunk = getGroupId();
        int first = chunk * span;
        int end = first + Math.min(span, size - first);
        int round = getPassId() / 2;
        boolean isOutward = round % 2 == 0;
        int shift = round * BITS;
        if (getPassId() % 2 == 0) {
            int[] own = isOutward ? count(keys, first, end, shift) : count(spareKeys, first, end, shift);
            System.arraycopy(own, 0, counts, chunk * DIGITS, DIGITS);
        } else if (isOutward) {
            move(keys, spareKeys, values, spareValues, first, end, shift);
        } else {
            move(spareKeys, keys, spareValues, values, first, end, shift);
        }
    }

    private int digit(long key, int shift) {
        return (int) (keys.rank(key) >> shift) & DIGITS - 1;
    }

    private int[] count(Values from, int first, int end, int shift) {
        int[] own = new int[DIGITS];
        for (int index = first; index < end; index++) {
            own[digit(from.get(index), shift)]++;
        }
        return own;
    }

    private void move(Values from, Values to, Values valuesFrom, Values valuesTo, int first, int end, int shift) {
        int[] next = places(getGroupId(), getNumGroups());
        for (int index = first; index < end; index++) {
            long key = from.get(index);
            int place = next[digit(key, shift)]++;
            to.set(place, key);
            if (values != null) {
                valuesTo.set(place, valuesFrom.get(index));
            }
        }
    }

    /** By digit: where this chunk's first key goes. */
    private int[] places(int chunk, int chunks) {
        int[] places = new int[DIGITS];
        int[] totals = new int[DIGITS];
        for (int other = 0; other < chunks; other++) {
            for (int digit = 0; digit < DIGITS; digit++) {
                totals[digit] += counts[other * DIGITS + digit];
                places[digit] += other < chunk ? counts[other * DIGITS + digit] : 0;
            }
        }
        int lower = 0;
        for (int digit = 0; digit < DIGITS; digit++) {
            places[digit] += lower;
            lower += totals[digit];
        }
        return places;
    }
}
