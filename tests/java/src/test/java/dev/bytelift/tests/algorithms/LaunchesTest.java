package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Matrices;
import dev.bytelift.Parallel;
import dev.bytelift.Philox;
import dev.bytelift.Transfers;
import dev.bytelift.tests.host.Jvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the algorithms share with other launches. */
class LaunchesTest {
    private static final int SIZE = 300_007;

    private static int[] sorted(int[] values) {
        return Arrays.stream(values).sorted().toArray();
    }

    @Test
    void arraysInAScopeNeverCrossTheBus() {
        float[] keys = new float[SIZE];
        float[] expected = new float[SIZE];
        Consumer<float[]> work = array -> {
            Parallel.prefix(array, Float::sum);
            Parallel.sort(array);
        };
        Form.JVM.run(() -> {
            new Philox(1).fill(expected);
            work.accept(expected);
        });
        Form.DEVICE.run(() -> {
            DeviceScope scope = DeviceScope.keep(keys);
            try (scope) {
                new Philox(1).fill(keys);
                Transfers before = Device.getDefault().getTransfers();
                work.accept(keys);
                float sum = Parallel.sum(keys);
                Transfers moved = Device.getDefault().getTransfers().minus(before);
                assertTrue(moved.uploadedBytes() + moved.downloadedBytes() <= 2 * Long.BYTES, moved.toString());
                assertEquals(0, keys[SIZE - 1]);
                assertEquals(Parallel.sum(expected), sum);
            }
            assertArrayEquals(expected, keys);
        });
    }

    @Test
    void readingAnExplicitKernelsResultsLeavesThemOnTheDevice() {
        int[] values = new int[SIZE];
        Kernel count = new Kernel() {
            @Override
            public void run() {
                values[getGlobalId()]++;
            }
        };
        count.setExplicit(true);
        count.execute(SIZE);
        Transfers before = Device.getDefault().getTransfers();
        assertEquals(SIZE, Parallel.sum(values));
        count.execute(SIZE);
        assertEquals(2 * SIZE, Parallel.sumAsync(values).join());
        assertTrue(Device.getDefault().getTransfers().minus(before).downloadedBytes() <= 2 * Long.BYTES);
        count.get(values);
        assertEquals(2, values[SIZE - 1]);
    }

    @Test
    void outputsDoNotGoUp() {
        float[] a = new float[200 * 301];
        float[] out = new float[a.length];
        Form.with("bytelift.zeroCopy", "false", () -> {
            Transfers before = Device.getDefault().getTransfers();
            new Philox(1).fill(a);
            Matrices.transpose(a, out, 200, 301);
            assertEquals(new Transfers(4L * a.length, 8L * a.length), Device.getDefault().getTransfers().minus(before));
        });
        assertEquals(a[301], out[1]);
    }

    @Test
    void jvmThreadsSeeWhatADeviceLeftInAScope() {
        int[] values = Data.ints(SIZE);
        int[] expected = sorted(values);
        DeviceScope scope = DeviceScope.keep(values);
        try (scope) {
            Parallel.sort(values);
            Form.JVM.run(() -> assertArrayEquals(expected, Parallel.filter(values, value -> true)));
        }
    }

    @Test
    void asynchronousCallsCaptureTheirInputsAndKeepTheirOrder() {
        int[] values = Data.ints(SIZE);
        int[] original = values.clone();
        CompletableFuture<Integer> sum = Parallel.sumAsync(values);
        Arrays.fill(values, 0);
        assertEquals(Arrays.stream(original).sum(), sum.join());

        System.arraycopy(original, 0, values, 0, SIZE);
        CompletableFuture<Void> sorting = Parallel.sortAsync(values);
        assertEquals(SIZE - 1, Parallel.indexOfMaxAsync(values).join());
        sorting.join();
        assertArrayEquals(sorted(original), values);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void aFailureCompletesTheFuture(Form form) {
        form.run(() -> {
            CompletableFuture<int[]> future = Parallel.histogramAsync(new int[] {5}, 2);
            assertInstanceOf(ArrayIndexOutOfBoundsException.class,
                    assertThrows(ExecutionException.class, future::get).getCause());
        });
    }

    @Test
    void threadsShareNoWorkingSpace() {
        IntStream.range(0, 16).mapToObj(thread -> CompletableFuture.runAsync(() -> {
            int[] values = Data.ints(50_000 + thread);
            int[] expected = sorted(values);
            Parallel.sort(values);
            assertArrayEquals(expected, values);
        }, task -> new Thread(task).start())).toList().forEach(CompletableFuture::join);
    }

    @Test
    void aLambdaThatNoDeviceCanRunFallsBackAfterOneWarning() {
        assertThrows(DeviceException.class, () -> Program.digits(1000));
        Jvm child = Jvm.run(Program.class, "-Dbytelift.tiling=gpu");
        assertEquals("2890 38890", child.out());
        assertEquals(1, child.warnings(), child.err());
    }

    /** PoCL is told to allow less than the 256 items that the kernels for GPUs need. */
    @Test
    void aDeviceWithSmallGroupsGetsTheOtherForm() throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(Jvm.current().resolve("bin/java").toString(), "-cp",
                Jvm.classPath(), "-Dbytelift.tiling=gpu", "-Dbytelift.fallback=false", Sorting.class.getName());
        builder.environment().put("POCL_MAX_WORK_GROUP_SIZE", "64");
        Process child = builder.redirectErrorStream(true).start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, child.waitFor(), output);
        assertTrue(output.contains("[1, 2, 3] [4, 5]"), output);
    }

    static final class Program {
        static int digits(int size) {
            return Parallel.reduceInt(size, 0, i -> String.format(Locale.ROOT, "%d", i).length(), Integer::sum);
        }

        public static void main(String[] arguments) {
            System.out.println(digits(1000) + " " + digits(10_000));
        }
    }

    static final class Sorting {
        public static void main(String[] arguments) {
            int[] first = {3, 1, 2};
            int[] second = {5, 4};
            Parallel.sort(first);
            Parallel.sortAsync(second).join();
            System.out.println(Arrays.toString(first) + " " + Arrays.toString(second));
        }
    }
}
