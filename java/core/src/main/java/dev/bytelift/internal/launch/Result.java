package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.Transfers;
import dev.bytelift.internal.Layout;
import dev.bytelift.internal.host.Binding;
import java.util.Arrays;

/** What the native library says about a launch. */
final class Result {
    /** After these may come the bytes uploaded from each array. */
    @Layout("ResultSlot")
    private static final class Slot {
        static final int LOCAL_SIZE = 0;
        static final int VARIANT = 3;
        static final int COMPLETED_PASSES = 4;
        static final int BUILT = 5;
        static final int BUILD_NANOS = 6;
        static final int UPLOAD_NANOS = 7;
        static final int KERNEL_NANOS = 8;
        static final int DOWNLOAD_NANOS = 9;
        static final int UPLOADED_BYTES = 10;
        static final int DOWNLOADED_BYTES = 11;
        static final int IS_TUNING = 12;
        static final int IS_QUEUED = 13;
        static final int LENGTH = 14;
    }

    /** The operands fill the rest. */
    @Layout("FailureSlot")
    private static final class FailureSlot {
        static final int SITE = 0;
        static final int PASS = 1;
        static final int GLOBAL_ID = 2;
        static final int OPERANDS = 5;
    }

    long[] values = new long[Slot.LENGTH];
    /** Null if the kernel did not fail. */
    long[] failure;

    /** Makes the launch count {@link #uploadedBytes}. Call it before the request is encoded. */
    void countByArray(ArrayTable table) {
        values = new long[Slot.LENGTH + table.arrays.length];
    }

    boolean countsByArray() {
        return values.length > Slot.LENGTH;
    }

    /** The bytes that went up from the array at {@code index} of the table. */
    long uploadedBytes(int index) {
        return values[Slot.LENGTH + index];
    }

    void copyFrom(Result other) {
        System.arraycopy(other.values, 0, values, 0, Slot.LENGTH);
    }

    boolean isQueued() {
        return values[Slot.IS_QUEUED] != 0;
    }

    long totalUploadedBytes() {
        return values[Slot.UPLOADED_BYTES];
    }

    long totalDownloadedBytes() {
        return values[Slot.DOWNLOADED_BYTES];
    }

    int variant() {
        return (int) values[Slot.VARIANT];
    }

    int completedPasses() {
        return (int) values[Slot.COMPLETED_PASSES];
    }

    int[] localSize() {
        return threeInts(values, Slot.LOCAL_SIZE);
    }

    void countPassesFrom(int firstPass) {
        if (failure != null) {
            failure[FailureSlot.PASS] += firstPass;
        }
    }

    boolean built() {
        return values[Slot.BUILT] != 0;
    }

    LaunchReport report(Device device, long translateNanos) {
        int[] local = localSize();
        return new LaunchReport(device, local[0], local[1], local[2], translateNanos, values[Slot.BUILD_NANOS],
                values[Slot.UPLOAD_NANOS], values[Slot.KERNEL_NANOS], values[Slot.DOWNLOAD_NANOS],
                new Transfers(totalUploadedBytes(), totalDownloadedBytes()), values[Slot.IS_TUNING] != 0, 0);
    }

    /** The kernel's exception, or null. */
    Throwable failure(Binding binding) {
        if (failure == null) {
            return null;
        }
        return binding.failure((int) failure[FailureSlot.SITE], threeInts(failure, FailureSlot.GLOBAL_ID),
                (int) failure[FailureSlot.PASS], Arrays.copyOfRange(failure, FailureSlot.OPERANDS, failure.length));
    }

    private static int[] threeInts(long[] longs, int first) {
        return new int[] {(int) longs[first], (int) longs[first + 1], (int) longs[first + 2]};
    }
}
