package dev.bytelift.internal.algorithms;

import dev.bytelift.Device;

/** The size of a kernel's groups. Each size is a class, so that it is a constant to the translator. */
sealed interface Group {
    Group FULL = new Full();
    Group HALF = new Half();
    /** For what the emitted code and the driver keep in local memory themselves. */
    int RESERVED_BYTES = 1024;

    int items();

    /** A full group if the device has the local memory that it needs, and else a half one, which needs about half. */
    static Group fitting(Device device, int bytesWhenFull) {
        return bytesWhenFull <= roomOn(device) ? FULL : HALF;
    }

    /** The bytes that a kernel's local arrays may have together. */
    static long roomOn(Device device) {
        return device.getLocalMemSize() - RESERVED_BYTES;
    }

    /** The elements that the group holds at once. */
    default int tile() {
        return items() * Cells.RUN;
    }

    /** The cells that one value of each item takes, {@linkplain Cells#spread spread}. */
    default int level() {
        return Cells.spread(items());
    }

    record Full() implements Group {
        @Override
        public int items() {
            return Cells.ITEMS;
        }
    }

    record Half() implements Group {
        @Override
        public int items() {
            return Cells.ITEMS / 2;
        }
    }
}
