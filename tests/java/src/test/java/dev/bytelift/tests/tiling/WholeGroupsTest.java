package dev.bytelift.tests.tiling;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.bytelift.Atomics;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Kernels that their authors tiled. On a CPU, one thread runs each of their groups. */
class WholeGroupsTest {
    private static final int GROUP = 32;
    private static final int ITEMS = 3 * GROUP;
    private static final String IN_VECTORS = "Schedule: groups=1 lanes=(8|16)";
    private static final String IN_TURN = "Schedule: groups=1 lanes=1 ";

    @RegisterExtension
    final Variants variants = new Variants();

    private final float[] in = Variants.reals(ITEMS);
    private final float[] out = new float[ITEMS];

    private void assertRanOnCpuAs(String schedule) {
        if (Variants.AS_ON_GPU) {
            variants.assertNoSourceHas("Schedule:");
        } else {
            variants.assertSomeSourceHas(schedule);
        }
    }

    @Test
    void aDoubleBufferedScanNeedsNoChecks() {
        variants.assertAgree(new Kernel() {
            @Local final float[] sums = new float[2 * GROUP];

            @Override
            public void run() {
                int item = getLocalId();
                int side = 0;
                sums[item] = in[getGlobalId()];
                localBarrier();
                for (int offset = 1; offset < GROUP; offset *= 2) {
                    int from = side * GROUP + item;
                    side = 1 - side;
                    float before = item < offset ? 0 : sums[(1 - side) * GROUP + item - offset];
                    sums[side * GROUP + item] = sums[from] + before;
                    localBarrier();
                }
                out[getGlobalId()] = sums[side * GROUP + item];
            }
        }, Range.create(ITEMS, GROUP), out);
        assertRanOnCpuAs(IN_VECTORS);
        variants.assertNoSourceHas("record_failure");
    }

    @Test
    void valuesAndScratchOutliveBarriersInThreeDimensions() {
        variants.assertAgree(new Kernel() {
            @Local final float[] tile = new float[GROUP];

            @Override
            public void run() {
                int item = (getLocalId(2) * 2 + getLocalId(1)) * 8 + getLocalId(0);
                int cell = (getGlobalId(2) * 2 + getGlobalId(1)) * 8 + getGlobalId(0);
                float[] own = new float[2];
                float value = in[cell];
                boolean isPositive = value > 0;
                for (int round = 0; round <= getGroupId(2); round++) {
                    tile[item] = value;
                    localBarrier();
                    own[(item + round) & 1] += tile[GROUP - 1 - item];
                    value = isPositive ? value * 2 : value - own[0];
                    localBarrier();
                }
                if (item % 5 == 0) {
                    return;
                }
                out[cell] = value + own[0] - 3 * own[1];
            }
        }, Range.create3D(8, 2, 6, 8, 2, 2), out);
        assertRanOnCpuAs(IN_VECTORS);
    }

    @Test
    void itemsThatReadAnAtomicTakeTurns() {
        variants.assertAgree(new Kernel() {
            @Local final int[] next = new int[1];

            @Override
            public void run() {
                int ticket = Atomics.add(next, 0, 1);
                out[getGroupId() * GROUP + ticket] = ticket;
            }
        }, Range.create(ITEMS, GROUP), out);
        assertRanOnCpuAs(IN_TURN);
        variants.assertNoSourceHas(IN_VECTORS);
    }

    @Test
    void itemsThatLeaveBeforeABarrierKeepTheirOwnThreads() {
        variants.assertAgree(new Kernel() {
            @Local final float[] tile = new float[GROUP];

            @Override
            public void run() {
                if (getLocalId() % 3 == 0) {
                    return;
                }
                tile[getLocalId()] = in[getGlobalId()];
                localBarrier();
                out[getGlobalId()] = tile[GROUP - 1 - getLocalId()];
            }
        }, Range.create(ITEMS, GROUP), out);
        variants.assertNoSourceHas("Schedule:");
    }

    @Test
    void noItemPassesTheBarrierAfterAFailure() {
        int[] order = IntStream.range(0, GROUP).map(item -> item == 21 ? GROUP : item ^ 5).toArray();
        variants.assertFailAlike(new Kernel() {
            @Local final float[] tile = new float[GROUP];

            @Override
            public void run() {
                for (int round = 0; round < in.length; round++) {
                    localBarrier();
                    if (round == 3) {
                        out[getLocalId()] = 1;
                    }
                    tile[round == 2 ? order[getLocalId()] : getLocalId()] += in[round];
                }
            }
        }, Range.create(GROUP, GROUP));
        assertArrayEquals(new float[ITEMS], out);
        assertRanOnCpuAs(IN_VECTORS);
    }
}
