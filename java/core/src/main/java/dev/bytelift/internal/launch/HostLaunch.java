package dev.bytelift.internal.launch;

import dev.bytelift.internal.host.HostUses;
import dev.bytelift.internal.host.ReachableObjects;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import dev.bytelift.internal.scheduler.Uses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** One launch on JVM threads, in its turn: results come down first, and device copies go stale. */
final class HostLaunch implements Supplier<Uses> {
    private final Object receiver;
    private final String entry;
    private final boolean isBuiltIn;
    private HostUses found;
    private boolean hasBegun;
    private long downloadedBytes;
    /** Resident arrays that the code is seen to reach, and others that it may. The turn covers only the first. */
    private final List<Object> reached = new ArrayList<>();
    private final List<Object> maybeReached = new ArrayList<>();

    HostLaunch(Object receiver, String entry, boolean isBuiltIn) {
        this.receiver = receiver;
        this.entry = entry;
        this.isBuiltIn = isBuiltIn;
    }

    long downloadedBytes() {
        return downloadedBytes;
    }

    /** Any thread may ask, at any time before the launch ends. */
    @Override
    public synchronized Uses get() {
        found = found == null ? new HostUses(receiver, entry, isBuiltIn) : found;
        return hasBegun && found.mayAwaitLaunches() ? new Uses() : found.uses();
    }

    void run(Runnable work) {
        Turn turn = Scheduler.joinOnHost(this).await();
        try {
            findResidents();
            if (!maybeReached.isEmpty()) {
                turn.end();
                expireInOwnTurn(maybeReached, true);
                turn = Scheduler.joinOnHost(this).await();
                findResidents();
            }
            expire(reached, true);
            if (begin()) {
                turn.end();
            }
            Turn outer = Scheduler.setEnclosing(turn);
            try {
                work.run();
            } finally {
                Scheduler.setEnclosing(outer);
                if (turn.hasEnded()) {
                    maybeReached.addAll(reached);
                } else {
                    expire(reached, false);
                }
                turn.end();
                expireInOwnTurn(maybeReached, false);
            }
        } finally {
            turn.end();
        }
    }

    /** Returns whether the launch must give up its turn, since other threads may launch for it. */
    private synchronized boolean begin() {
        hasBegun = true;
        return found != null && found.mayAwaitLaunches();
    }

    private void findResidents() {
        reached.clear();
        maybeReached.clear();
        if (Residents.isEmpty()) {
            return;
        }
        List<Object> arrays = new ArrayList<>();
        ReachableObjects search = ReachableObjects.visitArrays(receiver, entry, arrays::add);
        Set<Resident> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        synchronized (Residents.LOCK) {
            for (Object array : arrays) {
                for (Resident resident : Residents.findAll(array)) {
                    if (seen.add(resident)) {
                        reached.add(resident.array());
                    }
                }
            }
            for (Resident resident : search.isComplete() && !search.usesReflection()
                    ? List.<Resident>of() : Residents.all()) {
                Object array = resident.array();
                if (array != null && !seen.contains(resident)) {
                    maybeReached.add(array);
                }
            }
        }
    }

    private void expireInOwnTurn(List<Object> arrays, boolean fetches) {
        if (arrays.isEmpty()) {
            return;
        }
        List<Object> all = new ArrayList<>();
        for (Object array : arrays) {
            all.addAll(array instanceof Object[] rows ? List.of(rows) : List.of(array));
        }
        ObjectSet set = new ObjectSet(all.toArray());
        Turn turn = Scheduler.join(new Uses().array(set, true)).await();
        try {
            ResidentRanges ranges;
            synchronized (Residents.LOCK) {
                ranges = new ResidentRanges(ArrayPart.all(set));
            }
            expire(ranges, fetches);
        } finally {
            turn.end();
        }
    }

    private void expire(List<Object> arrays, boolean fetches) {
        if (arrays.isEmpty()) {
            return;
        }
        ResidentRanges ranges = new ResidentRanges();
        synchronized (Residents.LOCK) {
            for (Object array : arrays) {
                for (Resident resident : array == null ? List.<Resident>of() : Residents.findAll(array)) {
                    ranges.add(resident);
                }
            }
        }
        expire(ranges, fetches);
    }

    private void expire(ResidentRanges ranges, boolean fetches) {
        downloadedBytes += fetches ? Copies.get(ranges, false) : 0;
        Copies.discardClean(ranges);
    }
}
