package dev.bytelift.internal.host;

import dev.bytelift.internal.IdentityIndex;
import dev.bytelift.internal.ObjectSet;
import dev.bytelift.internal.host.KernelInterface.Buffer;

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

    /**
     * Returns the storage by buffer, with an {@link ObjectSet} for rows and nothing for tables, or null if the program
     * does not fit its aliasing.
     */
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
                storage[index] = snapshot.heap().objectsAt(index, buffer.paths(), buffer.element().arrayType());
            }
        }
        boolean distinct = storage.length > FEW_BUFFERS ? allDistinct(storage) : pairsDistinct(storage);
        return distinct && (!hasRows || rowsDistinct(storage)) ? storage : null;
    }

    private static boolean namesOneObject(int[] paths, Snapshot snapshot) {
        for (int i = 1; i < paths.length; i++) {
            if (snapshot.object(paths[i]) != snapshot.object(paths[0])) {
                return false;
            }
        }
        return true;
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
            if (entry != null && !seen.addNew(entry)) {
                return false;
            }
        }
        return true;
    }

    private static boolean rowsDistinct(Object[] storage) {
        for (int i = 0; i < storage.length; i++) {
            for (int j = 0; storage[i] instanceof ObjectSet rows && j < storage.length; j++) {
                if (storage[j] instanceof ObjectSet other ? j < i && rows.overlaps(other)
                        : storage[j] != null && rows.contains(storage[j])) {
                    return false;
                }
            }
        }
        return true;
    }
}
