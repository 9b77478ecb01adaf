package dev.bytelift.bench.programs;

import dev.bytelift.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A workload that is written once, as a kernel for Aparapi, and whose data stays on the device. Its constructor makes
 * the arrays and lists the launches. In Bytelift's JVMs the superclass is the drop-in's, and elsewhere Aparapi's own.
 */
public abstract class Program extends com.aparapi.Kernel {
    private final List<Launch> launches = new ArrayList<>();
    private final List<Written> written = new ArrayList<>();
    private int seed;

    /** An array that kernels write, and how to give it its first values. NaN stands for "not yet written". */
    record Written(Object array, Runnable reset) {
    }

    /** Values from -1 up to 1, which kernels only read. */
    protected final float[] input(int length) {
        return Noise.fill(new float[length], ++seed);
    }

    protected final double[] inputDoubles(int length) {
        return Noise.fill(new double[length], ++seed);
    }

    protected final byte[] inputBytes(int length) {
        return Noise.fill(new byte[length], ++seed);
    }

    /** Values from 0 up to the bound. */
    protected final int[] inputInts(int length, int bound) {
        return Noise.fill(new int[length], ++seed, bound);
    }

    /** An input that kernels also write. Runs follow each other, so its values must neither overflow nor vanish. */
    protected final float[] updated(int length) {
        float[] array = new float[length];
        int own = ++seed;
        return written(array, () -> Noise.fill(array, own));
    }

    /** An array of which a run writes every element. */
    protected final float[] output(int length) {
        float[] array = new float[length];
        return written(array, () -> Arrays.fill(array, Float.NaN));
    }

    protected final double[] outputDoubles(int length) {
        double[] array = new double[length];
        return written(array, () -> Arrays.fill(array, Double.NaN));
    }

    protected final byte[] outputBytes(int length) {
        byte[] array = new byte[length];
        return written(array, () -> Arrays.fill(array, (byte) 0));
    }

    /** An output that starts as zeros, to be added to or written in part. */
    protected final float[] zeros(int length) {
        float[] array = new float[length];
        return written(array, () -> Arrays.fill(array, 0));
    }

    protected final int[] zeroInts(int length) {
        int[] array = new int[length];
        return written(array, () -> Arrays.fill(array, 0));
    }

    private <A> A written(A array, Runnable reset) {
        written.add(new Written(array, reset));
        return array;
    }

    /** Adds a launch of {@code run()}. */
    protected final void launch(Range range) {
        add(new Launch(0, 0, range));
    }

    /** What plain Java does for one item. A kernel with barriers gives the plain loop that it stands for. */
    protected void runInJava() {
        run();
    }

    /** The error allowed in a contender with Java's arithmetic, relative to a value or to its array's usual size. */
    protected double tolerance() {
        return 0;
    }

    /** Whether several items write one element, so that a sample of them proves nothing. */
    protected boolean itemsCollide() {
        return false;
    }

    final void add(Launch launch) {
        launches.add(launch);
    }

    final List<Launch> launches() {
        return launches;
    }

    final List<Written> written() {
        return written;
    }

    /** Sets the fields that differ between launches. */
    void prepare(Launch launch) {
    }

    /** The code of one stage alone. */
    Runnable body(int stage) {
        return this::run;
    }
}
