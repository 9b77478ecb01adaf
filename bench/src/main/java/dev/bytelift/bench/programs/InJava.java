package dev.bytelift.bench.programs;

import java.math.BigInteger;
import java.util.stream.IntStream;

/** Runs a program with parallel streams: all of each launch, or as much as fits a time limit, evenly spread. */
public final class InJava {
    private static final int FEWEST_BLOCKS = 256;
    private static final int LARGEST_BLOCK = 1024;
    /** These many blocks run however late it is. */
    private static final int SURE_BLOCKS = 4;
    private static final double GOLDEN_RATIO = 0.6180339887;

    private final Program program;
    private final long nanosPerLaunch;
    private double share = 1;

    public InJava(Program program, double secondsPerLaunch) {
        this.program = program;
        nanosPerLaunch = (long) (secondsPerLaunch * 1e9);
    }

    public void reset() {
        program.written().forEach(each -> each.reset().run());
    }

    public void run() {
        double spent = 0;
        double whole = 0;
        for (Launch launch : program.launches()) {
            long start = System.nanoTime();
            double done = sample(launch);
            long nanos = System.nanoTime() - start;
            spent += nanos;
            whole += nanos / done;
        }
        share = spent / whole;
    }

    /** The last run's time over that of the whole job. */
    public double share() {
        return share;
    }

    /** Returns the share of the items that ran. */
    double sample(Launch launch) {
        int items = launch.items();
        int length = Math.max(1, Math.min(items / FEWEST_BLOCKS, LARGEST_BLOCK));
        int blocks = (items + length - 1) / length;
        long stride = stride(blocks);
        long start = System.nanoTime();
        return (double) IntStream.range(0, blocks).parallel().map(turn -> {
            if (turn >= SURE_BLOCKS && System.nanoTime() - start > nanosPerLaunch) {
                return 0;
            }
            // The last block comes first, since mistakes gather at the end of a range.
            int from = (int) ((blocks - 1 + turn * stride) % blocks) * length;
            int to = Math.min(from + length, items);
            runItems(launch, from, to);
            return to - from;
        }).sum() / items;
    }

    /** Steps of this length visit every block once, and any run of them is spread evenly. */
    private static long stride(int blocks) {
        long stride = (long) (blocks * GOLDEN_RATIO);
        while (!BigInteger.valueOf(stride).gcd(BigInteger.valueOf(blocks)).equals(BigInteger.ONE)) {
            stride++;
        }
        return stride;
    }

    void runItems(Launch launch, int from, int to) {
        Program own = (Program) program.clone();
        own.prepare(launch);
        int width = launch.size(0);
        int height = launch.size(1);
        int[] ids = own.getKernelState().getGlobalIds();
        for (int item = from; item < to;) {
            ids[1] = item / width % height;
            ids[2] = item / width / height;
            for (int x = item % width; x < width && item < to; x++, item++) {
                ids[0] = x;
                own.runInJava();
            }
        }
    }
}
