package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelRunner;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Aparapi's kernel features, on a device and on the JVM. */
class KernelsTest {
    static List<Device> devices() {
        return List.of(OpenCl.device(), JavaDevice.THREAD_POOL);
    }

    private static <K extends Kernel> K execute(K kernel, Range range) {
        kernel.execute(range);
        assertEquals(range.getDevice() instanceof OpenCLDevice, kernel.isRunningCL());
        return kernel;
    }

    @ParameterizedTest
    @MethodSource("devices")
    void memorySpacesWorkByAnnotationAndBySuffix(Device device) {
        @SuppressWarnings("checkstyle:MemberName")
        class Spaces extends Kernel {
            @Local
            final int[][] tile = new int[2][2];
            final int[] row_$local$ = new int[4];
            @Constant
            final int[] scale = {10};
            final int[] offset_$constant$ = {3};
            @PrivateMemorySpace(2)
            final int[] scratch = {5, 0};
            final int[] more_$private$1 = {1};
            final int[] out = new int[32];

            @Override
            public void run() {
                int lane = getLocalId();
                scratch[0] += getGlobalId();
                more_$private$1[0] += lane;
                tile[lane / 2][lane % 2] += scratch[0];
                row_$local$[lane] += more_$private$1[0];
                localBarrier();
                out[getGlobalId()] = tile[1][1] * scale[0] + row_$local$[3 - lane] + offset_$constant$[0] + scratch[0];
            }
        }
        Spaces kernel = execute(new Spaces(), device.createRange(32, 4));
        assertArrayEquals(IntStream.range(0, 32).map(i -> 10 * (5 + (i | 3)) + 4 - i % 4 + 3 + 5 + i).toArray(),
                kernel.out);
        assertEquals(List.of(5, 1, 0), List.of(kernel.scratch[0], kernel.more_$private$1[0], kernel.row_$local$[0]));
    }

    @ParameterizedTest
    @MethodSource("devices")
    void atomicsCountEveryItem(Device device) {
        class Tally extends Kernel {
            final AtomicInteger[] cells = IntStream.of(0, 0, 0, 0, 999, 0, -1, 0, 0, 7, 0)
                    .mapToObj(AtomicInteger::new).toArray(AtomicInteger[]::new);
            final int[] counts = new int[2];

            @Override
            public void run() {
                int i = getGlobalId();
                atomicAdd(cells[0], i);
                atomicSub(cells[1], 2);
                atomicInc(cells[2]);
                atomicDec(cells[3]);
                atomicMin(cells[4], i + 3);
                atomicMax(cells[5], i);
                atomicAnd(cells[6], ~(i & 5));
                atomicOr(cells[7], i & 6);
                atomicXor(cells[8], i == 9 ? 12 : 0);
                atomicAdd(counts, 0, atomicCmpXchg(cells[9], 7, 8) == 7 ? 1 : 0);
                atomicAdd(counts, 1, atomicXchg(cells[10], 1));
            }
        }
        Tally kernel = execute(new Tally(), device.createRange(100));
        assertEquals("[4950, -200, 100, -100, 3, 99, -6, 6, 12, 8, 1]", Arrays.toString(kernel.cells));
        assertArrayEquals(new int[] {1, 99}, kernel.counts);
    }

    static final class Functions extends Kernel {
        final float[] in = {0.25f, 0.7f, 2.5f, -2.5f, 8, 0, Float.NaN};
        final double[][] exact = new double[in.length][];
        final double[][] close = new double[in.length][];

        Functions() {
            Arrays.setAll(exact, i -> new double[16]);
            Arrays.setAll(close, i -> new double[32]);
        }

        @Override
        public void run() {
            float x = in[getGlobalId()];
            double y = x;
            store(exact, sqrt(x), rsqrt(x), floor(x), ceil(y), rint(x), round(x), abs(x), min(x, -0f), max(y, 0),
                    mad(x, 0.1f, -1), fma(x, 0.1f, -1), nextAfter(x, 1), toRadians(x), IEEEremainder(x, 2),
                    popcount((long) x), clz((int) x));
            store(close, sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, 2), sinh(x), cosh(x), tanh(x),
                    exp(x), exp2(x), exp10(x), expm1(x), log(x), log2(x), log10(x), log1p(x), pow(x, 3), hypot(x, 1),
                    cbrt(x), sinpi(x), cospi(x), tanpi(x / 3), asinpi(x), acospi(x), atanpi(x), atan2pi(x, 2.0),
                    sin(y), log2(y), exp2(y), rsqrt(y));
        }

