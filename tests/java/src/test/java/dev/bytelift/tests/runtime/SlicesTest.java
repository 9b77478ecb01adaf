package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.filled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Atomics;
import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import dev.bytelift.internal.launch.DeviceFacts;
import dev.bytelift.internal.launch.Devices;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import dev.bytelift.tests.runtime.Kernels.Spin;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Launches in slices give what whole ones give, whether they overlap copies or pass through too small a device. */
@Tag("once")
class SlicesTest {
    private static final String SMALL_DEVICE = "memory=6000000";
    private static final int SIZE = 3_000_017;

    private static int[] noise(int length) {
        return new Random(length).ints(length, 0, 1000).toArray();
    }

    /** Runs the kernel that {@code make} gives for an output array, first on JVM threads. */
    private static void compare(Range range, int passes, int outputs, int launches, Maker make) {
        int[] expected = filled(outputs, -1);
        int[] actual = expected.clone();
        Kernel oracle = make.of(expected);
        oracle.setDevice(Device.jvm());
        Kernel kernel = make.of(actual);
        for (int launch = 0; launch < launches; launch++) {
            oracle.execute(range, passes);
            assertOnDevice(kernel.execute(range, passes));
            assertArrayEquals(expected, actual);
            // The same on both sides, so that a byte which fails to move shows.
            for (int i = launch; i < outputs; i += 997) {
                actual[i] = ++expected[i];
            }
        }
    }

    private interface Maker {
        Kernel of(int[] out);
    }

    @Test
    void copiesOverlapTheKernel() {
        assumeSlicesOverlap();
        String output = new ChildJvm(Shapes.class).layer("playGpu=1,showLaunches=1").with("-Xms1g", "-Xmn600m")
                .with("-Dbytelift.tuning=" + (ChildJvm.LONG ? "each" : "false")).run(ChildJvm.LONG ? "9" : "3");
        assertSliced(output);
    }

