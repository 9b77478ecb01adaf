package dev.bytelift.internal.launch;

import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;

/** The arrays of one operation, as the native library takes them: five longs for each. */
final class ArrayTable {
    /** In the order of the runtime's own Sync. */
    enum Sync { IMPLICIT, FIRST_USE, EXPLICIT, SCRATCH }

    private static final int BYTES = 0;
    private static final int IS_DIRECT = 1;
    private static final int RESIDENT = 2;
    private static final int SYNC = 3;
    private static final int IS_OVERWRITTEN = 4;
    private static final int STRIDE = 5;

    final Object[] arrays;
    final long[] table;
    private List<Resident> held;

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
        table[row + IS_DIRECT] = array instanceof Buffer ? 1 : 0;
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

    void release() {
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
