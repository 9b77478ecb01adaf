package dev.bytelift.internal.launch;

import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;

/** The arrays of one operation, as the native library takes them: five longs for each. */
final class ArrayTable {
    /** In the order of the runtime's own Sync. */
    enum Sync { IMPLICIT, FIRST_USE, EXPLICIT, SCRATCH }

    private enum Place { HEAP, NATIVE, FILE }

    private static final int BYTES = 0;
    private static final int PLACE = 1;
    private static final int RESIDENT = 2;
    private static final int SYNC = 3;
    private static final int IS_OVERWRITTEN = 4;
    private static final int STRIDE = 5;

    final Object[] arrays;
    final long[] table;
    private List<Resident> held;
    private List<Session> sessions;

    ArrayTable(Object[] arrays) {
        this(arrays.length);
        for (int index = 0; index < arrays.length; index++) {
            describe(index, arrays[index]);
        }
    }

    /** Each entry must be given to {@link #describe}. */
    ArrayTable(int count) {
        arrays = new Object[count];
        table = new long[count * STRIDE];
    }

    /** Enters an implicit array that is not resident. */
    void describe(int index, Object array) {
        arrays[index] = array;
        int row = index * STRIDE;
        table[row + BYTES] = HostArrays.bytes(array);
        table[row + PLACE] = array instanceof Buffer buffer
                ? (MappedFiles.hold(buffer) ? Place.FILE : Place.NATIVE).ordinal() : 0;
        table[row + RESIDENT] = 0;
        table[row + SYNC] = Sync.IMPLICIT.ordinal();
        table[row + IS_OVERWRITTEN] = 0;
    }

    /** Those of {@code arrays} that are resident, held until {@link #release}. Call it in their turn. */
    static ArrayTable ofResidents(Object[] arrays) {
        List<Object> resident = new ArrayList<>();
        synchronized (Residents.LOCK) {
            for (Object array : arrays) {
                if (Residents.find(array) != null) {
                    resident.add(array);
                }
            }
            ArrayTable table = new ArrayTable(resident.toArray());
            for (int index = 0; index < table.arrays.length; index++) {
                table.hold(index, Residents.find(table.arrays[index]), Sync.EXPLICIT);
            }
            return table;
        }
    }

    void set(int index, Resident resident, Sync sync) {
        table[index * STRIDE + RESIDENT] = resident.handle;
        table[index * STRIDE + SYNC] = sync.ordinal();
    }

    /** The device provides {@code length} elements in the array's place, and nothing is copied. */
    void setScratch(int index, int length) {
        table[index * STRIDE + BYTES] = (long) length * HostArrays.elementBytes(arrays[index]);
        table[index * STRIDE + SYNC] = Sync.SCRATCH.ordinal();
    }

    boolean isImplicit(int index) {
        return table[index * STRIDE + SYNC] == Sync.IMPLICIT.ordinal();
    }

    void setOverwritten(int index) {
        table[index * STRIDE + IS_OVERWRITTEN] = 1;
    }

    boolean hasUnfetchedResults(int index) {
        return NativeRuntime.hasUnfetchedResults(table[index * STRIDE + RESIDENT]);
    }

    boolean isScratch(int index) {
        return table[index * STRIDE + SYNC] == Sync.SCRATCH.ordinal();
    }

    /** Like {@link #set}, and keeps the resident until {@link #release}. The caller holds the residents' lock. */
    void hold(int index, Resident resident, Sync sync) {
        if (held == null) {
            held = new ArrayList<>();
        }
        held.add(resident);
        resident.holds++;
        set(index, resident, sync);
    }

    /**
     * Keeps the array's memory from being freed until {@link #release}. Native code may touch it only after this.
     *
     * @return what reading it on this thread would throw, or null
     */
    RuntimeException guard(int index) {
        try {
            Session session = arrays[index] instanceof Buffer buffer ? Session.acquire(buffer) : null;
            if (session != null) {
                sessions = sessions == null ? new ArrayList<>() : sessions;
                sessions.add(session);
            }
            return null;
        } catch (RuntimeException inaccessible) {
            return inaccessible;
        }
    }

    /** Whether some guarded memory is for this thread alone. */
    boolean isConfined() {
        return sessions != null && sessions.stream().anyMatch(Session::isConfined);
    }

    void releaseGuards() {
        if (sessions != null) {
            sessions.forEach(Session::release);
            sessions = null;
        }
    }

    void release() {
        releaseGuards();
        if (held == null) {
            return;
        }
        synchronized (Residents.LOCK) {
            for (Resident resident : held) {
                resident.holds--;
                Residents.dropIfUnused(resident);
            }
        }
        held = null;
    }
}
