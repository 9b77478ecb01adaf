package dev.bytelift.internal.launch;

import dev.bytelift.internal.ObjectSet;
import java.lang.ref.WeakReference;

/** The handle of what devices hold of one array, and who wants it kept. {@link Residents} guards the counts. */
final class Resident extends WeakReference<Object> {
    final long handle;
    final int arrayHash;
    /** Set for many rows of a scope that count as one array, which is then the {@code Object[]} of the set. */
    final ObjectSet rows;
    private final long[] rowEnds;
    Runnable release;
    /** The next resident in its bucket. */
    Resident sibling;

    /** Explicit kernels that have used the array and are not closed. */
    int users;
    int scopes;
    /** Operations under way that are neither of the above. */
    int holds;

    /** {@code rows} is null for an ordinary array. */
    Resident(Object array, ObjectSet rows) {
        super(array);
        arrayHash = System.identityHashCode(array);
        this.rows = rows;
        rowEnds = rows == null ? null : new long[rows.size()];
        for (int row = 0; rows != null && row < rowEnds.length; row++) {
            rowEnds[row] = endOfRow(row - 1) + HostArrays.bytes(rows.members()[row]);
        }
        handle = NativeRuntime.createResident(rowEnds);
    }

    /** In bytes; 0 for row -1. */
    long endOfRow(int row) {
        return row < 0 ? 0 : rowEnds[row];
    }
}
