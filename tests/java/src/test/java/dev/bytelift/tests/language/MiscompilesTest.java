package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Devices;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels that some driver gets wrong or crashes on when they are emitted plainly. See docs/drivers.md. */
@Timeout(120)
class MiscompilesTest {
    private static final int ITEMS = 64;
    private static final int GROUP = 16;

    private abstract static class Case extends Kernel {
        @Local
        final int[] cells = new int[4 * GROUP];
        final int[] input = sample(ITEMS);
        final int[] output = sample(4 * ITEMS);
    }

    private static void agree(Range range, int passes, Supplier<Case> factory) {
        Case onJvm = factory.get();
        onJvm.execute(range.on(Device.jvm()), passes);
        Case onDevice = factory.get();
        onDevice.execute(range, passes);
        Devices.assertRanOnDevice(onDevice);
        assertArrayEquals(onJvm.output, onDevice.output);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "1, 4, 1", "1, 1, 4", "1, 2, 2", "2, 1, 2"})
    void eachItemRunsOnceInNarrowGroups(int width, int height, int depth) {
        agree(Range.create3D(4, 4, 4, width, height, depth), 1, () -> new Case() {
            @Override
            public void run() {
                int i = (getGlobalId(2) * 4 + getGlobalId(1)) * 4 + getGlobalId(0);
                output[i] += 1;
                for (int round = 0; round < (input[0] & 3) + getGroupId(); round++) {
                    globalBarrier();
                    output[i] += 10;
                }
                output[i] += 100;
            }
        });
    }

    @Test
    void oneTestBeforeSeveralBarriersOfALoopThatMayNotRun() {
        agree(Range.create(ITEMS, 4), 1, () -> new Case() {
            @Local
            final float[] sums = new float[4];

            @Override
            public void run() {
                int lane = getLocalId();
                float total = getGlobalId() * 100;
                for (int round = 0; round < (getGroupId() & 3); round++) {
                    sums[lane] = 2;
                    localBarrier();
                    if (lane < 2) {
                        sums[lane] += sums[lane + 2];
                    }
                    localBarrier();
                    if (lane < 1) {
                        sums[lane] += sums[lane + 1];
                    }
                    if (getPassId() == 1) {
                        output[ITEMS + getGlobalId()] = 1;
                    }
                    localBarrier();
                    float sum = sums[0];
                    if (getPassId() == 1) {
                        output[2 * ITEMS + getGlobalId()] = 1;
                    }
                    localBarrier();
                    total += sum;
                }
                output[getGlobalId()] = (int) total;
            }
        });
    }

    @Test
    void nestedBranchesThatEndAtABarrier() {
        agree(Range.create(ITEMS, GROUP), 2, () -> new Case() {
            @Override
            public void run() {
                int lane = getLocalId();
                for (int round = 0; round < (input[0] & 3) + 2; round++) {
                    if (getPassId() != 0) {
                        for (int at = lane; at < (input[1] & 31) + round; at += GROUP) {
                            cells[at & 63] += input[at & 63];
                        }
                    } else {
                        for (int at = lane; at < (input[2] & 31) + round; at += GROUP) {
                            cells[at + 1 & 63] ^= at;
                        }
                    }
                    localBarrier();
                    output[getGlobalId()] += cells[GROUP - 1 - lane & 63];
                    localBarrier();
                }
            }
        });
    }

    @Test
    void anEndlessLoopThatNeverRuns() {
        agree(Range.create(ITEMS, GROUP), 1, () -> new Case() {
            @Override
            public void run() {
                int i = getGlobalId();
                int value = i;
                if (i % 3 != 0) {
                    boolean waits = getPassId() == 1;
                    while (waits) {
                        value++;
                    }
                    value = input[i] / 7;
                }
                output[ITEMS + i] = value;
                globalBarrier();
                output[i] = value + output[ITEMS + (i ^ 1)];
            }
        });
    }

    @Test
    void aValueOutlivesTheMemoryThatItCameFrom() {
        agree(Range.create(ITEMS, GROUP), 1, () -> new Case() {
            @Override
            public void run() {
                int i = getGlobalId();
                int old = output[i];
                cells[getLocalId()] = input[i];
                output[i] = 5;
                localBarrier();
                int others = cells[GROUP - 1 - getLocalId()];
                localBarrier();
                cells[getLocalId()] = 7;
                localBarrier();
                output[ITEMS + i] = old + others * cells[0];
            }
        });
    }
}
