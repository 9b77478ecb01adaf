package dev.bytelift.internal.launch;

import dev.bytelift.internal.Layout;
import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.Session;
import dev.bytelift.internal.memory.Views;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The arrays of one operation, as the native library takes them. */
final class ArrayTable {
    @Mirrors("Sync")
    enum Sync { IMPLICIT, FIRST_USE, EXPLICIT, SCRATCH }

    /** The longs of one array. */
    @Layout("ArraySlot")
    private static final class Slot {
        static final int BYTES = 0;
        static final int ADDRESS = 1;
        static final int IS_MAPPED = 2;
        static final int RESIDENT = 3;
        static final int SYNC = 4;
        static final int IS_OVERWRITTEN = 5;
        static final int STRIDE = 6;
    }

    final Object[] arrays;
    final long[] table;
    private final int[] ends;
    private int count;
    private List<Resident> held;
    private List<Session> sessions;

    ArrayTable(int arrayCount, int bufferCount) {
        arrays = new Object[arrayCount];
        ends = new int[bufferCount];
        table = new long[arrayCount * Slot.STRIDE];
    }

    /** Enters an implicit array that is not resident, or an {@code Object[]} for the joined rows of a resident. */
    void add(Object array) {
        arrays[count] = array;
        table[count * Slot.STRIDE + Slot.BYTES] = array instanceof Object[] ? 0 : HostArrays.bytes(array);
        if (array instanceof Extent extent) {
            table[count * Slot.STRIDE + Slot.ADDRESS] = extent.start();
            table[count * Slot.STRIDE + Slot.IS_MAPPED] = extent.isMapped() ? 1 : 0;
        }
        count++;
    }

    void endBuffer(int buffer) {
        ends[buffer] = count;
    }

    void clear() {
        Arrays.fill(arrays, null);
        Arrays.fill(table, 0);
        count = 0;
    }

    int start(int buffer) {
        return buffer == 0 ? 0 : ends[buffer - 1];
    }

    int end(int buffer) {
        return ends[buffer];
    }

    /** The user's arrays and views behind some entries. */
    Object[] hostArrays(int start, int end) {
        return Arrays.stream(arrays, start, end)
                .flatMap(array -> array instanceof Object[] rows ? Arrays.stream(rows) : Stream.of(array))
                .map(array -> array instanceof Extent extent ? extent.view() : array)
                .filter(Collections.newSetFromMap(new IdentityHashMap<>())::add).filter(Objects::nonNull).toArray();
    }

    /** Holds the residents until {@link #release}. The caller holds their lock, in their turn. */
    static ArrayTable of(List<Resident> residents, List<Object> arrays) {
        ArrayTable table = new ArrayTable(arrays.size(), 0);
        for (int index = 0; index < residents.size(); index++) {
            table.add(arrays.get(index));
            table.hold(index, residents.get(index), Sync.EXPLICIT);
        }
        return table;
    }

    void set(int index, Resident resident, Sync sync) {
        table[index * Slot.STRIDE + Slot.RESIDENT] = resident.handle;
        table[index * Slot.STRIDE + Slot.SYNC] = sync.ordinal();
        if (resident.rows != null) {
            table[index * Slot.STRIDE + Slot.BYTES] = resident.endOfRow(resident.rows.size() - 1);
        }
    }

    /** The device provides {@code length} elements in the array's place, and nothing is copied. */
    void setScratch(int index, int length) {
        table[index * Slot.STRIDE + Slot.BYTES] = (long) length * Views.elementBytes(arrays[index]);
        table[index * Slot.STRIDE + Slot.SYNC] = Sync.SCRATCH.ordinal();
    }

    boolean isImplicit(int index) {
        return table[index * Slot.STRIDE + Slot.SYNC] == Sync.IMPLICIT.ordinal();
    }

    void setOverwritten(int index) {
        table[index * Slot.STRIDE + Slot.IS_OVERWRITTEN] = 1;
    }

    boolean hasUnfetchedResults(int index) {
        return NativeRuntime.hasUnfetchedResults(table[index * Slot.STRIDE + Slot.RESIDENT]);
    }

    boolean isScratch(int index) {
        return table[index * Slot.STRIDE + Slot.SYNC] == Sync.SCRATCH.ordinal();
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
        if (!(arrays[index] instanceof Extent extent)) {
            return null;
        }
        try {
            for (Object owner : extent.owners()) {
                Session session = Session.acquire(owner);
                if (session != null) {
                    sessions = sessions == null ? new ArrayList<>() : sessions;
                    sessions.add(session);
                }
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
