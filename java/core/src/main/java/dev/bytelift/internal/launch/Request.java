package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.host.Binding;
import java.util.Arrays;

/**
 * What a caller asks to run, and its encoding for the native library.
 */
record Request(Object receiver, String entry, Range range, int passes, Device device, Engine.BadGroup badGroup) {
    // A request: these, then the inputs, then the number of arrays in each buffer, then the ArrayTable.
    private static final int DEVICE = 0;
    private static final int DIMENSIONS = 1;
    private static final int GLOBAL_SIZE = 2;
    private static final int LOCAL_SIZE = 5;
    private static final int PASSES = 8;
    private static final int GROUP_SIZE = 9;
    private static final int TILING = 10;
    private static final int ZERO_COPY = 11;
    private static final int TUNING = 12;
    private static final int COUNTS_BY_ARRAY = 13;
    private static final int MAY_QUEUE = 14;
    private static final int TIME_WANTED = 15;
    private static final int TIMER = 16;
    private static final int INPUT_COUNT = 17;
    private static final int BUFFER_COUNT = 18;
    private static final int HOST_THREADS = 19;
    private static final int HEADER = 20;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** The native library copies a request on entry, so a thread can use one array for all that fit. */
    private static final ThreadLocal<long[]> SCRATCH = new ThreadLocal<>();
    private static final int SCRATCH_LENGTH = 256;

    private enum GroupSize { OPEN, GIVEN, PREFERRED, REQUIRED }

    /** In the order of the runtime's own. */
    enum TimeWanted { NO, ROUGHLY, EXACTLY }

    boolean isEmpty() {
        return passes == 0 || range.getGlobalSize(0) == 0 || range.getGlobalSize(1) == 0 || range.getGlobalSize(2) == 0;
    }

    boolean hasGroupSize() {
        return range.getLocalSize(0) != 0;
    }

    static int encodedLength(Call call, ArrayTable arrays) {
        return HEADER + call.inputs().length + call.buffers().length + arrays.table.length;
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
        int tableStart = HEADER + inputs.length + buffers.length;
        long[] encoded = scratch(encodedLength(call, arrays));
        encoded[DEVICE] = device.getIndex();
        encoded[DIMENSIONS] = range.getDims();
        for (int dimension = 0; dimension < 3; dimension++) {
            encoded[GLOBAL_SIZE + dimension] = range.getGlobalSize(dimension);
            encoded[LOCAL_SIZE + dimension] = Math.max(range.getLocalSize(dimension), 1);
        }
        encoded[PASSES] = passes;
        GroupSize given = badGroup == Engine.BadGroup.THROW ? GroupSize.GIVEN
                : badGroup == Engine.BadGroup.REPLACE ? GroupSize.PREFERRED : GroupSize.REQUIRED;
        encoded[GROUP_SIZE] = (hasGroupSize() ? given : GroupSize.OPEN).ordinal();
        encoded[TILING] = Settings.tiling().ordinal();
        // Hand-written code may use vector pointers, which need more alignment than a Java array has.
        encoded[ZERO_COPY] = Devices.zeroCopy(device) && !(receiver instanceof HandWritten) ? 1 : 0;
        encoded[TUNING] = Settings.tuning().ordinal();
        encoded[COUNTS_BY_ARRAY] = result.values.length > Result.LENGTH ? 1 : 0;
        encoded[MAY_QUEUE] = mayQueue ? 1 : 0;
        encoded[TIME_WANTED] = timeWanted.ordinal();
        encoded[TIMER] = timer;
        encoded[HOST_THREADS] = Settings.fallback() ? CORES : 0;
        encoded[INPUT_COUNT] = inputs.length;
        encoded[BUFFER_COUNT] = buffers.length;
        System.arraycopy(inputs, 0, encoded, HEADER, inputs.length);
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            encoded[HEADER + inputs.length + buffer] = arrays.end(buffer) - arrays.start(buffer);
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

    /** What the native library says about a launch. */
    static final class Result {
        private static final int LOCAL_SIZE = 0;
        private static final int VARIANT = 3;
        private static final int COMPLETED_PASSES = 4;
        private static final int BUILT = 5;
        private static final int NANOS = 6;
        private static final int BYTES = 10;
        private static final int IS_TUNING = 12;
        private static final int IS_QUEUED = 13;
        private static final int LENGTH = 14;

        // A failure:
        private static final int SITE = 0;
        private static final int FAILED_PASS = 1;
        private static final int GLOBAL_ID = 2;
        private static final int OPERANDS = 5;

        long[] values = new long[LENGTH];
        /** Null if the kernel did not fail. */
        long[] failure;

        /** Makes the launch count {@link #uploadedBytes}. Call it before the request is encoded. */
        void countByArray(ArrayTable table) {
            values = new long[LENGTH + table.arrays.length];
        }

        /** The bytes that went up from the array at {@code index} of the table. */
        long uploadedBytes(int index) {
            return values[LENGTH + index];
        }

        void copyFrom(Result other) {
            System.arraycopy(other.values, 0, values, 0, LENGTH);
        }

        boolean isQueued() {
            return values[IS_QUEUED] != 0;
        }

        long totalUploadedBytes() {
            return values[BYTES];
        }

        long totalDownloadedBytes() {
            return values[BYTES + 1];
        }

        int variant() {
            return (int) values[VARIANT];
        }

        int completedPasses() {
            return (int) values[COMPLETED_PASSES];
        }

        int[] localSize() {
            return new int[] {(int) values[LOCAL_SIZE], (int) values[LOCAL_SIZE + 1], (int) values[LOCAL_SIZE + 2]};
        }

        void countPassesFrom(int firstPass) {
            if (failure != null) {
                failure[FAILED_PASS] += firstPass;
            }
        }

        boolean built() {
            return values[BUILT] != 0;
        }

        LaunchReport report(Device device, long translateNanos) {
            return new LaunchReport(device, (int) values[LOCAL_SIZE], (int) values[LOCAL_SIZE + 1],
                    (int) values[LOCAL_SIZE + 2], translateNanos, values[NANOS], values[NANOS + 1], values[NANOS + 2],
                    values[NANOS + 3], new Transfers(totalUploadedBytes(), totalDownloadedBytes()),
                    values[IS_TUNING] != 0, 0);
        }

        /** The kernel's exception, or null. */
        Throwable failure(Binding binding) {
            if (failure == null) {
                return null;
            }
            int[] globalId = {(int) failure[GLOBAL_ID], (int) failure[GLOBAL_ID + 1], (int) failure[GLOBAL_ID + 2]};
            return binding.failure((int) failure[SITE], globalId, (int) failure[FAILED_PASS],
                    Arrays.copyOfRange(failure, OPERANDS, failure.length));
        }
    }
}
