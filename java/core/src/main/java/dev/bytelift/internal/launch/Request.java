package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.internal.Layout;
import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.launch.LaunchOptions.BadGroup;

/** What a caller asks to run, and its encoding for the native library. */
record Request(Object receiver, String entry, Range range, int passes, Device device, LaunchOptions options) {
    /** Three sections follow: the inputs, the number of arrays in each buffer, and the {@link ArrayTable}. */
    @Layout("RequestSlot")
    private static final class Slot {
        static final int DEVICE = 0;
        static final int DIMENSIONS = 1;
        static final int GLOBAL_SIZE = 2;
        static final int LOCAL_SIZE = 5;
        static final int PASSES = 8;
        static final int GROUP_SIZE = 9;
        static final int TILING = 10;
        static final int ZERO_COPY = 11;
        static final int TUNING = 12;
        static final int COUNTS_BY_ARRAY = 13;
        static final int MAY_QUEUE = 14;
        static final int TIME_WANTED = 15;
        static final int TIMER = 16;
        static final int HOST_THREADS = 17;
        static final int INPUTS_START = 18;
        static final int INPUTS_LENGTH = 19;
        static final int ARRAY_COUNTS_START = 20;
        static final int ARRAY_COUNTS_LENGTH = 21;
        static final int TABLE_START = 22;
        static final int TABLE_LENGTH = 23;
        static final int LENGTH = 24;
    }

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** The native library copies a request on entry, so a thread can use one array for all that fit. */
    private static final ThreadLocal<long[]> SCRATCH = new ThreadLocal<>();
    private static final int SCRATCH_LENGTH = 256;

    @Mirrors("GroupSize")
    private enum GroupSize { OPEN, GIVEN, PREFERRED, REQUIRED }

    @Mirrors("TimeWanted")
    enum TimeWanted { NO, ROUGHLY, EXACTLY }

    boolean isEmpty() {
        return passes == 0 || range.getGlobalSize(0) == 0 || range.getGlobalSize(1) == 0 || range.getGlobalSize(2) == 0;
    }

    boolean hasGroupSize() {
        return range.getLocalSize(0) != 0;
    }

    /** What to run now that the code is known. The JVM's part of a kernel may use the group too. */
    Request forCode(Call call) {
        boolean wantsGroup = options.groupedRange != null && (call.usesGroup() || call.untranslated() != null);
        return wantsGroup ? new Request(receiver, entry, options.groupedRange.get(), passes, device, options) : this;
    }

    static int encodedLength(Call call, ArrayTable arrays) {
        return Slot.LENGTH + call.inputs().length + call.buffers().length + arrays.table.length;
    }

    /**
     * The result may be longer than {@link #encodedLength}, and is valid until this thread encodes again.
     *
     * @param timer receives the time of a queued launch; 0 for none
     */
    long[] encode(Call call, ArrayTable arrays, Result result, boolean mayQueue, TimeWanted timeWanted,
            long timer) {
        long[] inputs = call.inputs();
        Object[] buffers = call.buffers();
        int countsStart = Slot.LENGTH + inputs.length;
        int tableStart = countsStart + buffers.length;
        long[] encoded = scratch(encodedLength(call, arrays));
        encoded[Slot.DEVICE] = device.getIndex();
        encoded[Slot.DIMENSIONS] = range.getDims();
        for (int dimension = 0; dimension < 3; dimension++) {
            encoded[Slot.GLOBAL_SIZE + dimension] = range.getGlobalSize(dimension);
            encoded[Slot.LOCAL_SIZE + dimension] = Math.max(range.getLocalSize(dimension), 1);
        }
        encoded[Slot.PASSES] = passes;
        GroupSize given = options.badGroup == BadGroup.THROW ? GroupSize.GIVEN
                : options.badGroup == BadGroup.REPLACE ? GroupSize.PREFERRED : GroupSize.REQUIRED;
        encoded[Slot.GROUP_SIZE] = (hasGroupSize() ? given : GroupSize.OPEN).ordinal();
        encoded[Slot.TILING] = Settings.tiling().ordinal();
        // Hand-written code may use vector pointers, which need more alignment than a Java array has.
        encoded[Slot.ZERO_COPY] = Devices.zeroCopy(device) && options.handWritten == null ? 1 : 0;
        encoded[Slot.TUNING] = Settings.tuning().ordinal();
        encoded[Slot.COUNTS_BY_ARRAY] = result.countsByArray() ? 1 : 0;
        encoded[Slot.MAY_QUEUE] = mayQueue ? 1 : 0;
        encoded[Slot.TIME_WANTED] = timeWanted.ordinal();
        encoded[Slot.TIMER] = timer;
        encoded[Slot.HOST_THREADS] = Settings.fallback() ? CORES : 0;
        encoded[Slot.INPUTS_START] = Slot.LENGTH;
        encoded[Slot.INPUTS_LENGTH] = inputs.length;
        encoded[Slot.ARRAY_COUNTS_START] = countsStart;
        encoded[Slot.ARRAY_COUNTS_LENGTH] = buffers.length;
        encoded[Slot.TABLE_START] = tableStart;
        encoded[Slot.TABLE_LENGTH] = arrays.table.length;
        System.arraycopy(inputs, 0, encoded, Slot.LENGTH, inputs.length);
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            encoded[countsStart + buffer] = arrays.end(buffer) - arrays.start(buffer);
        }
        System.arraycopy(arrays.table, 0, encoded, tableStart, arrays.table.length);
        return encoded;
    }

    private static long[] scratch(int length) {
        if (length > SCRATCH_LENGTH) {
            return new long[length];
        }
        long[] scratch = SCRATCH.get();
        if (scratch == null) {
            scratch = new long[SCRATCH_LENGTH];
            SCRATCH.set(scratch);
        }
        return scratch;
    }
}
