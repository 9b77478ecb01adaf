package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Devices;
import java.util.Arrays;

/**
 * A kernel over a grid that cannot fail, so that one device thread may run several of its work items. The grid's sides
 * are odd, and on a GPU long enough for the largest tiles.
 */
public abstract class Sheet extends Kernel {
    protected static final int WIDTH = Device.getDefault().getType() == Device.Type.GPU ? 2083 : 283;
    protected static final int HEIGHT = Device.getDefault().getType() == Device.Type.GPU ? 2053 : 21;
    private static final int MARGIN = 4096;

    protected final int[] data = sample(64);
    protected int p = 3;
    protected int q = 10;
    private final long[] results = new long[WIDTH * HEIGHT + MARGIN];

    protected Sheet() {
    }

    protected abstract long cell(int x, int y);

    @Override
    public final void run() {
        // Adding shows up an item that runs twice.
        results[getGlobalId(1) * WIDTH + getGlobalId(0)] += cell(getGlobalId(0), getGlobalId(1)) * 2 + 1;
    }

    /** Launches over part of the grid. The part has the JVM's values, and the rest is untouched. */
    public final void assertAgrees(int width, int height) {
        Arrays.fill(results, 0);
        execute(Range.create2D(width, height));
        Devices.assertRanOnDevice(this);
        long[] expected = new long[results.length];
        Arrays.parallelSetAll(expected,
                at -> at % WIDTH < width && at / WIDTH < height ? cell(at % WIDTH, at / WIDTH) * 2 + 1 : 0);
        int at = Arrays.mismatch(expected, results);
        assertEquals(-1, at, () -> "x = " + at % WIDTH + ", y = " + at / WIDTH + " in " + width + " by " + height);
    }

    public final void assertAgrees() {
        assertAgrees(WIDTH, HEIGHT);
    }
}
