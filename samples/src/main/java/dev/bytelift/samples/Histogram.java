package dev.bytelift.samples;

import dev.bytelift.Atomics;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import java.util.Arrays;

/** Each work group counts in its own local memory, then adds its counts to the total. */
public final class Histogram extends Kernel {
    private static final int BINS = 16;
    private static final int GROUP_SIZE = 64;

    private final byte[] data;
    private final int[] totals = new int[BINS];
    @Local
    private final int[] counts = new int[BINS];

    private Histogram(byte[] data) {
        this.data = data;
    }

    @Override
    public void run() {
        Atomics.add(counts, Byte.toUnsignedInt(data[getGlobalId()]) / BINS, 1);
        localBarrier();
        if (getLocalId() < BINS) {
            Atomics.add(totals, getLocalId(), counts[getLocalId()]);
        }
    }

    public static void main(String[] arguments) {
        byte[] data = new byte[1 << 16];
        for (int i = 0; i < data.length; i++) {
            data[i] = (byte) Math.sqrt(i);
        }
        Histogram histogram = new Histogram(data);
        histogram.execute(Range.create(data.length, GROUP_SIZE));
        System.out.println(Arrays.toString(histogram.totals));
    }
}
