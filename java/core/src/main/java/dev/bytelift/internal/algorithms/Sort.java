package dev.bytelift.internal.algorithms;

import dev.bytelift.Device;

/**
 * A stable radix sort from the lowest digit up. Each digit takes two passes: one counts the digits of each chunk, and
 * one moves the elements between the array and a spare one. The number of digits is even, so they end in the array.
 */
public final class Sort extends Job<Void> {
    private static final int CHUNKS_PER_CORE = 2;
    private static final int LEAST_SERIAL_SPAN = 1 << 14;
    private static final int GROUPS_PER_UNIT = 8;

    private final Values keys;
    /** Null when there are only keys. */
    private final Values values;

    private Sort(Values keys, Values values) {
        this.keys = keys;
        this.values = values;
    }

    public static Job<Void> of(Object array) {
        return new Sort(Values.of(array, "array"), null);
    }

    public static Job<Void> byKey(Object keys, Object values) {
        Values keyColumn = Values.of(keys, "keys");
        Values valueColumn = Values.of(values, "values");
        Sizes.requireSameLength("keys", keyColumn.length(), "values", valueColumn.length());
        return new Sort(keyColumn, keys == values ? null : valueColumn);
    }

    @Override
    Launch serially(Device device) {
        int size = keys.length();
        int span = Sizes.span(size, device.getMaxComputeUnits() * CHUNKS_PER_CORE, LEAST_SERIAL_SPAN);
        int chunks = Sizes.parts(size, span);
        return Launch.ofChunks(new SerialSort(size, span, keys, spare(keys, device), values, spare(values, device),
                new int[chunks * SerialSort.DIGITS]), chunks, passes(SerialSort.BITS));
    }

    @Override
    Launch inGroups(Device device) {
        int size = keys.length();
        Group group = Group.fitting(device, GroupSort.localBytes(Group.FULL, keys, values));
        int tile = GroupSort.runOf(keys) * group.items();
        int span = Sizes.span(size, device.getMaxComputeUnits() * GROUPS_PER_UNIT, tile);
        int groups = Sizes.parts(size, span);
        return Launch.ofGroups(new GroupSort(size, span, keys, spare(keys, device), values, spare(values, device),
                new int[groups * GroupSort.DIGITS], group, Cells.of(keys.isWide(), tile), new char[tile],
                new int[GroupSort.countersOf(group)], new int[GroupSort.PLACES], new GroupSums(group)), group, groups,
                passes(GroupSort.BITS));
    }

    private int passes(int bitsPerDigit) {
        return keys.length() < 2 ? 0 : 2 * (keys.isWide() ? Long.SIZE : Integer.SIZE) / bitsPerDigit;
    }

    /** On a device, the Java array only stands for the working space. */
    private static Values spare(Values elements, Device device) {
        return elements == null ? null : elements.blank(device == Device.jvm() ? elements.length() : 1);
    }

    /** What both forms have in common. */
    interface Form extends LibraryKernel {
        int size();

        Values keys();

        Values spareKeys();

        Values spareValues();

        /** By chunk, then digit: the number of keys. */
        int[] counts();

        @Override
        default int scratchLength(Object array) {
            if (array == spareKeys().array() || spareValues() != null && array == spareValues().array()) {
                return size();
            }
            return array == counts() ? counts().length : -1;
        }

        @Override
        default Class<?> delegateClass() {
            return (spareValues() == null ? keys() : keys().array()).getClass();
        }
    }
}
