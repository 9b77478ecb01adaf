package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Parallel;
import dev.bytelift.Profiler;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import dev.bytelift.tests.runtime.Kernels.Spin;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a scope, a launch that nobody can observe does not wait, and nothing shows that. */
class QueuedLaunchTest {
    private static final int SIZE = 1000;

    @Test
    @Tag("once")
    void onlyWhatCanBeObservedWaits() {
        String output = new ChildJvm(Waits.class).layer("playGpu=1,showWaits=1").with("-Dbytelift.tuning=false").run();
        for (String queued : List.of("lambdas", "kernels", "an input", "a built-in")) {
            assertEquals(0, waitsIn(output, queued), queued);
        }
        for (String waiting : List.of("a result", "a check", "printing", "explicit mode", "a profiler", "a sum")) {
            assertTrue(waitsIn(output, waiting) >= Waits.REPEATS, waiting);
        }
        long inLongQueue = waitsIn(output, "a long queue");
        assertTrue(inLongQueue > 0 && inLongQueue < 20, "the queue is bounded: " + inLongQueue);
    }

    private static long waitsIn(String output, String part) {
        return ChildJvm.count(output.substring(output.indexOf("begin " + part), output.indexOf("end " + part)),
                "layer: wait");
    }

    static final class Waits {
        static final int REPEATS = 10;

        public static void main(String[] arguments) {
            int[] kept = new int[SIZE];
            int[] other = new int[SIZE];
            Increment kernel = new Increment(kept);
            Increment explicit = new Increment(kept).explicit();
            try (DeviceScope scope = DeviceScope.keep(kept)) {
                Runnable lambda = () -> Parallel.forEach(SIZE, i -> kept[i]++);
                show("lambdas", lambda, REPEATS, scope);
                show("kernels", () -> kernel.execute(SIZE, 2), REPEATS, scope);
                show("an input", () -> new Add(other, kept, 1).execute(SIZE), REPEATS, scope);
                show("a built-in", () -> Parallel.sort(kept), REPEATS, scope);
                show("a long queue", lambda, 2000, scope);
                show("a result", () -> new Add(kept, other, 1).execute(SIZE), REPEATS, scope);
                show("a check", () -> Parallel.forEach(1, i -> kept[kept[i] % 7 * 100] = 1), REPEATS, scope);
                show("printing", () -> Parallel.forEach(1, i -> System.out.println(kept[i])), REPEATS, scope);
                show("explicit mode", () -> explicit.execute(SIZE), REPEATS, scope);
                show("a sum", () -> Parallel.sum(kept), REPEATS, scope);
                Profiler profiler = Profiler.start();
                try (profiler) {
                    show("a profiler", lambda, REPEATS, scope);
                }
            }
        }

        private static void show(String part, Runnable launch, int repeats, DeviceScope scope) {
            launch.run();
            scope.await();
            System.err.println("begin " + part);
            IntStream.range(0, repeats).forEach(repeat -> launch.run());
            System.err.println("end " + part);
            scope.await();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {SIZE, 400_000})
    void inputsAreCapturedWhenTheCallReturns(int size) {
        int[] sums = new int[size];
        int[] input = new int[size];
        try (DeviceScope scope = DeviceScope.keep(sums)) {
            for (int round = 1; round <= 300; round++) {
                Arrays.fill(input, round);
                Parallel.forEach(size, i -> sums[i] += input[i]);
            }
            scope.get(sums);
            assertFilled(300 * 301 / 2, sums);
        }
    }

    @Test
    void anExceptionComesFromItsOwnCall() {
        int[] data = new int[SIZE];
        Increment kernel = new Increment(data);
        try (DeviceScope scope = DeviceScope.keep(data)) {
            kernel.execute(SIZE);
            kernel.first = SIZE;
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernel.execute(1));
            kernel.first = 0;
            assertOnDevice(kernel.execute(SIZE));
            scope.await();
        }
        assertFilled(2, data);
    }

    @Test
    void aProfileHasTheDevicesTimeOfItsOwnLaunch() {
        Spin slow = new Spin(new int[64]);
        slow.steps = 3_000_000;
        Increment quick = new Increment(slow.data);
        try (DeviceScope scope = DeviceScope.keep(slow.data, slow.moreSteps)) {
            quick.execute(64);
            slow.execute(64);
            quick.execute(64);
            long quickNanos = quick.getLastProfile().kernelNanos();
            assertTrue(quickNanos > 0 && quickNanos < slow.getLastProfile().kernelNanos());
            assertOnDevice(slow);
            scope.await();
        }
    }

    @Test
    void otherThreadsAndJvmThreadsSeeQueuedWork() throws Exception {
        int[] data = new int[SIZE];
        try (DeviceScope scope = DeviceScope.keep(data)) {
            onThreads(4, thread -> {
                Increment kernel = new Increment(data);
                kernel.setDevice(thread == 0 ? Device.jvm() : Device.getDefault());
                IntStream.range(0, 200).forEach(launch -> kernel.execute(SIZE));
            });
            scope.get(data);
            assertFilled(800, data);
        }
    }

    @Test
    void aScopeGetsAndPutsParts() {
        int[] data = new int[SIZE];
        DeviceScope scope = DeviceScope.keep(data);
        try (scope) {
            Parallel.forEach(SIZE, i -> data[i] += i);
            assertMoved(0, 0, scope::await);
            assertMoved(0, 8, () -> scope.get(data, 10, 2));
            assertArrayEquals(new int[] {0, 10, 11, 0}, Arrays.copyOfRange(data, 9, 13));
            data[11] = -1;
            assertMoved(4, 0, () -> scope.put(data, 11, 1));
            Parallel.forEach(SIZE, i -> data[i] += i);
            assertThrows(IndexOutOfBoundsException.class, () -> scope.get(data, SIZE, 1));
            assertThrows(IllegalArgumentException.class, () -> scope.put("text"));
        }
        assertArrayEquals(new int[] {18, 20, 10, 24}, Arrays.copyOfRange(data, 9, 13));
        assertThrows(IllegalStateException.class, () -> scope.get(data));
        assertThrows(IllegalStateException.class, scope::await);
    }
}
