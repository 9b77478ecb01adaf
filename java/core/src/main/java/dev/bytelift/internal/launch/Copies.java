package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.Session;
import dev.bytelift.internal.profile.Profiling;
import dev.bytelift.internal.profile.Watch;
import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import dev.bytelift.internal.scheduler.Uses;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;

/**
 * Moves arrays outside launches, and returns the bytes. A method that takes an {@link ArrayPart} first waits for the
 * launches that use it. One that takes {@link ResidentRanges} must be called in a turn on them.
 */
final class Copies {
    private Copies() {
    }

    /**
     * With {@code explicit}, this is an explicit kernel's first use of the arrays, if it has not used them yet.
     * Without, an array that is not resident is left alone, since it goes up with each launch anyway.
     */
    static long put(ArrayPart part, Device device, ExplicitArrays explicit) {
        return inTurn(part, explicit, resident -> {
            long bytes = 0;
            try {
                for (ResidentRanges each : resident.forPuts()) {
                    bytes += held(each, (table, ranges) -> upload(device, table, ranges));
                }
            } catch (InternalError shortenedFile) {
                // The parts that were not reached must not keep results that the put replaces.
                discard(resident);
                throw shortenedFile;
            }
            return bytes;
        });
    }

    static long get(ArrayPart part) {
        return inTurn(part, null, resident -> get(resident, true));
    }

    /**
     * With {@code isStrict}, if a buffer with results is closed or another thread's, throws as reading it would, after
     * fetching the rest. Host code gets the JVM's exception anyway if it uses such a buffer.
     */
    static long get(ResidentRanges resident, boolean isStrict) {
        return held(resident, (table, ranges) -> download(table, ranges, isStrict));
    }

    static void discard(ArrayPart part) {
        inTurn(part, null, resident -> discard(resident));
    }

    private static long discard(ResidentRanges resident) {
        return held(resident, (table, ranges) -> LaunchThreads.blocking(() -> {
            NativeRuntime.discard(table.arrays, table.table, ranges);
            return 0;
        }));
    }

    static void discardClean(ResidentRanges resident) {
        held(resident, (table, ranges) -> LaunchThreads.blocking(() -> {
            NativeRuntime.discardClean(table.arrays, table.table);
            return 0;
        }));
    }

    /** Waits for queued launches. */
    static void await(ResidentRanges resident) {
        held(resident, (table, ranges) -> LaunchThreads.blocking(() -> {
            NativeRuntime.await(table.arrays, table.table);
            return 0;
        }));
    }

    private static long upload(Device device, ArrayTable table, long[] ranges) {
        for (int index = 0; index < table.arrays.length; index++) {
            RuntimeException inaccessible = table.guard(index);
            if (inaccessible != null) {
                throw inaccessible;
            }
        }
        Watch watch = Profiling.isOn() ? new Watch() : null;
        long bytes = LaunchThreads.blocking(() -> NativeRuntime.put(device.getIndex(), table.arrays, table.table,
                ranges, Devices.zeroCopy(device)));
        if (watch != null) {
            watch.put(table.hostArrays(0, table.arrays.length), bytes);
        }
        return bytes;
    }

    private static long download(ArrayTable table, long[] ranges, boolean isStrict) {
        RuntimeException failure = null;
        for (int index = 0; index < table.arrays.length; index++) {
            RuntimeException inaccessible = table.guard(index);
            if (inaccessible != null) {
                ResidentRanges.skip(ranges, index);
                failure = failure == null && table.hasUnfetchedResults(index) ? inaccessible : failure;
            }
        }
        Watch watch = Profiling.isOn() ? new Watch() : null;
        long bytes = LaunchThreads.blocking(
                () -> NativeRuntime.get(table.arrays, table.table, ranges, Settings.zeroCopy()));
        if (watch != null) {
            watch.got(table.hostArrays(0, table.arrays.length), bytes);
        }
        if (failure != null && isStrict) {
            throw failure;
        }
        return bytes;
    }

    private static long held(ResidentRanges resident, ToLongBiFunction<ArrayTable, long[]> operation) {
        if (resident.isEmpty()) {
            return 0;
        }
        ArrayTable table;
        synchronized (Residents.LOCK) {
            table = resident.hold();
        }
        try {
            return operation.applyAsLong(table, resident.ranges());
        } finally {
            table.release();
        }
    }

    private static long inTurn(ArrayPart part, ExplicitArrays explicit, ToLongFunction<ResidentRanges> operation) {
        while (true) {
            Runnable split;
            Turn turn = Scheduler.join(new Uses().array(part.arrays(), true)).await();
            try {
                ResidentRanges resident;
                synchronized (Residents.LOCK) {
                    split = explicit == null ? null : use(part, explicit);
                    resident = new ResidentRanges(part);
                }
                if (split == null) {
                    return operation.applyAsLong(resident);
                }
            } finally {
                turn.end();
            }
            split.run();
        }
    }

    /** Returns null, or else what must first split a piece of off-heap memory. */
    private static Runnable use(ArrayPart part, ExplicitArrays explicit) {
        for (Object member : part.arrays().members()) {
            Object memory = HostArrays.memoryOf(member);
            if (memory instanceof Extent extent) {
                Runnable split = Regions.findSplit(extent);
                if (split != null) {
                    return split;
                } else if (Session.isClosed(extent.owner())) {
                    // This throws what reading the memory would.
                    Session.acquire(extent.owner());
                }
                Regions.cover(extent).forEach(explicit::add);
            } else if (Residents.findJoined(memory) == null) {
                explicit.add(Residents.findOrCreate(memory));
            }
        }
        return null;
    }
}