        private void store(double[][] rows, double... values) {
            for (int i = 0; i < values.length; i++) {
                rows[getGlobalId()][i] = values[i];
            }
        }

        List<Number> landmarks() {
            return List.of(log2(8.0), log2(0.125f), exp2(3f), exp10(2.0), rsqrt(4f), atan2pi(1f, 1.0), acospi(-1.0),
                    cospi(1f), round(-2.5f), clz(0L), popcount(-1), toDegrees((float) Math.PI));
        }
    }

    @Test
    void inheritedMathsAgreesWithTheJvm() {
        Functions expected = execute(new Functions(), JavaDevice.SEQUENTIAL.createRange(7));
        Functions actual = OpenCl.execute(new Functions(), 7);
        assertArrayEquals(expected.exact, actual.exact);
        for (int i = 0; i < expected.close.length; i++) {
            for (int f = 0; f < expected.close[i].length; f++) {
                double want = expected.close[i][f];
                double tolerance = Double.isFinite(want) ? 16.0 * Math.ulp((float) want) + 1e-15 : 0;
                assertEquals(want, actual.close[i][f], tolerance, "function " + f + " of " + expected.in[i]);
            }
        }
        assertEquals(List.of(3.0, -3f, 8f, 100.0, 0.5f, 0.25f, 1.0, -1f, -2, 64L, 32, 180f), expected.landmarks());
    }

    @ParameterizedTest
    @MethodSource("devices")
    void namedEntriesRunInsteadOfRun(Device device) {
        Count kernel = new Count() {
            void addPass() {
                visits[getGlobalId()] += 10 * getPassId();
            }

            void addPass(int unused) {
                throw new AssertionError(unused);
            }
        };
        kernel.execute("addPass", device.createRange(64), 3);
        kernel.assertVisits(30);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> kernel.execute("absent", device.createRange(1)))
                .getMessage().contains("absent()"));
    }

    @ParameterizedTest
    @MethodSource("devices")
    void noClMethodsRunOnlyOnTheJvm(Device device) {
        List<Integer> log = Collections.synchronizedList(new ArrayList<>());
        Count kernel = new Count() {
            @NoCL
            int step = 7;

            @NoCL
            void trace(int id) {
                log.add(id);
            }

            @Override
            public void run() {
                visits[getGlobalId()] += step;
                trace(getGlobalId());
            }
        };
        execute(kernel, device.createRange(64)).assertVisits(7);
        assertEquals(device instanceof OpenCLDevice ? 0 : 64, log.size());
    }

    @ParameterizedTest
    @MethodSource("devices")
    @Timeout(120)
    void passesReportProgressAndCanBeCancelled(Device device) throws Exception {
        Count kernel = new Count();
        CompletableFuture<?> launch =
                CompletableFuture.runAsync(() -> kernel.execute(device.createRange(64), Integer.MAX_VALUE));
        while (kernel.getCurrentPass() < 3 && !launch.isDone()) {
            Thread.sleep(1);
        }
        assertTrue(kernel.isExecuting());
        kernel.cancelMultiPass();
        launch.get();
        assertEquals(KernelRunner.CANCEL_STATUS_TRUE, kernel.getCancelState());
        assertEquals(KernelRunner.PASS_ID_COMPLETED_EXECUTION, kernel.getCurrentPass());
        int passes = kernel.visits[0];
        assertTrue(passes >= 3);
        kernel.execute(device.createRange(64), 2);
        kernel.assertVisits(passes + 2);
    }

    @Test
    void explicitKernelsShareArraysOnTheDeviceUntilTheyAreFetched() {
        Count first = new Count();
        Count second = new Count() {
            @Override
            public void run() {
                visits[getGlobalId()] *= 10;
            }
        };
        second.visits = first.visits;
        first.setExplicit(true);
        second.setExplicit(true);
        first.put(first.visits);
        // As in Aparapi, the array goes up at the launch, with what it holds then.
        Arrays.fill(first.visits, 2);
        OpenCl.execute(first, 64);
        System.gc();
        OpenCl.execute(second, 64).assertVisits(2);
        first.get(first.visits);
        first.assertVisits(30);

        OpenCl.execute(first, 64).execute(JavaDevice.SEQUENTIAL.createRange(64));
        OpenCl.execute(first, 64).get(first.visits);
        first.assertVisits(33);
    }

    @Test
    void aKernelRunsAgainAfterDisposeAndCleanUp() {
        class Rows extends Kernel {
            int[][] grid = new int[8][2];

            @Override
            public void run() {
                grid[getGlobalId()][1] += getGlobalId();
            }
        }
        Rows kernel = OpenCl.execute(new Rows(), 8);
        kernel.dispose();
        System.gc();
        assertEquals(14, OpenCl.execute(kernel, 8).grid[7][1]);
        kernel.cleanUpArrays();
        assertTrue(kernel.isRunningCL());
        kernel.grid = new int[8][2];
        kernel.setAutoCleanUpArrays(true);
        assertEquals(14, OpenCl.execute(OpenCl.execute(kernel, 8), 8).grid[7][1]);
    }

    @Test
    void undisposedKernelsAreCollected() throws InterruptedException {
        Count kernel = OpenCl.execute(new Count(), 64);
        List<WeakReference<Object>> remains = List.of(new WeakReference<>(kernel), new WeakReference<>(kernel.visits));
        kernel = null;
        for (int attempt = 0; attempt < 50 && remains.get(1).get() != null; attempt++) {
            System.gc();
            Thread.sleep(10);
        }
        remains.forEach(reference -> assertNull(reference.get()));
    }

    @Test
    void aCloneHasItsOwnModeAndFields() {
        Count original = new Count();
        original.setExecutionMode(EXECUTION_MODE.JTP);
        Count copy = (Count) original.clone();
        assertEquals(EXECUTION_MODE.JTP, copy.getExecutionMode());
        copy.setExecutionMode(EXECUTION_MODE.AUTO);
        copy.visits = new int[64];
        OpenCl.execute(copy, 64).assertVisits(1);
        original.assertVisits(0);
        assertEquals(EXECUTION_MODE.JTP, original.getExecutionMode());
    }

    @Test
    void thePoolCopiesAKernelWithItsOwnCloneMethod() {
        class Scratchy extends Count {
            int[] scratch = new int[1];

            @Override
            public void run() {
                scratch[0] = getGlobalId();
                Thread.yield();
                visits[getGlobalId()] += scratch[0] == getKernelState().getGlobalIds()[0] ? 1 : 100;
            }

            @Override
            public Kernel clone() {
                Scratchy copy = (Scratchy) super.clone();
                copy.scratch = new int[1];
                return copy;
            }
        }
        Scratchy kernel = execute(new Scratchy(), JavaDevice.THREAD_POOL.createRange(64));
        kernel.assertVisits(1);
        assertEquals(0, kernel.scratch[0]);
    }

    @Test
    void manyThreadsLaunchInstancesOfOneClassAtOnce() {
        class Seeded extends Count {
            int seed;

            @Override
            public void run() {
                visits[getGlobalId()] += seed;
            }
        }
        IntConsumer launch = seed -> {
            Seeded kernel = new Seeded();
            kernel.seed = seed;
            for (int round = 1; round <= 20; round++) {
                OpenCl.execute(kernel, 64).assertVisits(round * seed);
            }
        };
        IntStream.range(0, 8)
                .mapToObj(seed -> CompletableFuture.runAsync(() -> launch.accept(seed), job -> new Thread(job).start()))
                .toList().forEach(CompletableFuture::join);
    }

    static final class Faulty extends Kernel {
        @Local
        final int[] tile = new int[8];
        final int[] out = new int[32];
        final int[] index = IntStream.range(0, 32).map(i -> i % 8).toArray();
        int[] divisors = IntStream.generate(() -> 1).limit(32).toArray();

        @Override
        public void run() {
            int i = getGlobalId();
            tile[index[i]] = i / divisors[i];
            localBarrier();
            out[i] = tile[7];
        }
    }

    @ParameterizedTest
    @MethodSource("devices")
    void faultsThrowTheJvmsExceptionAndTheNextLaunchWorks(Device device) {
        Map<Class<? extends Throwable>, Consumer<Faulty>> faults = Map.of(
                ArrayIndexOutOfBoundsException.class, kernel -> kernel.index[13] = 8,
                ArithmeticException.class, kernel -> kernel.divisors[13] = 0,
                NullPointerException.class, kernel -> kernel.divisors = null);
        faults.forEach((type, sabotage) -> {
            Faulty kernel = new Faulty();
            sabotage.accept(kernel);
            assertThrows(type, () -> kernel.execute(device.createRange(32, 8)));
            assertEquals(device instanceof OpenCLDevice, kernel.isRunningCL());
            assertFalse(kernel.isExecuting());
            assertEquals(15, execute(new Faulty(), device.createRange(32, 8)).out[8]);
        });
    }
}
