package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGlobalId;
import static dev.bytelift.internal.threads.WorkItem.getGroupId;
import static dev.bytelift.internal.threads.WorkItem.getNumGroups;
import static dev.bytelift.internal.threads.WorkItem.getPassId;

import dev.bytelift.Atomics;
import dev.bytelift.Device;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/**
 * Counts how often each bin comes up. A bin out of range is used on the user's own array, for the JVM's exception.
 *
 * @param <R> the result
 */
public final class Histogram<R> extends Job<R> {
    private static final int CHUNKS_PER_CORE = 4;
    /** Rows this many ints apart share no cache line. */
    private static final int ROW_GAP = 16;

    private final int size;
    private final Source bins;
    private final int[] counts;
    private final R result;

    private Histogram(int size, Source bins, int[] counts, R result) {
        this.size = size;
        this.bins = bins;
        this.counts = counts;
        this.result = result;
    }

    public static Job<Void> into(int size, IntUnaryOperator bin, int[] counts) {
        Sizes.requireCount("the size", size);
        return new Histogram<>(size, Source.ofInts(bin), Objects.requireNonNull(counts, "counts"), null);
    }

    public static Job<int[]> of(int[] values, int bins) {
        Values elements = Values.of(values, "values");
        Sizes.requireCount("the number of bins", bins);
        int[] counts = new int[bins];
        return new Histogram<>(values.length, elements, counts, counts);
    }

    @Override
    Launch serially(Device device) {
        int stride = (int) Math.min((long) counts.length + ROW_GAP, Integer.MAX_VALUE);
        // The rows together are no longer than the input, unless there is only one.
        int chunks = Math.max(1, Math.min(device.getMaxComputeUnits() * CHUNKS_PER_CORE, size / stride));
        int[] rows = new int[(chunks - 1) * stride + counts.length];
        return Launch.ofChunks(new Serial(size, Sizes.parts(size, chunks), bins, counts, stride, rows), chunks, 2);
    }

    @Override
    Launch inGroups(Device device) {
        Launch counting = Launch.ofItems(new Element(bins, counts), size);
        return result != null ? counting : counting.after(Launch.ofItems(new Clearing(counts), counts.length));
    }

    @Override
    R result() {
        return result;
    }

    /** Each chunk counts into a row of its own, and then adds up some of the columns. */
    record Serial(int size, int span, Source bins, int[] counts, int stride, int[] rows) implements LibraryKernel {
        void run() {
            if (getPassId() == 0) {
                count(getGroupId());
            } else {
                addUp(getGroupId(), getNumGroups());
            }
        }

        private void count(int chunk) {
            int row = chunk * stride;
            for (int bin = 0; bin < counts.length; bin++) {
                rows[row + bin] = 0;
            }
            int end = (int) Math.min((chunk + 1L) * span, size);
            for (int index = (int) Math.min((long) chunk * span, size); index < end; index++) {
                int bin = (int) bins.get(index);
                if (bin >= 0 && bin < counts.length) {
                    rows[row + bin]++;
                } else {
                    counts[bin]++;
                }
            }
        }

        private void addUp(int chunk, int chunks) {
            int end = (int) ((chunk + 1L) * counts.length / chunks);
            for (int bin = (int) ((long) chunk * counts.length / chunks); bin < end; bin++) {
                int sum = 0;
                for (int row = 0; row < chunks; row++) {
                    sum += rows[row * stride + bin];
                }
                counts[bin] = sum;
            }
        }

        @Override
        public int scratchLength(Object array) {
            return array == rows ? rows.length : -1;
        }

        @Override
        public Class<?> delegateClass() {
            return bins.code();
        }
    }

    record Clearing(int[] counts) implements LibraryKernel {
        void run() {
            counts[getGlobalId()] = 0;
        }
    }

    record Element(Source bins, int[] counts) implements LibraryKernel {
        void run() {
            Atomics.add(counts, (int) bins.get(getGlobalId()), 1);
        }

        @Override
        public Class<?> delegateClass() {
            return bins.code();
        }
    }
}
