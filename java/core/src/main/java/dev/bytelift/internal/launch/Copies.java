package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.profile.Profiling;
import dev.bytelift.internal.profile.Watch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** Moves arrays outside launches. Each operation waits for the launches that use its arrays, and returns its bytes. */
final class Copies {
    private Copies() {
    }

    /** For an explicit kernel, whose first use of the arrays this is if it has not used them yet. */
    static long put(Part part, Device device, Usage usage) {
        ArrayTable table = new ArrayTable(part.arrays());
        Turn turn = Turn.awaitWriting(part.arrays());
        try {
            synchronized (Residents.LOCK) {
                for (int index = 0; index < table.arrays.length; index++) {
                    Resident resident = Residents.findOrCreate(table.arrays[index]);
                    usage.add(resident);
                    table.set(index, resident, ArrayTable.Sync.EXPLICIT);
                }
            }
            return upload(part, device, table);
        } finally {
            table.release();
            turn.end();
        }
    }

    /** An array that is not resident goes up with each launch anyway. */
    static long putResidents(Part part, Device device) {
        return withResidents(part.arrays(), table -> upload(part, device, table));
    }

    /** If a buffer with results is closed or another thread's, throws as reading it would, after fetching the rest. */
    static long get(Part part) {
        List<RuntimeException> failures = new ArrayList<>();
        long bytes = withResidents(part.arrays(), table -> download(part, table, failures));
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        return bytes;
    }

    /** For host code that gets the JVM's exception anyway if it uses such a buffer. */
    static long getAccessible(Part part) {
        return withResidents(part.arrays(), table -> download(part, table, new ArrayList<>()));
    }

    static void discard(Part part) {
        withResidents(part.arrays(), table -> {
            NativeRuntime.discard(table.arrays, table.table, part.rangesFor(table));
            return 0;
        });
    }

    static void discardClean(Object[] arrays) {
        withResidents(arrays, table -> {
            NativeRuntime.discardClean(table.arrays, table.table);
            return 0;
        });
    }

    private static long upload(Part part, Device device, ArrayTable table) {
        for (int index = 0; index < table.arrays.length; index++) {
            RuntimeException inaccessible = table.guard(index);
            if (inaccessible != null) {
                throw inaccessible;
            }
        }
        Watch watch = Profiling.isOn() ? new Watch() : null;
        long bytes = NativeRuntime.put(device.getIndex(), table.arrays, table.table, part.rangesFor(table),
                Devices.zeroCopy(device));
        if (watch != null) {
            watch.put(table.arrays, bytes);
        }
        return bytes;
    }

    private static long download(Part part, ArrayTable table, List<RuntimeException> failures) {
        long[] ranges = part.rangesFor(table);
        for (int index = 0; index < table.arrays.length; index++) {
            RuntimeException inaccessible = table.guard(index);
            if (inaccessible != null) {
                Arrays.fill(ranges, 2 * index, 2 * index + 2, 0);
                if (table.hasUnfetchedResults(index)) {
                    failures.add(inaccessible);
                }
            }
        }
        Watch watch = Profiling.isOn() ? new Watch() : null;
        long bytes = NativeRuntime.get(table.arrays, table.table, ranges, Settings.zeroCopy());
        if (watch != null) {
            watch.got(table.arrays, bytes);
        }
        return bytes;
    }

    private static long withResidents(Object[] arrays, ToLongFunction<ArrayTable> operation) {
        Turn turn = Turn.awaitWriting(arrays);
        try {
            ArrayTable table = ArrayTable.ofResidents(arrays);
            try {
                return table.arrays.length == 0 ? 0 : operation.applyAsLong(table);
            } finally {
                table.release();
            }
        } finally {
            turn.end();
        }
    }
}
