package dev.bytelift.internal.launch;

import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The handle of what devices hold of one array, and who wants it kept. {@link Residents} guards the counts.
 * For a piece of off-heap memory it refers to the owner.
 */
final class Resident extends WeakReference<Object> {
    final long handle;
    final int arrayHash;
    /** Set for many rows of a scope that count as one array, which is then the {@code Object[]} of the set. */
    final ObjectSet rows;
    final long[] rowEnds;
    /** For a piece: its addresses, and the explicit kernels among its users, which its parts inherit. Else null. */
    final long start;
    final long end;
    final Set<ExplicitArrays> explicitUsers;
    private final boolean isMapped;
    Runnable release;
    /** The next resident in its bucket. */
    Resident sibling;

    /** Explicit kernels that have used the array and are not closed. */
    int users;
    int scopes;
    /** Operations under way that keep it without being a user or a scope. */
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
        start = 0;
        end = 0;
        explicitUsers = null;
        isMapped = false;
    }

    Resident(Extent piece) {
        super(piece.owner());
        arrayHash = 0;
        rows = null;
        rowEnds = null;
        handle = NativeRuntime.createResident(null);
        start = piece.start();
        end = piece.end();
        explicitUsers = Collections.newSetFromMap(new WeakHashMap<>());
        isMapped = piece.isMapped();
    }

    boolean isPiece() {
        return explicitUsers != null;
    }

    /** The array or the extent, unless it is gone. */
    Object array() {
        Object referent = get();
        return referent == null || !isPiece() ? referent : Extent.offHeap(start, end - start, isMapped, referent);
    }

    /** In bytes; 0 for row -1. */
    long endOfRow(int row) {
        return row < 0 ? 0 : rowEnds[row];
    }
}
