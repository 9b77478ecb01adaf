package dev.bytelift.internal.host;

import dev.bytelift.internal.IdentityIndex;
import dev.bytelift.internal.host.KernelInterface.Buffer;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.memory.Views;
import java.util.List;

/** Finds the user's own arrays and views behind a program's buffers, and checks that they alias as it expects. */
final class Storage {
    /** Up to here, comparing every pair of arrays is quicker than hashing them. */
    private static final int FEW_BUFFERS = 24;

    private final Buffer[] buffers;
    private final boolean hasRows;
    private final boolean hasViews;

    Storage(Buffer[] buffers) {
        this.buffers = buffers;
        boolean rows = false;
        boolean views = false;
        for (Buffer buffer : buffers) {
            rows |= buffer.kind() == Buffer.Kind.GRID || buffer.kind() == Buffer.Kind.ROWS;
            views |= buffer.kind() == Buffer.Kind.DIRECT;
        }
        hasRows = rows || views;
        hasViews = views;
    }

    /**
     * Returns the storage by buffer, with an {@link ObjectSet} for rows or blocks and nothing for tables, or null
     * if the program does not fit its aliasing.
     */
    Object[] collect(Snapshot snapshot) throws Untranslatable, ReflectiveOperationException {
        Object[] storage = new Object[buffers.length];
        for (int index = 0; index < storage.length; index++) {
            Buffer buffer = buffers[index];
            Buffer.Kind kind = buffer.kind();
            boolean isSingle = kind == Buffer.Kind.ARRAY;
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
            } else if (kind == Buffer.Kind.DIRECT) {
                storage[index] = layOut(buffer, snapshot);
                // A program for views that overlap is slower than one for views that do not.
                if (storage[index] instanceof ObjectSet && areFixed(buffer.paths(), snapshot)) {
                    return null;
                }
            }
        }
        boolean distinct = storage.length > FEW_BUFFERS ? allDistinct(storage) : pairsDistinct(storage);
        distinct &= !hasViews || snapshot.viewMemory().areBlocksApart();
        return distinct && (!hasRows || rowsDistinct(storage)) ? storage : null;
    }

    private static Object layOut(Buffer buffer, Snapshot snapshot) throws Untranslatable, ReflectiveOperationException {
        List<Object> views = snapshot.viewsAt(buffer.paths());
        if (buffer.mayWrite() && views.size() > 1 && snapshot.viewMemory().mixesReadOnlyFile(views)) {
            throw new Untranslatable("error: " + buffer.name() + " holds both a file that is mapped read-only and"
                    + " memory that the kernel writes\nhelp: keep the two in different arrays or fields");
        }
        return snapshot.viewMemory().layOut(views);
    }

    private static boolean areFixed(int[] paths, Snapshot snapshot) {
        for (int path : paths) {
            if (snapshot.paths()[path].inHeap()) {
                return false;
            }
        }
        return true;
    }

    /** The paths after the first may lead to views of the array. */
    private static boolean namesOneObject(int[] paths, Snapshot snapshot) {
        for (int i = 1; i < paths.length; i++) {
            Object object = snapshot.object(paths[i]);
            Object array = Views.isView(object) ? snapshot.viewMemory().extentOf(object).array() : object;
            if (array != snapshot.object(paths[0])) {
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
