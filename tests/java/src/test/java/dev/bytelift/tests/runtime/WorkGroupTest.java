package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.filled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Atomics;
import dev.bytelift.Constant;
import dev.bytelift.Device;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Local and constant memory, barriers and atomics give the same answers on the device and on JVM threads. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkGroupTest {
    private static final int GROUP = 64;
    private static final int N = GROUP * 8;

    static List<Device> devices() {
        return List.of(Device.getDefault(), Device.jvm());
    }

    private static final class GroupSum extends Kernel {
        @Local
        private final int[] partial = new int[GROUP];
        private final int[] in;
        private final int[] sums = new int[N];

        GroupSum(int[] in) {
            this.in = in;
        }

        @Override
        public void run() {
            int item = getLocalId();
            partial[item] += in[getGlobalId()];
            localBarrier();
            for (int step = getLocalSize() / 2; step > 0; step /= 2) {
                if (item < step) {
                    partial[item] += partial[item + step];
                }
                localBarrier();
            }
            if (item == 0) {
                sums[getGroupId()] = partial[0];
            }
        }
    }

    @ParameterizedTest
    @MethodSource("devices")
    void localArraysStartZeroedAndNeverComeBack(Device device) {
        GroupSum kernel = new GroupSum(filled(N, 3));
        kernel.execute(Range.create(N, GROUP).on(device), 2);
        assertFilled(3 * GROUP, Arrays.copyOf(kernel.sums, N / GROUP));
        assertFilled(0, kernel.partial);
        assertSame(device, kernel.getLastDevice());
    }

    @ParameterizedTest
    @MethodSource("devices")
    void anOpenGroupFitsTheLocalArrays(Device device) {
        GroupSum kernel = new GroupSum(filled(N, 3));
        kernel.execute(Range.create(N).on(device));
        assertEquals(3 * N, Arrays.stream(kernel.sums).sum());
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aFailureBetweenBarriersSurfaces(Device device) {
        GroupSum kernel = new GroupSum(filled(N - 1, 3));
        Throwable failure = assertThrows(ArrayIndexOutOfBoundsException.class,
                () -> kernel.execute(Range.create(N, GROUP).on(device)));
        assertEquals(N - 1, FailedWorkItem.of(failure).orElseThrow().getGlobalId());
        kernel.execute(Range.create(GROUP, GROUP).on(device));
        assertEquals(3 * GROUP, kernel.sums[0]);
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aLocalTileHasTwoDimensions(Device device) {
        int side = 16;
        int[] in = IntStream.range(0, side * side).toArray();
        int[] out = new int[in.length];
        new Kernel() {
            @Local
            private final int[][] tile = new int[8][9];

            @Override
            public void run() {
                int x = getLocalId(0);
                int y = getLocalId(1);
                tile[y][x] = in[getGlobalId(1) * side + getGlobalId(0)];
                localBarrier();
                out[(getGroupId(0) * 8 + y) * side + getGroupId(1) * 8 + x] = tile[x][y];
            }
        }.execute(Range.create2D(side, side, 8, 8).on(device));
        assertArrayEquals(IntStream.range(0, in.length).map(i -> i % side * side + i / side).toArray(), out);
    }

    private static final class Lookup extends Kernel {
        @Constant
        private final int[] table;
        private final int[] out = new int[N];

        Lookup(int length) {
            table = IntStream.range(0, length).toArray();
        }

        @Override
        public void run() {
            out[getGlobalId()] = table[table.length - 1 - getGlobalId()];
        }

        String sourceAfterRunning() {
            execute(N);
            assertArrayEquals(IntStream.range(0, N).map(i -> table.length - 1 - i).toArray(), out);
            return getOpenCLSource();
        }
    }

    @Test
    void constantArraysMoveToGlobalMemoryPastTheLimit() {
        int tooMany = (int) Math.min(Device.getDefault().getMaxConstantBufferSize() / Integer.BYTES + 1, 1 << 26);
        assertContains(new Lookup(N).sourceAfterRunning(), "constant int");
        assertFalse(new Lookup(tooMany).sourceAfterRunning().contains("constant int"));
    }

    @ParameterizedTest
    @MethodSource("devices")
    void atomicsOnEveryElementType(Device device) {
        int[] ints = {0, Integer.MAX_VALUE};
        long[] longs = new long[2];
        float[] floats = new float[2];
        double[] doubles = new double[2];
        new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                Atomics.add(ints, 0, 1);
                Atomics.min(ints, 1, 5 - i);
                Atomics.add(longs, 0, 1L << 33);
                Atomics.or(longs, 1, 1L << i % 64);
                Atomics.add(floats, 0, 0.5f);
                Atomics.max(floats, 1, i);
                Atomics.add(doubles, 0, 0.25);
                Atomics.min(doubles, 1, -i);
            }
        }.execute(Range.create(N).on(device));
        assertArrayEquals(new int[] {N, 6 - N}, ints);
        assertArrayEquals(new long[] {(long) N << 33, -1}, longs);
        assertArrayEquals(new float[] {N / 2f, N - 1}, floats);
        assertArrayEquals(new double[] {N / 4.0, 1 - N}, doubles);
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aHistogramInLocalAndGlobalAtomicIntegers(Device device) {
        int bins = 8;
        AtomicInteger[] totals = Stream.generate(AtomicInteger::new).limit(bins).toArray(AtomicInteger[]::new);
        new Kernel() {
            @Local
            private final AtomicInteger[] counts =
                    Stream.generate(AtomicInteger::new).limit(bins).toArray(AtomicInteger[]::new);

            @Override
            public void run() {
                counts[getGlobalId() % bins].incrementAndGet();
                localBarrier();
                if (getLocalId() < bins) {
                    totals[getLocalId()].addAndGet(counts[getLocalId()].get());
                }
            }
        }.execute(Range.create(N, GROUP).on(device));
        assertFilled(N / bins, Arrays.stream(totals).mapToInt(AtomicInteger::get).toArray());
    }
}