    @Test
    void arraysExceedTheDevice() {
        assertSliced(new ChildJvm(Shapes.class).layer(SMALL_DEVICE + ",showLaunches=1").run("1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "," + SMALL_DEVICE})
    void onlyKnownDriversGetASliceBeforeTheLastHasComeDown(String memory) {
        assumeSlicesOverlap();
        assertTrue(queuesKernelsBackToBack("otherPlatform=0" + memory));
        assertFalse(queuesKernelsBackToBack("otherPlatform=1" + memory));
    }

    private static void assumeSlicesOverlap() {
        String platform = DeviceFacts.of(Device.getDefault()).platformName();
        assumeTrue(platform.matches(".*(NVIDIA|Portable Computing).*"), "needs NVIDIA's driver or PoCL");
    }

    private static boolean queuesKernelsBackToBack(String habits) {
        String output = new ChildJvm(Streamed.class).layer("playGpu=1,showLaunches=1,showReads=1," + habits)
                .with("-Dbytelift.tuning=false").run();
        assertContains(output, "layer: launch");
        return Stream.of(output.split("layer: read")).anyMatch(between -> between.split("layer: launch").length > 2);
    }

    static final class Streamed {
        public static void main(String[] arguments) {
            // Large enough to be sliced without page locks.
            Add kernel = new Add(filled(20_000_000, 3), new int[20_000_000], 4);
            assertOnDevice(kernel.execute(kernel.out.length));
            assertFilled(7, kernel.out);
        }
    }

    /** Each case of the child ends with a line that says how many passes it asked for. */
    private static void assertSliced(String output) {
        int launches = 0;
        int cases = 0;
        for (String line : output.lines().toList()) {
            launches += line.contains("layer: launch") ? 1 : 0;
            if (line.startsWith("passes ")) {
                assertTrue(launches > Integer.parseInt(line.split(" ")[1]), line);
                launches = 0;
                cases++;
            }
        }
        assertEquals(6, cases, output);
    }

    static final class Shapes {
        public static void main(String[] arguments) {
            int launches = Integer.parseInt(arguments[0]);
            int[] in = noise(SIZE);
            compare(Range.create(SIZE), 1, SIZE, launches, out -> new Kernel() {
                @Override
                public void run() {
                    int i = getGlobalId();
                    out[i] = in[Math.max(i - 5000, 0)] + in[i] - in[Math.min(i + 3, SIZE - 1)];
                }
            });
            System.err.println("passes " + launches + " of a stencil");
            compare(Range.create(SIZE / 2 - 9), 1, SIZE, launches, out -> new Kernel() {
                @Override
                public void run() {
                    int i = SIZE - 7 - 2 * getGlobalId();
                    if (in[i] % 3 != 0) {
                        out[i] += in[i];
                    }
                }
            });
            System.err.println("passes " + launches + " backwards with gaps");
            int[] table = noise(1000);
            compare(Range.create2D(1733, 1731), 1, SIZE, launches, out -> new Kernel() {
                @Override
                public void run() {
                    int i = getGlobalId(0) * 1731 + getGlobalId(1);
                    out[i] = table[in[i]];
                }
            });
            System.err.println("passes " + launches + " with rows along dimension 0");
            compare(Range.create(1733 * 1731), 1, SIZE, launches, out -> new Kernel() {
                @Override
                public void run() {
                    int sum = 0;
                    for (int k = 0; k < 16; k++) {
                        sum += in[getGlobalId() / 1731 * 16 + k] * in[k * 1731 + getGlobalId() % 1731];
                    }
                    out[getGlobalId()] = sum;
                }
            });
            System.err.println("passes " + launches + " of a product, which has tiles");
            failure(in, launches);
            aliases(launches);
        }

        private static void failure(int[] in, int launches) {
            int[] divisors = filled(SIZE, 1);
            int[] out = new int[SIZE];
            Kernel kernel = new Kernel() {
                @Override
                public void run() {
                    out[getGlobalId()] = in[getGlobalId()] / divisors[getGlobalId()];
                }
            };
            divisors[SIZE / 2] = 0;
            for (int launch = 0; launch < launches; launch++) {
                Arrays.fill(out, -1);
                Throwable[] attached = assertThrows(ArithmeticException.class, () -> kernel.execute(SIZE))
                        .getSuppressed();
                assertContains(attached[0].getMessage(), String.valueOf(SIZE / 2));
                assertEquals(-1, out[SIZE / 2]);
                assertTrue(IntStream.range(0, SIZE).allMatch(i -> out[i] == -1 || out[i] == in[i]));
            }
            divisors[SIZE / 2] = 1;
            assertOnDevice(kernel.execute(SIZE));
            assertArrayEquals(in, out);
            System.err.println("passes " + (launches + 1) + " that fail");
        }

        private static void aliases(int launches) {
            int[] both = filled(SIZE, 1);
            Add kernel = new Add(both, both, 2);
            for (int launch = 1; launch <= launches; launch++) {
                assertMoved(4L * SIZE, 4L * SIZE, () -> assertOnDevice(kernel.execute(SIZE)));
                assertFilled(1 + 2 * launch, both);
            }
            System.err.println("passes " + launches + " on aliases");
        }
    }

    @Test
    void aCollectionMayComeBetweenSlices() {
        new ChildJvm(Collected.class).layer("playGpu=1").with("-XX:+UseParallelGC", "-Dbytelift.tuning=false").run();
    }

    /** The kernel is slow, so that its arrays are unpinned between slices. */
    static final class Collected {
        public static void main(String[] arguments) throws Exception {
            int[] expected = noise(SIZE);
            Spin kernel = new Spin(expected.clone());
            Spin oracle = new Spin(expected);
            oracle.setDevice(Device.jvm());
            kernel.steps = 20;
            oracle.steps = 20;
            for (int launch = 0; launch < 6; launch++) {
                boolean collects = launch % 3 == 2;
                long before = kernel.getLastDevice() == null ? 0 : Device.getDefault().getTransfers().downloadedBytes();
                CompletableFuture<Void> run = CompletableFuture.runAsync(() -> kernel.execute(SIZE));
                while (collects && !run.isDone() && Device.getDefault().getTransfers().downloadedBytes() == before) {
                    Thread.yield();
                }
                if (collects) {
                    System.gc();
                }
                run.join();
                oracle.execute(SIZE);
                assertArrayEquals(expected, kernel.data);
            }
            assertTrue(Devices.pageLockedTransferBytes(Device.getDefault()) > 4L * SIZE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {SMALL_DEVICE, "secretMemory=6000000"})
    void everyModeWorksBeyondTheDevice(String habits) {
        new ChildJvm(Modes.class).layer(habits).with("-Dbytelift.zeroCopy=false").run();
    }

    static final class Modes {
        public static void main(String[] arguments) {
            int[] in = noise(SIZE);
            compare(Range.create(SIZE), 3, SIZE, 1, out -> new Kernel() {
                @Override
                public void run() {
                    out[getGlobalId()] = getPassId() == 0 ? in[getGlobalId()] : 3 * out[getGlobalId()] + getPassId();
                }
            });
            groups(in);
            rows();
            residents();
        }

        private static void groups(int[] in) {
            int groups = SIZE / 64;
            int[] sums = new int[groups];
            int[] total = {0};
            assertOnDevice(new Kernel() {
                @Local
                final int[] sum = new int[1];

                @Override
                public void run() {
                    Atomics.add(sum, 0, in[getGroupId() * 64 + getLocalId()]);
                    localBarrier();
                    if (getLocalId() == 0) {
                        sums[getNumGroups() - 1 - getGroupId()] = sum[0];
                        Atomics.add(total, 0, sum[0]);
                    }
                }
            }.execute(Range.create(64 * groups, 64)));
            assertArrayEquals(IntStream.range(0, groups).map(group -> groups - 1 - group)
                    .map(group -> Arrays.stream(in, 64 * group, 64 * group + 64).sum()).toArray(), sums);
            assertEquals(Arrays.stream(sums).sum(), total[0]);
        }

        private static void rows() {
            int[][] grid = new int[1501][1499];
            assertOnDevice(new Kernel() {
                @Override
                public void run() {
                    grid[getGlobalId(1)][getGlobalId(0)] += getGlobalId(1);
                }
            }.execute(Range.create2D(1499, 1501)));
            for (int row = 0; row < grid.length; row++) {
                assertFilled(row, grid[row]);
            }
        }

        private static void residents() {
            int[] small = filled(1000, 7);
            int[] large = new int[SIZE];
            new Increment(small).explicit().execute(1000);
            Kernel kernel = new Kernel() {
                @Override
                public void run() {
                    large[getGlobalId()] += small[getGlobalId() % 1000];
                }
            };
            kernel.setExplicit(true);
            assertOnDevice(kernel.execute(SIZE).execute(SIZE));
            kernel.get(large);
            assertFilled(16, large);
            assertFilled(7, small);
            kernel.get(small);
            assertFilled(8, small);

            Increment queued = new Increment(large);
            CompletableFuture.allOf(queued.executeAsync(SIZE), queued.executeAsync(SIZE)).join();
            assertOnDevice(queued);
            try (DeviceScope scope = DeviceScope.keep(large)) {
                assertOnDevice(queued.execute(SIZE));
                assertNotEquals(null, scope);
            }
            assertFilled(19, large);
        }
    }

    @Test
    void nativeMemoryDoesNotGrowWithTheArrays() {
        // Without caches, the driver's compiler is resident after the first launch, and does not count as growth.
        new ChildJvm(Huge.class).layer("playGpu=1,memory=100000000")
                .env("POCL_KERNEL_CACHE", "0").with("-Dbytelift.cache=off")
                .with("-Xms1300m", "-Xmx1300m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-Xmn20m").run();
    }

    /** The heap is resident from the start, so whatever the process gains is native. */
    static final class Huge {
        public static void main(String[] arguments) {
            new Increment(new int[1000]).execute(1000);
            long before = Checks.processStatus("VmRSS");
            Increment streamed = new Increment(new int[150_000_000]);
            assertOnDevice(streamed.execute(streamed.data.length));
            assertFilled(1, streamed.data);

            int size = 16_000_000;
            List<Increment> evicted = Stream.generate(() -> new Increment(new int[size]).explicit()).limit(8).toList();
            evicted.forEach(kernel -> assertOnDevice(kernel.execute(size)));
            evicted.get(0).execute(size);
            for (Increment kernel : evicted) {
                assertFilled(0, kernel.data);
                kernel.get(kernel.data);
                assertFilled(kernel == evicted.get(0) ? 2 : 1, kernel.data);
            }
            long gain = Checks.processStatus("VmHWM") - before - Device.getDefault().getGlobalMemSize();
            System.out.println("native memory beyond the device's grew by " + (gain >> 20) + " MiB");
            assertTrue(gain < 200L << 20, () -> gain + " bytes");
        }
    }
}
