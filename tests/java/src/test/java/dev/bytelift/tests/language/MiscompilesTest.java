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
import org.junit.jupiter.params.provider.ValueSource;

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

    /** The widths leave a remainder for a second, narrower vector loop. */
    @ParameterizedTest
    @ValueSource(ints = {56, 250})
    void aCounterIsBothAnIndexAndAValue(int width) {
        class Ramps extends Kernel {
            final int[] starts = {0, 256, 512, 768};
            final byte[] ramps = new byte[3 * 1024];

            @Override
            public void run() {
                int start = starts[getGlobalId()];
                for (int k = 0; k < width; k++) {
                    ramps[start + k] = (byte) (3.3f * k);
                }
                for (int k = 0, column = 0; k < width; k++, column++) {
                    ramps[start + 1024 + k] = (byte) (column * column >> 7);
                }
                for (long k = 0; k < width; k++) {
                    ramps[start + 2048 + (int) k] = (byte) (0.7 * (int) k);
                }
            }
        }
        Ramps onJvm = new Ramps();
        onJvm.execute(Range.create(4).on(Device.jvm()));
        Ramps onDevice = new Ramps();
        onDevice.execute(4);
        Devices.assertRanOnDevice(onDevice);
        assertArrayEquals(onJvm.ramps, onDevice.ramps);
    }

    @ParameterizedTest
    @ValueSource(ints = {56, 250})
    void aLocalIdIsBothAnIndexAndAValue(int width) {
        class Ramps extends Kernel {
            final byte[] ramps = new byte[1024];
            final int pitch = ramps.length / 4;

            @Override
            public void run() {
                ramps[getGroupId() * pitch + getLocalId()] = (byte) (3.3f * getLocalId());
            }
        }
        Ramps onJvm = new Ramps();
        onJvm.execute(Range.create(4 * width, width).on(Device.jvm()));
        Ramps onDevice = new Ramps();
        onDevice.execute(Range.create(4 * width, width));
        Devices.assertRanOnDevice(onDevice);
        assertArrayEquals(onJvm.ramps, onDevice.ramps);
    }

    @Test
    void aGatherSeesAStoreThatIsOverwrittenLater() {
        agree(Range.create(ITEMS, 8), 1, () -> new Case() {
            @Override
            public void run() {
                int lane = getLocalId();
                int value = input[getGlobalId()];
                for (int round = 0; round < 2; round++) {
                    cells[lane] = value;
                    localBarrier();
                    if (lane % 4 != 1) {
                        value += cells[7 - lane];
                    }
                    localBarrier();
                }
                output[getGlobalId()] = value;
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

    @Test
    void anItemKeepsItsPlaceInAReductionThatSomeGroupsSkip() {
        agree(Range.create2D(3 * GROUP, 4, GROUP, 2), 1, () -> new Case() {
            @Local
            final float[] sums = new float[2 * GROUP];

            @Override
            public void run() {
                int cell = getGlobalId(1) * 3 * GROUP + getGlobalId(0);
                int lane = getLocalId(1) * getLocalSize(0) + getLocalId(0);
                int members = getLocalSize(0) * getLocalSize(1);
                float total = cell;
                if ((getGroupId(1) * 3 + getGroupId(0)) % 2 == 0) {
                    sums[lane] = cell + 1;
                    localBarrier();
                    for (int half = members / 2; half > 0; half /= 2) {
                        if (lane < half) {
                            sums[lane] += sums[lane + half];
                        }
                        localBarrier();
                    }
                    total += sums[0];
                    localBarrier();
                }
                output[cell] = (int) total + lane;
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {9 - Integer.MAX_VALUE})
    void anIndexWrapsBackIntoItsArray(int back) {
        agree(Range.create(ITEMS), 1, () -> new Case() {
            @Override
            public void run() {
                int i = getGlobalId();
                int at = (input[i] & 31) + (Integer.MAX_VALUE - 9);
                output[i] = input[at + back] + 3 * input[at + 16 + back] + 5 * input[at + 32 + back];
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {37, 48, 64})
    void aCounterWrapsBeforeItReachesItsBound(int length) {
        agree(Range.create(ITEMS), 1, () -> new Case() {
            @Override
            public void run() {
                int i = getGlobalId();
                int alternating = 0;
                for (int j = length & 128; j < Integer.MAX_VALUE - 9; j += 920_350_134) {
                    alternating = input[(j >>> 20) % length] - alternating;
                }
                int steps = 0;
                for (int j = Integer.MAX_VALUE - length - (i & 7); j + 3 > 0; j += 2) {
                    steps = steps * 3 + input[j & 31];
                }
                int single = 0;
                for (int j = Integer.MAX_VALUE - length; j > length; j++) {
                    single = single * 3 + input[j & 31];
                }
                output[i] = alternating + 31 * steps + 961 * single;
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 7, 19})
    void anIntWrapsInALoopBeforeItIsWidened(int turns) {
        agree(Range.create(ITEMS), 1, () -> new Case() {
            @Override
            public void run() {
                int i = getGlobalId();
                int low = Integer.MIN_VALUE + (input[i] & 7);
                long falling = 0;
                for (int turn = 0; turn < turns; turn++) {
                    falling += (long) (low - turn) / 3;
                }
                long rising = 0;
                for (int turn = 0; turn < turns; turn++) {
                    rising = rising * 3 + (~low + turn);
                }
                long unsigned = 0;
                for (int turn = 0; turn < turns; turn++) {
                    unsigned += Integer.toUnsignedLong((input[i] & 7) - turn) / 3;
                }
                long distance = 0;
                for (int turn = 0; turn < turns; turn++) {
                    distance += Math.abs((long) (low - turn)) / 3;
                }
                output[i] = (int) (falling >> 16);
                output[ITEMS + i] = (int) (rising >> 16);
                output[2 * ITEMS + i] = (int) (unsigned >> 16);
                output[3 * ITEMS + i] = (int) (distance >> 16);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"3, -2147483647", "5, 1073741825", "7, -1073741823", "19, 1431655766", "19, -2147483647"})
    void anIndexWrapsInALoop(int turns, int stride) {
        agree(Range.create(ITEMS), 1, () -> new Case() {
            @Override
            public void run() {
                int i = getGlobalId();
                int start = input[i] & 31;
                for (int turn = 0; turn < turns; turn++) {
                    int at = start + turn * stride;
                    if (at >= 0 && at < ITEMS) {
                        output[i] += input[at];
                    }
                }
                int low = Integer.MIN_VALUE + start;
                int high = Integer.MAX_VALUE - (input[i] >>> 30);
                int sum = 0;
                for (int turn = 0; turn < turns; turn++) {
                    sum = sum * 3 + input[low - (high - turn)];
                }
                output[ITEMS + i] = sum;
                int walked = 0;
                for (int turn = 0, at = start; turn < turns; turn++, at += stride) {
                    walked = walked * 3 + (at >= 0 && at < ITEMS ? input[at] : 1);
                }
                output[2 * ITEMS + i] = walked;
                int narrow = 0;
                for (int turn = 0; turn < turns; turn++) {
                    narrow = narrow * 3 + (short) (Short.MAX_VALUE - (start & 7) + turn);
                    narrow += input[((byte) (Byte.MAX_VALUE - (start & 7) + turn) >> 2) + 32];
                }
                output[3 * ITEMS + i] = narrow;
            }
        });
    }
}
