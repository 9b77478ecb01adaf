package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGroupId;
import static dev.bytelift.internal.threads.WorkItem.getLocalId;
import static dev.bytelift.internal.threads.WorkItem.getNumGroups;
import static dev.bytelift.internal.threads.WorkItem.getPassId;
import static dev.bytelift.internal.threads.WorkItem.localBarrier;

import dev.bytelift.Atomics;
import dev.bytelift.Local;
import dev.bytelift.Unchecked;

/**
 * A {@link Sort} in which a group takes each chunk, after Satish, Harris and Garland (2009). It sorts each tile by the
 * digit in local memory first, so that neighbouring items write neighbouring elements.
 *
 * <p>An item has at most 15 keys of a tile. So its 16 counts fit one long, and an odd run has no bank conflicts.
 *
 * @param origins by place in the sorted tile: the place that the key came from
 * @param counters by digit below 8, then item: that digit's count in the low half, and that of 8 more in the high half
 * @param places by digit: the keys in all chunks, those in earlier chunks, and how far those of the tile move
 */
@Unchecked
record GroupSort(int size, int span, Values keys, Values spareKeys, Values values, Values spareValues, int[] counts,
        Group group, Cells cells, @Local @Uncleared char[] origins, @Local @Uncleared int[] counters,
        @Local int[] places, GroupSums sums) implements Sort.Form {
    static final int BITS = 4;
    static final int DIGITS = 1 << BITS;
    static final int PLACES = 3 * DIGITS;

    private static final int WORDS = DIGITS / 2;
    private static final int EARLIER = DIGITS;
    private static final int MOVES = 2 * DIGITS;

    static int runOf(Values keys) {
        return keys.isWide() ? 7 : 15;
    }

    static int countersOf(Group group) {
        return WORDS * group.level();
    }

    /** Without values, nothing uses the origins. */
    static int localBytes(Group group, Values keys, Values values) {
        int tile = runOf(keys) * group.items();
        return Cells.bytes(keys.isWide(), tile) + (values == null ? 0 : tile * Character.BYTES)
                + (countersOf(group) + PLACES) * Integer.BYTES + GroupSums.bytes(group);
    }

    void run() {
        int item = getLocalId();
        int first = getGroupId() * span;
        int count = Math.min(span, size - first);
        int round = getPassId() >> 1;
        boolean isOutward = (round & 1) == 0;
        boolean isCounting = (getPassId() & 1) == 0;
        int shift = round * BITS;
        if (!isCounting) {
            addUpCounts();
        } else if (isOutward) {
            count(keys, first, count, shift);
        } else {
            count(spareKeys, first, count, shift);
        }
        localBarrier();
        // The first items each look after one digit.
        int next = 0;
        if (item < DIGITS && isCounting) {
            counts[getGroupId() * DIGITS + item] = places[item];
        } else if (item < DIGITS) {
            next = places[EARLIER + item];
            for (int lower = 0; lower < item; lower++) {
                next += places[lower];
            }
        }
        int tile = runOf(keys) * group.items();
        int toMove = isCounting ? 0 : count;
        for (int done = 0; done < toMove; done += tile) {
            int inTile = Math.min(count - done, tile);
            if (isOutward) {
                load(keys, first + done, inTile);
            } else {
                load(spareKeys, first + done, inTile);
            }
            localBarrier();
            next = sortTile(inTile, shift, next);
            localBarrier();
            if (isOutward) {
                store(spareKeys, values, spareValues, first + done, inTile, shift);
            } else {
                store(keys, spareValues, values, first + done, inTile, shift);
            }
        }
    }

    private int digit(long key, int shift) {
        long rank = keys.rank(key);
        return (keys.isWide() ? (int) (rank >> shift) : (int) rank >> shift) & DIGITS - 1;
    }

    private static int nibble(long packed, int index) {
        return (int) (packed >> 4 * index) & 15;
    }

    private void count(Values from, int first, int count, int shift) {
        int item = getLocalId();
        int tile = runOf(keys) * group.items();
        int[] own = new int[DIGITS];
        for (int done = 0; done < count; done += tile) {
            long packed = 0;
            if (count - done >= tile) {
                for (int step = 0; step < runOf(keys); step++) {
                    packed += 1L << 4 * digit(from.get(first + done + item + step * group.items()), shift);
                }
            } else {
                for (int offset = done + item; offset < count; offset += group.items()) {
                    packed += 1L << 4 * digit(from.get(first + offset), shift);
                }
            }
            for (int digit = 0; digit < DIGITS; digit++) {
                own[digit] += nibble(packed, digit);
            }
        }
        for (int digit = 0; digit < DIGITS; digit++) {
            Atomics.add(places, digit, own[digit]);
        }
    }

    private void addUpCounts() {
        int all = 0;
        int earlier = 0;
        for (int index = getLocalId(); index < getNumGroups() * DIGITS; index += group.items()) {
            all += counts[index];
            earlier += index < getGroupId() * DIGITS ? counts[index] : 0;
        }
        Atomics.add(places, getLocalId() % DIGITS, all);
        Atomics.add(places, EARLIER + getLocalId() % DIGITS, earlier);
    }

    private void load(Values from, int first, int count) {
        int item = getLocalId();
        if (count == runOf(keys) * group.items()) {
            for (int step = 0; step < runOf(keys); step++) {
                cells.set(item + step * group.items(), from.get(first + item + step * group.items()));
            }
        } else {
            for (int offset = item; offset < count; offset += group.items()) {
                cells.set(offset, from.get(first + offset));
            }
        }
    }

    /** Cells beyond the tile's keys count as the highest digit, so they stay last. Returns the new {@code next}. */
    private int sortTile(int count, int shift, int next) {
        int item = getLocalId();
        int run = runOf(keys);
        Values own = keys.blank(run);
        long packed = 0;
        long ranks = 0;
        for (int step = 0; step < run; step++) {
            own.set(step, cells.get(item * run + step));
            int digit = item * run + step < count ? digit(own.get(step), shift) : DIGITS - 1;
            ranks |= (long) nibble(packed, digit) << 4 * step;
            packed += 1L << 4 * digit;
        }
        for (int word = 0; word < WORDS; word++) {
            counters[counter(word, item)] = nibble(packed, word) | nibble(packed, word + WORDS) << 16;
        }
        localBarrier();
        scanCounters();
        localBarrier();
        for (int step = 0; step < run; step++) {
            int digit = item * run + step < count ? digit(own.get(step), shift) : DIGITS - 1;
            int place = start(digit, item) + nibble(ranks, step);
            cells.set(place, own.get(step));
            if (values != null) {
                origins[place] = (char) (item * run + step);
            }
        }
        if (item >= DIGITS) {
            return next;
        }
        places[MOVES + item] = next - start(item, 0);
        return next + (item == DIGITS - 1 ? count : start(item + 1, 0)) - start(item, 0);
    }

    /** Replaces each count by the sum of those before it, the low halves coming before all high ones. */
    private void scanCounters() {
        int first = Cells.spread(getLocalId() * WORDS);
        int sum = 0;
        for (int step = 0; step < WORDS; step++) {
            sum += counters[first + step];
        }
        GroupSums.Sums found = sums.of(sum);
        int running = found.before() + (found.total() << 16);
        for (int step = 0; step < WORDS; step++) {
            int count = counters[first + step];
            counters[first + step] = running;
            running += count;
        }
    }

    private int counter(int word, int item) {
        return word * group.level() + Cells.spread(item);
    }

    /** The place in the sorted tile of an item's first key with this digit. */
    private int start(int digit, int item) {
        return counters[counter(digit & WORDS - 1, item)] >> 2 * (digit & WORDS) & 0xffff;
    }

    private void store(Values to, Values valuesFrom, Values valuesTo, int first, int count, int shift) {
        for (int step = 0; step < runOf(keys); step++) {
            int offset = getLocalId() + step * group.items();
            long key = cells.get(offset);
            int place = places[MOVES + digit(key, shift)] + offset;
            if (offset < count) {
                to.set(place, key);
                if (values != null) {
                    valuesTo.set(place, valuesFrom.get(first + origins[offset]));
                }
            }
        }
    }
}
