package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.awaitCollecting;
import static dev.bytelift.tests.runtime.Checks.filled;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.internal.launch.Devices;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import dev.bytelift.tests.runtime.Kernels.Spin;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The collector may move arrays and shrink the heap at any time, frees what devices hold, and is never held up. */
@Tag("once")
class CollectorTest {
    static List<Path> javaHomes() throws IOException {
        return ChildJvm.javaHomes();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseZGC"})
    void noPageLockOutlivesACollection(String collector) throws IOException {
        assumeWorks(collector);
        for (Path home : javaHomes()) {
            new ChildJvm(MovingHeap.class).on(home).with(collector, "-Xms16m", "-Xmx1g", "-XX:MinHeapFreeRatio=1",
                    "-XX:MaxHeapFreeRatio=5", "-XX:ZUncommitDelay=1", "-Dbytelift.zeroCopy=false").run();
        }
    }

    private static void assumeWorks(String collector) {
        assumeFalse(collector.contains("ZGC") && OS.WINDOWS.isCurrentOs() && System.getenv("WINEPREFIX") != null,
                "ZGC cannot reserve its heap under Wine");
    }

    /** New arrays land on addresses that dead ones had locked, after the heap has given those pages back. */
    static final class MovingHeap {
        private static final int SIZE = 4 << 20;

        public static void main(String[] arguments) throws InterruptedException {
            Device device = Device.getDefault();
            Add survivor = new Add(new int[SIZE / 8], new int[SIZE / 8], 1);
            for (int round = 1; round <= 6; round++) {
                exercise(new Add(new int[SIZE], new int[SIZE], 1), round);
                exercise(survivor, round);
                System.gc();
                System.gc();
                long before = Devices.pageLockedTransferBytes(device);
                launch(survivor, -round);
                assertEquals(before, Devices.pageLockedTransferBytes(device), "a lock survived a collection");
                Thread.sleep(round == 3 ? 1500 : 0);
            }
            assertTrue(Devices.pageLockedTransferBytes(device) > 0, "no array was ever locked");
        }

        private static void exercise(Add kernel, int round) {
            for (int launch = 0; launch < 5; launch++) {
                launch(kernel, 100 * round + launch);
            }
        }

        private static void launch(Add kernel, int value) {
            Arrays.fill(kernel.in, value);
            kernel.execute(kernel.in.length);
            assertFilled(value + 1, kernel.out);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseZGC", "-Xcheck:jni"})
    void launchesRaceWithABusyCollector(String option) {
        assumeWorks(option);
        for (String zeroCopy : List.of("true", "false")) {
            String output = new ChildJvm(BusyHeap.class)
                    .with(option, "-Xms16m", "-Xmx512m", "-Dbytelift.zeroCopy=" + zeroCopy).run();
            assertFalse(output.toLowerCase(Locale.ROOT).contains("warning"), output);
        }
    }

    static final class BusyHeap {
        private static volatile Object garbage;

        public static void main(String[] arguments) throws Exception {
            AtomicInteger launching = new AtomicInteger(3);
            onThreads(4, thread -> {
                while (thread == 3 && launching.get() > 0) {
                    garbage = IntStream.range(0, 200).mapToObj(i -> new byte[50_000]).toList();
                }
                try {
                    for (int round = 0; thread < 3 && round < 8; round++) {
                        Increment kernel = new Increment(filled(300_000 * (thread + 1), round));
                        kernel.setExplicit(round % 4 == 3);
                        for (int launch = 0; launch < 5; launch++) {
                            kernel.execute(kernel.data.length);
                        }
                        kernel.executeAsync(kernel.data.length, 2).join();
                        kernel.get(kernel.data);
                        assertFilled(round + 7, kernel.data);
                    }
                } finally {
                    launching.addAndGet(thread < 3 ? -1 : 0);
                }
            });
        }
    }

    @ParameterizedTest
    @MethodSource("javaHomes")
    void aLongKernelDoesNotStallTheCollector(Path home) {
        new ChildJvm(LongKernel.class).on(home).with("-XX:+UseParallelGC", "-Xmx64m").run();
    }

    /** The kernel starts short, so that it is pinned, and then leaps. A pin would let no collection happen. */
    static final class LongKernel {
        private static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
        private static volatile Object garbage;

        public static void main(String[] arguments) {
            Spin kernel = new Spin(new int[1 << 20]);
            for (kernel.steps = 4; kernelNanos(kernel) < LONG_NANOS || kernelNanos(kernel) < LONG_NANOS;) {
                kernel.steps *= 3;
            }
            int many = kernel.steps;
            assertCollectsAfter(kernel, () -> kernel.steps = many);
            assertCollectsAfter(kernel, () -> kernel.moreSteps[0] = many);

            // Nothing but the data says how long this one takes.
            int[] steps = new int[1 << 20];
            int[] results = new int[steps.length];
            Kernel byData = new Kernel() {
                @Override
                public void run() {
                    int value = 0;
                    for (int step = 0; step < steps[getGlobalId()]; step++) {
                        value = (value ^ step) * 31 + (value >>> 7);
                    }
                    results[getGlobalId()] = value;
                }
            };
            assertCollectsAfter(() -> byData.execute(steps.length), () -> Arrays.fill(steps, many));
            assertNotEquals(0, results[0]);
            assertFilled(results[0], results);
        }

        private static long kernelNanos(Spin kernel) {
            return kernel.execute(kernel.data.length).getLastProfile().kernelNanos();
        }

        private static void assertCollectsAfter(Spin kernel, Runnable leap) {
            kernel.steps = 0;
            assertCollectsAfter(() -> kernelNanos(kernel), leap);
        }

        private static void assertCollectsAfter(Runnable execute, Runnable leap) {
            for (int launch = 0; launch < 10; launch++) {
                execute.run();
            }
            leap.run();
            CompletableFuture<Void> launch = CompletableFuture.runAsync(execute);
            long allocated = 0;
            for (; !launch.isDone(); allocated += 1 << 16) {
                garbage = new byte[1 << 16];
            }
            launch.join();
            assertTrue(allocated > 2 * Runtime.getRuntime().maxMemory(), "only " + allocated + " bytes meanwhile");
        }
    }

    @Test
    void buffersAndProgramsAreFreedWithoutClosing() {
        assertContains(new ChildJvm(Forgotten.class).layer("").with("-Dbytelift.zeroCopy=false").run(), "kernel freed");
    }

    static final class Forgotten {
        public static void main(String[] arguments) throws Exception {
            Device device = Device.getDefault();
            int size = 1 << 20;
            Increment closed = new Increment(new int[size]).explicit();
            closed.execute(size).get(closed.data);
            assertTrue(device.getAllocatedBytes() >= 4L * size);
            closed.close();
            assertEquals(0, device.getAllocatedBytes());

            WeakReference<ClassLoader> loader = runInOwnLoader();
            for (int kernel = 0; kernel < 10; kernel++) {
                new Increment(new int[size]).explicit().execute(size);
                new Increment(new int[size + 300_000 * kernel]).execute(size);
            }
            assertTrue(device.getAllocatedBytes() > 0);
            awaitCollecting(() -> device.getAllocatedBytes() == 0 && loader.refersTo(null));
            // A program's native half goes one collection after its class.
            for (int collection = 0; collection < 3; collection++) {
                System.gc();
                Thread.sleep(100);
            }
        }

        private static WeakReference<ClassLoader> runInOwnLoader() throws Exception {
            String name = Disposable.class.getName();
            byte[] bytes;
            try (var file = Forgotten.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
                bytes = file.readAllBytes();
            }
            var loader = new ClassLoader() {
                Class<?> define() {
                    return defineClass(name, bytes, 0, bytes.length);
                }
            };
            ((Kernel) loader.define().getConstructor().newInstance()).execute(4);
            return new WeakReference<>(loader);
        }
    }

    public static final class Disposable extends Kernel {
        private final int[] data = new int[4];

        @Override
        public void run() {
            data[getGlobalId()] = 1;
        }
    }
}
