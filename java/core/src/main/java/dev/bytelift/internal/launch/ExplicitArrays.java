package dev.bytelift.internal.launch;

import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import dev.bytelift.internal.scheduler.Uses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** The arrays that one explicit kernel has used. They stay resident until it is closed. */
final class ExplicitArrays {
    private static final Resident[] NONE = {};

    /** True once the first use has happened. Guarded by the lock of the residents. */
    private Map<Resident, Boolean> used;
    /** Those of the last launch that needed no first use, by position. A repeated launch takes no lock to find them. */
    private volatile Resident[] recent = NONE;

    /** Returns whether this is the kernel's first use of the array. The caller holds the lock of the residents. */
    boolean add(Resident resident) {
        if (used == null) {
            used = new WeakHashMap<>();
        }
        Boolean before = used.put(resident, true);
        if (before == null) {
            resident.users++;
            if (resident.isPiece()) {
                resident.explicitUsers.add(this);
            }
        }
        return before == null || !before;
    }

    /** Uses a part of a piece as it has used the whole. The caller holds the lock of the residents. */
    void inherit(Resident whole, Resident part) {
        Boolean hasUsed = used.get(whole);
        if (hasUsed != null) {
            add(part);
            used.put(part, hasUsed);
        }
    }

    /** Takes back first uses that came to nothing. */
    void undo(List<Resident> firstUses) {
        synchronized (Residents.LOCK) {
            recent = NONE;
            for (Resident resident : firstUses) {
                used.replace(resident, false);
            }
        }
    }

    /** An entry may only be used in a turn on its array. */
    Resident[] recent() {
        return recent;
    }

    /** The caller holds the lock of the residents. */
    void setRecent(Resident[] residents) {
        recent = residents;
    }

    /** Waits for launches on the arrays, then frees the copies that nobody else wants. */
    void release() {
        List<Object> arrays = new ArrayList<>();
        synchronized (Residents.LOCK) {
            for (Resident resident : used == null ? Set.<Resident>of() : used.keySet()) {
                Object array = resident.array();
                if (array != null) {
                    arrays.add(array);
                }
            }
        }
        Turn turn = Scheduler.join(Uses.writing(arrays.toArray())).await();
        try {
            synchronized (Residents.LOCK) {
                recent = NONE;
                for (Object array : arrays) {
                    for (Resident resident : Residents.findAll(array)) {
                        if (used.remove(resident) != null) {
                            resident.users--;
                            Residents.dropIfUnused(resident);
                        }
                    }
                }
            }
        } finally {
            turn.end();
        }
    }
}
