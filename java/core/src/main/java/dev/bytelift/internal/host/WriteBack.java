package dev.bytelift.internal.host;

import java.lang.reflect.Array;
import java.util.Arrays;

/** Host state that a kernel writes, as it was sent. Only what the kernel changes goes back, so other writes survive. */
interface WriteBack {
    void apply(Snapshot snapshot, Object received, AtomicUpdates atomics) throws ReflectiveOperationException;

    /** Copies a primitive array, or rows of them. */
    static Object copyOf(Object array) {
        if (array instanceof Object[] rows) {
            Object[] copies = new Object[rows.length];
            Arrays.setAll(copies, row -> copyOf(rows[row]));
            return copies;
        }
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().componentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    /** A column, or a static field. */
    record Fields(Table table, Object sent) implements WriteBack {
        @Override
        public void apply(Snapshot snapshot, Object received, AtomicUpdates atomics)
                throws ReflectiveOperationException {
            table.writeBack(snapshot, sent, received, atomics);
        }
    }

    /** The array inside an atomic array, or rows of such. */
    record AtomicArrays(Object cells, Object sent) implements WriteBack {
        @Override
        public void apply(Snapshot snapshot, Object received, AtomicUpdates atomics)
                throws ReflectiveOperationException {
            if (cells instanceof Object[] rows) {
                for (int row = 0; row < rows.length; row++) {
                    atomics.applyAll(rows[row], ((Object[]) sent)[row], ((Object[]) received)[row]);
                }
            } else {
                atomics.applyAll(cells, sent, received);
            }
        }
    }
}
