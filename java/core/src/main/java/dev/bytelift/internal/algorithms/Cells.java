package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getLocalId;

import dev.bytelift.Local;

/** A group's local memory for the bits of 32-bit or 64-bit values. */
interface Cells {
    /** The work items of a full group. */
    int ITEMS = 256;
    /** The neighbouring elements that one item works on. */
    int RUN = 16;
    /** The elements that a full group holds at once. */
    int TILE = ITEMS * RUN;

    long get(int index);

    void set(int index, long bits);

    static Cells of(boolean isWide, int length) {
        return isWide ? new Wide(new long[length]) : new Narrow(new int[length]);
    }

    static int bytes(boolean isWide, int length) {
        return length * (isWide ? Long.BYTES : Integer.BYTES);
    }

    /** Leaves a gap after every 32 cells, so that items which each walk a run have no bank conflicts. */
    static int spread(int index) {
        return index + (index >> 5);
    }

    /**
     * Puts the tile at {@code first} into the cells from 0, spread. Neighbouring items read neighbouring elements.
     * Indices are compared with {@code size} as well as {@code count} because that is what proves their checks away.
     */
    default void load(Group group, Source source, int size, int first, int count) {
        int item = getLocalId();
        if (count == group.tile() && first <= size - group.tile()) {
            for (int step = 0; step < RUN; step++) {
                set(spread(item) + step * group.level(), source.get(first + item + step * group.items()));
            }
        } else {
            for (int offset = item; offset < Math.min(count, group.tile()); offset += group.items()) {
                int index = first + offset;
                if (index < size) {
                    set(spread(offset), source.get(index));
                }
            }
        }
    }

    /** The reverse of {@link #load}. Each item reads the cells that it loads, so a load may follow at once. */
    default void store(Group group, Values target, int size, int first, int count) {
        int item = getLocalId();
        if (count == group.tile() && first <= size - group.tile()) {
            for (int step = 0; step < RUN; step++) {
                target.set(first + item + step * group.items(), get(spread(item) + step * group.level()));
            }
        } else {
            for (int offset = item; offset < Math.min(count, group.tile()); offset += group.items()) {
                int index = first + offset;
                if (index < size) {
                    target.set(index, get(spread(offset)));
                }
            }
        }
    }

    record Narrow(@Local @Uncleared int[] cells) implements Cells {
        @Override
        public long get(int index) {
            return cells[index];
        }

        @Override
        public void set(int index, long bits) {
            cells[index] = (int) bits;
        }
    }

    record Wide(@Local @Uncleared long[] cells) implements Cells {
        @Override
        public long get(int index) {
            return cells[index];
        }

        @Override
        public void set(int index, long bits) {
            cells[index] = bits;
        }
    }
}
