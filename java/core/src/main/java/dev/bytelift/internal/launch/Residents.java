package dev.bytelift.internal.launch;

import dev.bytelift.internal.Reclaimer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The arrays that stay on devices between launches, by identity and held weakly. Except for {@link #isEmpty}, callers
 * hold {@link #LOCK}. A resident is only dropped in a {@link Turn} on its array, or when the array is gone.
 */
final class Residents {
    static final Object LOCK = new Object();

    private static final Map<Integer, Resident> BY_HASH = new HashMap<>();
    private static volatile int count;

    private Residents() {
    }

    static boolean isEmpty() {
        return count == 0;
    }

    static Resident find(Object array) {
        Resident resident = BY_HASH.get(System.identityHashCode(array));
        while (resident != null && !resident.refersTo(array)) {
            resident = resident.sibling;
        }
        return resident;
    }

    static Resident findOrCreate(Object array) {
        Resident found = find(array);
        if (found != null) {
            return found;
        }
        Resident created = new Resident(array);
        created.release = Reclaimer.whenCollected(array, () -> free(created));
        created.sibling = BY_HASH.put(created.arrayHash, created);
        count++;
        return created;
    }

    /** Frees the device copies now, unless somebody still wants them or they hold results. */
    static void dropIfUnused(Resident resident) {
        if (resident.users == 0 && resident.scopes == 0 && resident.holds == 0
                && !NativeRuntime.hasUnfetchedResults(resident.handle)) {
            resident.release.run();
        }
    }

    static List<Object> arraysWhere(Predicate<Resident> wanted) {
        List<Object> arrays = new ArrayList<>();
        for (Resident first : BY_HASH.values()) {
            for (Resident resident = first; resident != null; resident = resident.sibling) {
                Object array = resident.get();
                if (array != null && wanted.test(resident)) {
                    arrays.add(array);
                }
            }
        }
        return arrays;
    }

    private static void free(Resident resident) {
        synchronized (LOCK) {
            Resident first = BY_HASH.get(resident.arrayHash);
            if (first != resident) {
                Resident before = first;
                while (before.sibling != resident) {
                    before = before.sibling;
                }
                before.sibling = resident.sibling;
            } else if (resident.sibling != null) {
                BY_HASH.put(resident.arrayHash, resident.sibling);
            } else {
                BY_HASH.remove(resident.arrayHash);
            }
            count--;
        }
        resident.clear();
        Reclaimer.free(resident.handle);
    }
}
