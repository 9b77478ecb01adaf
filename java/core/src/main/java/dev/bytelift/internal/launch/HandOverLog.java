package dev.bytelift.internal.launch;

import dev.bytelift.Range;
import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.host.Program;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;

/** Where a device notes the items of one launch that it leaves to the JVM. */
final class HandOverLog {
    @Mirrors("HandOvers::kPassPlusOne")
    private static final int PASS_PLUS_ONE = 0;
    @Mirrors("HandOvers::kPoint")
    private static final int POINT = 1;
    private static final long MOST_ITEMS = 1L << 35;
    /** Marks that are still all zero. They stay on the device, so a launch that hands nothing over copies none. */
    private static final AtomicReference<WeakReference<int[]>> SPARE = new AtomicReference<>();

    private final int[] record = new int[2];
    private final int[] marks;
    private final long items;
    private final int firstPass;
    private Program program;

    HandOverLog(Range range, int firstPass) throws Refusal {
        double count = (double) range.getGlobalSize(0) * range.getGlobalSize(1) * range.getGlobalSize(2);
        if (count > MOST_ITEMS) {
            throw new Refusal("a kernel with code that only the JVM can run may have " + MOST_ITEMS + " items");
        }
        items = (long) count;
        this.firstPass = firstPass;
        marks = takeMarks((int) ((items + Integer.SIZE - 1) / Integer.SIZE));
    }

    private static int[] takeMarks(int length) {
        WeakReference<int[]> spare = SPARE.getAndSet(null);
        int[] marks = spare == null ? null : spare.get();
        if (marks == null || marks.length < length) {
            marks = new int[length];
            synchronized (Residents.LOCK) {
                Residents.findOrCreate(marks).scopes++;
            }
        }
        return marks;
    }

    void attachTo(TranslatedCall call) {
        program = call.binding().program();
        call.untranslated().provide(call.binding(), record, marks, firstPass);
    }

    /** Call it once the launch has ended well. Returns whether any item was handed over. */
    boolean collect() {
        if (record[PASS_PLUS_ONE] == 0) {
            SPARE.set(new WeakReference<>(marks));
            return false;
        }
        Copies.get(ArrayPart.of(marks, true));
        synchronized (Residents.LOCK) {
            Resident resident = Residents.find(marks);
            resident.scopes--;
            Residents.dropIfUnused(resident);
        }
        return true;
    }

    Program program() {
        return program;
    }

    int pass() {
        return firstPass + record[PASS_PLUS_ONE] - 1;
    }

    /** The diagnostic of one of the points that were reached. */
    String reason() {
        return program.untranslated().describe(record[POINT]);
    }

    /** A bit for each item. */
    int[] marks() {
        return marks;
    }

    long items() {
        return items;
    }

    long markedItems() {
        long count = 0;
        for (int word : marks) {
            count += Integer.bitCount(word);
        }
        return count;
    }
}
