package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Device;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Devices;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Barriers in loops, branches and calls, and failures among them, which must not hang the group. */
@Timeout(120)
class BarriersTest {
    private static final int GROUP = 16;
    private static final int ITEMS = 64;

    private static final class Scan extends Kernel {
        @Local
        final int[] front = new int[GROUP];
        @Local
        final int[] back = new int[GROUP];
        final int[] input = sample(ITEMS);
        final int[] output = new int[ITEMS];
        /** By item: what to divide by at the start, where to read in the loop, and where to read at the end. */
        final int[] divisors = new int[ITEMS];
        final int[] midway = new int[ITEMS];
        final int[] late = new int[ITEMS];
        final int[] zero = {0};

        Scan() {
            Arrays.fill(divisors, 1);
        }

        void step(int[] from, int[] to, int distance) {
            int id = getLocalId();
            int extra = distance == 4 ? zero[midway[getGlobalId()]] : 0;
            to[id] = from[id] + (id >= distance ? from[id - distance] : 0) + extra;
            localBarrier();
        }

        @Override
        public void run() {
            int i = getGlobalId();
            int[] from = front;
            int[] to = back;
            from[getLocalId()] = input[i] / divisors[i];
            localBarrier();
            for (int distance = 1; distance < getLocalSize(); distance *= 2) {
                step(from, to, distance);
                int[] swapped = from;
                from = to;
                to = swapped;
            }
            int sum = from[getLocalId()];
            if (getGroupId() % 2 == 1) {
                to[getLocalId()] = sum;
                localBarrier();
                sum = to[GROUP - 1 - getLocalId()];
            }
            output[i] = sum + zero[late[i]];
        }

        void assertWorks() {
            Arrays.fill(output, 0);
            execute(Range.create(ITEMS, GROUP));
            Devices.assertRanOnDevice(this);
            for (int i = 0; i < ITEMS; i++) {
                int start = i / GROUP * GROUP;
                int last = i / GROUP % 2 == 1 ? GROUP - 1 - i % GROUP : i % GROUP;
                assertEquals(Arrays.stream(input, start, start + last + 1).sum(), output[i], "item " + i);
            }
        }
    }

    private static void assertFails(Kernel kernel, int item, String expected) {
        Throwable thrown = assertThrows(RuntimeException.class, () -> kernel.execute(Range.create(ITEMS, GROUP)));
        assertEquals(expected, thrown.toString());
        assertEquals(item, FailedWorkItem.of(thrown).get().getGlobalId());
        Devices.assertRanOnDevice(kernel);
    }

    private static String outOfBounds(int index, int length) {
        return "java.lang.ArrayIndexOutOfBoundsException: Index " + index + " out of bounds for length " + length;
    }

    @Test
    void failuresBeforeBetweenAndAfterBarriers() {
        Scan scan = new Scan();
        scan.assertWorks();
        for (int item : new int[] {0, 21, ITEMS - 1}) {
            scan.divisors[item] = 0;
            assertFails(scan, item, "java.lang.ArithmeticException: / by zero");
            scan.divisors[item] = 1;
            scan.midway[item] = 1 << 30;
            assertFails(scan, item, outOfBounds(1 << 30, 1));
            scan.midway[item] = 0;
            scan.late[item] = -1;
            assertFails(scan, item, outOfBounds(-1, 1));
            scan.late[item] = 0;
            scan.assertWorks();
        }
    }

    /** Goes round until the group agrees to stop, so a failed item cannot know what comes next by itself. */
    private static final class Settle extends Kernel {
        @Local
        final int[] changed = new int[1];
        final int[] values = new int[ITEMS];
        final int[] rounds = new int[ITEMS];
        final int[] where = IntStream.range(0, ITEMS).toArray();

        @Override
        public void run() {
            int i = getGlobalId();
            int value = values[where[i]];
            int count = 0;
            boolean again;
            do {
                localBarrier();
                changed[0] = 0;
                localBarrier();
                if (value == 13) {
                    throw new IllegalStateException("round " + count);
                }
                if (value > 1) {
                    value /= 2;
                    changed[0] = 1;
                }
                localBarrier();
                again = changed[0] != 0;
                count++;
            } while (again);
            rounds[i] = count;
        }
    }

    @Test
    void failuresInALoopThatTheGroupDecidesToLeave() {
        Settle settle = new Settle();
        settle.values[40] = 13 << 3;
        assertFails(settle, 40, "java.lang.IllegalStateException: round 3");
        settle.where[40] = ITEMS;
        assertFails(settle, 40, outOfBounds(ITEMS, ITEMS));
        settle.where[40] = 40;
        settle.values[40] = 1 << 9;
        settle.execute(Range.create(ITEMS, GROUP));
        assertArrayEquals(IntStream.range(0, ITEMS).map(i -> i / GROUP == 2 ? 10 : 1).toArray(), settle.rounds);
    }

    @Test
    void itemsThatHaveReturnedTakeNoPartInLaterBarriers() {
        int[] input = sample(50);
        int[] output = new int[50];
        Kernel kernel = new Kernel() {
            @Local
            final int[] tile = new int[GROUP];

            @Override
            public void run() {
                int i = getGlobalId();
                if (i >= input.length) {
                    return;
                }
                int[] scratch = {input[i], i};
                tile[getLocalId()] = input[i];
                localGlobalBarrier();
                output[i] = tile[getLocalId() ^ 3] + scratch[i & 1];
            }
        };
        kernel.execute(Range.create(ITEMS, GROUP));
        Devices.assertRanOnDevice(kernel);
        assertArrayEquals(IntStream.range(0, 50)
                .map(i -> ((i ^ 3) < 50 ? input[i ^ 3] : 0) + (i % 2 == 0 ? input[i] : i)).toArray(), output);
    }

    private static final class Winding extends Kernel {
        @Local
        final int[] ring = new int[GROUP];
        final int[] input = IntStream.of(sample(4 * ITEMS)).map(value -> value % 9).toArray();
        final int[] output = new int[4 * ITEMS];

        @Override
        public void run() {
            int lane = getLocalId();
            int value = input[getGlobalId()];
            ring[lane] = value;
            if (getGroupId() % 2 == 0) {
                return;
            }
            for (int k = 0; k < (input[getGroupId()] & 15); k++) {
                if (k % 2 == 0) {
                    localBarrier();
                    value += ring[lane + k & 15];
                    localBarrier();
                    ring[lane] = value;
                } else if (input[k] > 6) {
                    break;
                }
            }
            for (int j = 0; j < (lane & 3); j++) {
                value += input[j];
            }
            output[getGlobalId()] = value;
        }
    }

    @Test
    void barriersThatAWholeGroupMayBranchRound() {
        Winding onJvm = new Winding();
        onJvm.execute(Range.create(4 * ITEMS, GROUP).on(Device.jvm()));
        Winding onDevice = new Winding();
        onDevice.execute(Range.create(4 * ITEMS, GROUP));
        Devices.assertRanOnDevice(onDevice);
        assertArrayEquals(onJvm.output, onDevice.output);
    }
}
