package dev.bytelift.tests.random;

import dev.bytelift.Kernel;
import dev.bytelift.Range;

/**
 * What random programs extend. One instance is launched on the device. Another has an oracle, which calls its items
 * as plain Java and stands in for ids and barriers.
 */
public abstract class RandomKernel extends Kernel {
    static final int OWN_AT_START = 11;

    protected final Stock stock;
    protected final int width;
    protected final int height;
    protected final int depth;
    /** The length of other inner loops. */
    protected final int breadth;
    protected final int cells;
    /** A divisor of the height. */
    protected final int band;
    /** A small number, from 1. */
    protected final int radius;
    protected final int p;
    protected final int q;
    protected final int divisor;
    protected final long wideDivisor;
    protected final float scale;
    protected final boolean flag;
    /** The cell whose item should fail, or -1. */
    protected final int poison;
    protected final int[] data;
    protected final int[] divisors;
    // The launch's values, not constants. Adding far and then back wraps twice, and so does multiplying by half and 2.
    protected int zero;
    protected int far = Integer.MAX_VALUE - 9;
    protected int back = -far;
    protected int half = Integer.MIN_VALUE;
    /** Each work item has its own copy. */
    protected int own = OWN_AT_START;

    Oracle oracle;

    protected RandomKernel(Scene scene) {
        stock = new Stock(scene);
        width = scene.width();
        height = scene.height();
        depth = scene.depth();
        breadth = scene.breadth();
        cells = width * height;
        band = height % 3 == 0 ? 3 : height % 4 == 0 ? 4 : height % 2 == 0 ? 2 : 1;
        radius = stock.any(1, 1, 2, 3);
        p = stock.any(0, 1, 2, 3, 3, 5, 6, -7);
        q = stock.any(10, 64, 1000, -1, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE);
        divisor = stock.badPlace(4) == 0 ? 0
                : stock.any(1, -1, 2, 3, 7, -7, 10, 64, 641, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE);
        wideDivisor = (long) stock.any(1, -1, 3, -10, 1_000_003, Integer.MIN_VALUE) << stock.any(0, 0, 1, 32);
        scale = stock.any(0, 1, 3, 7, -9) / 3f;
        flag = stock.any(0, 1) == 1;
        poison = stock.badPlace(cells);
        data = stock.sound(new int[64]);
        divisors = stock.divisors(64);
    }

    protected abstract Range range();

    protected final int id(int dimension) {
        return oracle == null ? getGlobalId(dimension) : oracle.id(dimension);
    }

    protected final int size(int dimension) {
        return oracle == null ? getGlobalSize(dimension) : oracle.range.getGlobalSize(dimension);
    }

    protected final int localId(int dimension) {
        return oracle == null ? getLocalId(dimension) : id(dimension) % localSize(dimension);
    }

    protected final int localSize(int dimension) {
        return oracle == null ? getLocalSize(dimension) : oracle.range.getLocalSize(dimension);
    }

    protected final int groupId(int dimension) {
        return oracle == null ? getGroupId(dimension) : id(dimension) / localSize(dimension);
    }

    protected final int pass() {
        return oracle == null ? getPassId() : oracle.pass;
    }

    protected final void meet() {
        if (oracle == null) {
            localBarrier();
        } else {
            oracle.meet();
        }
    }

    protected final void meetGlobally() {
        if (oracle == null) {
            globalBarrier();
        } else {
            oracle.meet();
        }
    }

    /** Follows each store to the host's data, so that the oracle knows what a failed launch may leave there. */
    protected final void wrote(Object array, int index) {
        if (oracle != null) {
            oracle.noteWrite(array, index);
        }
    }
}
