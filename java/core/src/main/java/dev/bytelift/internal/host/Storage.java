package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Buffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Finds the user's own arrays and NIO buffers behind a program's buffers, and checks that they alias as it expects. */
final class Storage {
    /** Up to here, comparing every pair of arrays is quicker than hashing them. */
    private static final int FEW_BUFFERS = 24;

    private final Buffer[] buffers;
    private final boolean hasRows;

    Storage(Buffer[] buffers) {
        this.buffers = buffers;
        boolean rows = false;
        for (Buffer buffer : buffers) {
            rows |= buffer.kind() == Buffer.Kind.GRID || buffer.kind() == Buffer.Kind.ROWS;
        }
        hasRows = rows;
    }

    /** Returns the storage by buffer, leaving out the tables, or null if the program does not fit its aliasing. */
    Object[] collect(Snapshot snapshot) throws ReflectiveOperationException {
        Object[] storage = new Object[buffers.length];
        for (int index = 0; index < storage.length; index++) {
            Buffer buffer = buffers[index];
            Buffer.Kind kind = buffer.kind();
            boolean isSingle = kind == Buffer.Kind.ARRAY || kind == Buffer.Kind.DIRECT;
            if (isSingle && !namesOneObject(buffer.paths(), snapshot)) {
                return null;
            }
            if (buffer.local()) {
                continue;
            }
            if (isSingle) {
                storage[index] = snapshot.object(buffer.paths()[0]);
            } else if (kind == Buffer.Kind.GRID) {
                storage[index] = snapshot.gridRows(buffer.paths()[0]);
            } else if (kind == Buffer.Kind.ROWS) {
                storage[index] = rows(buffer, snapshot.heap());
            }
        }
        boolean distinct = hasRows || storage.length > FEW_BUFFERS ? allDistinct(storage) : pairsDistinct(storage);
        return distinct ? storage : null;
    }

    private static boolean namesOneObject(int[] paths, Snapshot snapshot) {
        for (int i = 1; i < paths.length; i++) {
            if (snapshot.object(paths[i]) != snapshot.object(paths[0])) {
                return false;
            }
        }
        return true;
    }

    private static Object[] rows(Buffer buffer, Heap heap) {
        BitSet handles = new BitSet();
        for (int path : buffer.paths()) {
            handles.or(heap.reach(path).members());
        }
        Class<?> rowType = buffer.element().arrayType();
        List<Object> rows = new ArrayList<>();
        for (int handle = handles.nextSetBit(0); handle >= 0; handle = handles.nextSetBit(handle + 1)) {
            if (heap.object(handle).getClass() == rowType) {
                rows.add(heap.object(handle));
            }
        }
        return rows.toArray();
    }

    private static boolean pairsDistinct(Object[] storage) {
        for (int i = 1; i < storage.length; i++) {
            for (int j = 0; j < i; j++) {
                if (storage[i] == storage[j] && storage[i] != null) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean allDistinct(Object[] storage) {
        IdentityIndex seen = new IdentityIndex();
        for (Object entry : storage) {
            if (entry instanceof Object[] rows) {
                seen.reserve(rows.length);
                for (Object row : rows) {
                    if (!seen.addNew(row)) {
                        return false;
                    }
                }
            } else if (entry != null && !seen.addNew(entry)) {
                return false;
            }
        }
        return true;
    }
}
