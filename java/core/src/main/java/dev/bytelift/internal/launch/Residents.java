package dev.bytelift.internal.launch;

import dev.bytelift.internal.Reclaimer;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import dev.bytelift.internal.scheduler.Uses;
import java.util.ArrayList;
import java.util.List;

/**
 * The arrays that stay on devices between launches, by identity and held weakly. Except for {@link #isEmpty}, callers
 * hold {@link #LOCK}. A resident is only dropped in a turn on its array, or when the array is gone.
 *
 * <p>Many rows that a scope keeps are joined into one resident, and have none of their own, until a launch or another
 * scope takes them in some other way than all together. {@link Regions} has the residents of off-heap memory.
 */
final class Residents {
    static final Object LOCK = new Object();

    private static final List<Resident> JOINED = new ArrayList<>();
    /** Chains by identity hash. A map would need a key object for each lookup. */
    private static Resident[] buckets = new Resident[64];
    private static volatile int count;
    private static volatile boolean hasJoined;

    private Residents() {
    }

    static boolean isEmpty() {
        return count == 0 && Regions.isEmpty();
    }

    static Resident find(Object array) {
        if (array instanceof Extent part) {
            return Regions.find(part);
        }
        Resident resident = buckets[System.identityHashCode(array) & buckets.length - 1];
        while (resident != null && !resident.refersTo(array)) {
            resident = resident.sibling;
        }
        return resident;
    }

    static Resident findOrCreate(Object array) {
        Resident found = find(array);
        return found != null ? found : array instanceof Extent part ? Regions.create(part) : create(array, null);
    }

    /** The residents that share bytes with an array, an extent or a view. */
    static List<Resident> findAll(Object target) {
        Object memory = HostArrays.memoryOf(target);
        if (memory instanceof Extent extent) {
            return Regions.overlapping(extent);
        }
        Resident resident = find(memory);
        resident = resident == null && hasJoined ? findJoined(memory) : resident;
        return resident == null ? List.of() : List.of(resident);
    }

    /** Needs no lock. */
    static boolean hasJoined() {
        return hasJoined;
    }

    /** The joined rows that include {@code target}, or some of it if it is an {@link ObjectSet}. Or null. */
    static Resident findJoined(Object target) {
        for (Resident joined : JOINED) {
            if (target instanceof ObjectSet set ? set.isSameAs(joined.rows) || set.overlaps(joined.rows)
                    : joined.rows.contains(target)) {
                return joined;
            }
        }
        return null;
    }

    /**
     * What splits a resident so that {@code target} can be used as it is, or null if none needs it. The caller
     * runs it with neither the lock nor a turn.
     */
    static Runnable findSplit(Object target) {
        if (target instanceof Extent extent) {
            return Regions.findSplit(extent);
        }
        for (int i = 0; target instanceof ObjectSet set && set.hasExtents() && i < set.size(); i++) {
            Runnable split = set.members()[i] instanceof Extent extent ? Regions.findSplit(extent) : null;
            if (split != null) {
                return split;
            }
        }
        if (!(target instanceof ObjectSet) && find(target) != null) {
            return null;
        }
        Resident joined = findJoined(target);
        return joined == null || target instanceof ObjectSet set && set.isSameAs(joined.rows)
                ? null : () -> split(joined);
    }

    /** Returns null if some row has a resident of its own. None may be in other joined rows. */
    static Resident tryJoin(ObjectSet rows) {
        for (int row = 0; count > JOINED.size() && row < rows.size(); row++) {
            if (find(rows.members()[row]) != null) {
                return null;
            }
        }
        Resident joined = create(rows.members(), rows);
        JOINED.add(joined);
        hasJoined = true;
        return joined;
    }

    /** Gives each row a resident. */
    private static void split(Resident joined) {
        Turn turn = Scheduler.join(new Uses().array(joined.rows, true)).await();
        try {
            long[] handles = new long[joined.rows.size()];
            synchronized (LOCK) {
                if (!JOINED.contains(joined)) {
                    return;
                }
                for (int row = 0; row < handles.length; row++) {
                    Resident own = create(joined.rows.members()[row], null);
                    own.scopes = joined.scopes;
                    handles[row] = own.handle;
                }
                forgetJoined(joined);
            }
            LaunchThreads.blocking(() -> {
                NativeRuntime.splitRows(joined.handle, handles, joined.rowEnds);
                return null;
            });
            joined.release.run();
        } finally {
            turn.end();
        }
    }

    private static void forgetJoined(Resident joined) {
        JOINED.remove(joined);
        hasJoined = !JOINED.isEmpty();
    }

    private static Resident create(Object array, ObjectSet rows) {
        Resident created = new Resident(array, rows);
        created.release = Reclaimer.whenCollected(array, () -> free(created));
        if (++count > buckets.length) {
            List<Resident> all = all();
            buckets = new Resident[4 * buckets.length];
            all.forEach(Residents::link);
        }
        link(created);
        return created;
    }

    private static void link(Resident resident) {
        int bucket = resident.arrayHash & buckets.length - 1;
        resident.sibling = buckets[bucket];
        buckets[bucket] = resident;
    }

    /** Frees the device copies now, unless somebody still wants them or they hold results. */
    static void dropIfUnused(Resident resident) {
        if (resident.users == 0 && resident.scopes == 0 && resident.holds == 0
                && !NativeRuntime.hasUnfetchedResults(resident.handle)) {
            if (resident.rows != null) {
                forgetJoined(resident);
            }
            resident.release.run();
        }
    }

    static List<Resident> all() {
        List<Resident> all = new ArrayList<>(Regions.all());
        for (Resident first : buckets) {
            for (Resident resident = first; resident != null; resident = resident.sibling) {
                all.add(resident);
            }
        }
        return all;
    }

    private static void forget(Resident resident) {
        int bucket = resident.arrayHash & buckets.length - 1;
        if (buckets[bucket] != resident) {
            Resident before = buckets[bucket];
            while (before.sibling != resident) {
                before = before.sibling;
            }
            before.sibling = resident.sibling;
        } else {
            buckets[bucket] = resident.sibling;
        }
        count--;
    }

    static void free(Resident resident) {
        synchronized (LOCK) {
            if (resident.isPiece()) {
                Regions.forget(resident);
            } else {
                forget(resident);
            }
        }
        resident.clear();
        Reclaimer.free(resident.handle);
    }
}
