package dev.bytelift.internal.launch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/** The arrays that one explicit kernel has used. */
final class Usage {
    private Set<Resident> used;

    /** Returns whether this is the kernel's first use of the array. The caller holds the lock of the residents. */
    boolean add(Resident resident) {
        if (used == null) {
            used = Collections.newSetFromMap(new WeakHashMap<>());
        }
        boolean isFirst = used.add(resident);
        if (isFirst) {
            resident.users++;
        }
        return isFirst;
    }

    /** Takes back a first use that came to nothing. The caller holds the lock of the residents. */
    void remove(Resident resident) {
        if (used.remove(resident)) {
            resident.users--;
        }
    }

    /** Waits for launches on the arrays, then frees the copies that nobody else wants. */
    void release() {
        List<Object> arrays = new ArrayList<>();
        synchronized (Residents.LOCK) {
            for (Resident resident : used == null ? Set.<Resident>of() : used) {
                Object array = resident.get();
                if (array != null) {
                    arrays.add(array);
                }
            }
        }
        Turn turn = Turn.awaitWriting(arrays.toArray());
        try {
            synchronized (Residents.LOCK) {
                for (Object array : arrays) {
                    Resident resident = Residents.find(array);
                    if (resident != null) {
                        remove(resident);
                        Residents.dropIfUnused(resident);
                    }
                }
            }
        } finally {
            turn.end();
        }
    }
}
