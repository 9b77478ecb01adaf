package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.host.Grids;
import dev.bytelift.internal.host.KeptObjects;
import dev.bytelift.internal.host.ReachableObjects;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import dev.bytelift.internal.scheduler.Uses;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** The arrays of one {@link dev.bytelift.DeviceScope}. */
public final class KeptArrays implements KeptObjects.Tables {
    /** Arrays, off-heap extents, and {@link ObjectSet}s of many rows. A row may occur in more than one. */
    private final List<Object> targets = new ArrayList<>();
    private final Uses uses = new Uses();
    private final KeptObjects objects;
    private final AtomicBoolean open = new AtomicBoolean(true);
    private int entered;

    private KeptArrays(Collection<Object> values) {
        Set<Object> holders = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Object value : NativeLibrary.isAvailable() ? values : List.of()) {
            collect(value, seen, holders);
        }
        Object[] withExtents = HostArrays.withExtents(targets).members();
        targets.clear();
        for (Object target : withExtents) {
            targets.add(HostArrays.memoryOf(target));
        }
        targets.forEach(target -> uses.array(target, true));
        for (Runnable split = tryEnter(); split != null; split = tryEnter()) {
            split.run();
        }
        objects = new KeptObjects(holders, this);
    }

    /** Keeps arrays of any depth, buffers and segments. */
    public static KeptArrays of(Object[] values) {
        for (Object value : values) {
            HostArrays.requireTransferable(value);
        }
        return new KeptArrays(List.of(values));
    }

    /** Keeps all of those that the objects reach. */
    public static KeptArrays reachedBy(Object[] roots) {
        List<Object> values = new ArrayList<>();
        for (Object root : roots) {
            values.addAll(ReachableObjects.heldBy(Objects.requireNonNull(root, "object")).objects());
        }
        return new KeptArrays(values);
    }

    public void get(Object value) {
        Copies.get(whileOpen(ArrayPart.of(value, false)));
    }

    public void get(Object array, int offset, int length) {
        Copies.get(whileOpen(ArrayPart.of(array, offset, length)));
    }

    public void put(Object value) {
        put(ArrayPart.of(value, false));
    }

    public void put(Object array, int offset, int length) {
        put(ArrayPart.of(array, offset, length));
    }

    public void await() {
        Turn turn = Scheduler.join(whileOpen(uses)).await();
        try {
            Copies.await(ranges(0));
        } finally {
            turn.end();
        }
    }

    public void close() {
        if (!open.getAndSet(false)) {
            return;
        }
        objects.close();
        Turn turn = Scheduler.join(uses).await();
        try {
            Copies.get(ranges(-1), true);
        } finally {
            turn.end();
        }
    }

    @Override
    public void keep(Object table) {
        synchronized (Residents.LOCK) {
            Residents.findOrCreate(table).scopes++;
        }
    }

    /** No turn is needed: a launch holds the residents of tables, and nothing writes them. */
    @Override
    public void release(Object table) {
        synchronized (Residents.LOCK) {
            Resident resident = Residents.find(table);
            resident.scopes--;
            Residents.dropIfUnused(resident);
        }
    }

    private void put(ArrayPart part) {
        Device device = Device.getDefault();
        if (device == Device.jvm()) {
            Copies.discard(whileOpen(part));
        } else {
            Copies.put(whileOpen(part), device, null);
        }
    }

    private <T> T whileOpen(T value) {
        if (!open.get()) {
            throw new IllegalStateException("the scope is closed");
        }
        return value;
    }

    private void collect(Object value, Set<Object> seen, Set<Object> holders) {
        if (value == null || !seen.add(value)) {
            return;
        }
        if (HostArrays.isArray(value)) {
            targets.add(value);
            return;
        }
        holders.add(value);
        if (Grids.isNested(value)) {
            ObjectSet rows = HostArrays.leaves(value);
            if (rows.size() > ObjectSet.FEW) {
                targets.add(rows);
                return;
            }
        }
        for (Object element : value instanceof Object[] elements ? elements : new Object[0]) {
            if (element instanceof Object[] || element != null && HostArrays.isArray(element)) {
                collect(element, seen, holders);
            }
        }
    }

    /** Adds this scope to the targets that lack it so far. Returns null, or else a split that must come first. */
    private Runnable tryEnter() {
        ResidentRanges entering = new ResidentRanges();
        Turn turn = Scheduler.join(uses).await();
        try {
            Runnable split = null;
            synchronized (Residents.LOCK) {
                while (entered < targets.size() && (split = Residents.findSplit(targets.get(entered))) == null) {
                    for (Resident resident : residentsOf(targets.get(entered++))) {
                        if (resident.scopes++ == 0) {
                            entering.add(resident);
                        }
                    }
                }
            }
            // The program may have changed an array since an earlier kernel left a copy of it.
            Copies.discardClean(entering);
            return split;
        } finally {
            turn.end();
        }
    }

    /** All that is kept, after a change to the number of its scopes. */
    private ResidentRanges ranges(int change) {
        ResidentRanges ranges = new ResidentRanges();
        Set<Resident> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        synchronized (Residents.LOCK) {
            for (Object target : targets) {
                for (Resident resident : residentsOf(target)) {
                    resident.scopes += change;
                    if (seen.add(resident)) {
                        ranges.add(resident);
                    }
                }
            }
        }
        return ranges;
    }

    /** Makes those that are missing. The target must need no split. */
    private static List<Resident> residentsOf(Object target) {
        if (target instanceof Extent extent) {
            return Regions.cover(extent);
        }
        if (!(target instanceof ObjectSet rows)) {
            return List.of(Residents.findOrCreate(target));
        }
        Resident joined = Residents.findJoined(rows);
        joined = joined != null ? joined : Residents.tryJoin(rows);
        if (joined != null) {
            return List.of(joined);
        }
        List<Resident> residents = new ArrayList<>();
        for (Object row : rows.members()) {
            residents.add(Residents.findOrCreate(row));
        }
        return residents;
    }
}
