package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Sixteen threads launch on shared arrays under a busy collector and interrupts, and the JVM exits among them. */
@Tag("once")
@EnabledOnOs(OS.LINUX)
class SoakTest {
    private static final int THREADS = 16;
    private static final int LAUNCHES = ChildJvm.LONG ? 1_000_000 : 12_000;

    @Test
    void nothingIsLostAndNothingGrows() {
        String output = new ChildJvm(Soak.class).with("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch").run();
        assertContains(output, "exiting with work in flight");
        System.out.print(output);
    }

    static final class Soak {
        private static final int[] SIZES = {256, 256, 1000, 1000, 1000, 5000, 20_000, 300_000};
        private static final List<int[]> SHARED = Arrays.stream(SIZES).mapToObj(int[]::new).toList();
        private static final AtomicIntegerArray INCREMENTS = new AtomicIntegerArray(SIZES.length);
        private static final AtomicInteger LAUNCHED = new AtomicInteger();
        private static final List<Thread> WORKERS = Collections.synchronizedList(new ArrayList<>());
        private static volatile Object garbage;

        public static void main(String[] arguments) throws Exception {
            Thread disturber = new Thread(Soak::disturb);
            disturber.setDaemon(true);
            disturber.start();
            launchUntil(LAUNCHES / 2);
            long memory = Checks.processStatus("VmRSS");
            long threads = steadyThreads();
            long steadyGain = leastGainOfLastSixths();
            long memoryGain = Checks.processStatus("VmRSS") - memory;
            long threadGain = steadyThreads() - threads;
            System.out.printf("the second half of %d launches added %d KiB to %d KiB, and %d threads to %d%n", LAUNCHES,
                    memoryGain >> 10, memory >> 10, threadGain, threads);
            // In a short run, compilers and pools may still take memory in one step. A leak takes some in every step.
            assertTrue((ChildJvm.LONG ? memoryGain : steadyGain) < 32L << 20);
            assertTrue(threadGain <= 4);
            for (int array = 0; array < SIZES.length; array++) {
                new Increment(null).get(SHARED.get(array));
                assertFilled(INCREMENTS.get(array), SHARED.get(array));
            }

            int before = LAUNCHED.get();
            for (int thread = 0; thread < THREADS; thread++) {
                new Thread(() -> work(new Random(), Integer.MAX_VALUE)).start();
            }
            while (LAUNCHED.get() < before + 200) {
                Thread.sleep(1);
            }
            System.out.println("exiting with work in flight");
            System.exit(0);
        }

        private static long leastGainOfLastSixths() throws Exception {
            long least = Long.MAX_VALUE;
            for (int sixths = 4; sixths <= 6; sixths++) {
                long before = Checks.processStatus("VmRSS");
                launchUntil(LAUNCHES * sixths / 6);
                least = Math.min(least, Checks.processStatus("VmRSS") - before);
            }
            return least;
        }

        /** The threads of pools come and go with the launches that run at once, so they only have a bound. */
        private static long steadyThreads() {
            long pooled = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().matches("bytelift-(launch|worker).*")).count();
            assertTrue(pooled <= 5 * THREADS + Runtime.getRuntime().availableProcessors(), () -> pooled + " in pools");
            return Checks.processStatus("Threads") - pooled;
        }

        private static void launchUntil(int launches) throws Exception {
            onThreads(THREADS, thread -> {
                WORKERS.add(Thread.currentThread());
                work(new Random(launches + thread), launches);
            });
            for (Thread worker : List.copyOf(WORKERS)) {
                worker.join();
            }
            WORKERS.clear();
        }

        private static void disturb() {
            Random random = new Random(1);
            while (true) {
                for (int piece = 0; piece < 20; piece++) {
                    garbage = new byte[random.nextInt(200_000)];
                }
                List.copyOf(WORKERS).stream().skip(random.nextInt(THREADS)).findFirst().ifPresent(Thread::interrupt);
                LockSupport.parkNanos(5_000_000);
            }
        }

        private static void work(Random random, int launches) {
            while (LAUNCHED.incrementAndGet() <= launches) {
                int array = random.nextInt(50) == 0 ? SIZES.length - 1 : random.nextInt(SIZES.length - 1);
                INCREMENTS.addAndGet(array, launch(random, SHARED.get(array)));
                Thread.interrupted();
            }
        }

        /** Returns what it added to every element. */
        private static int launch(Random random, int[] data) {
            Increment kernel = new Increment(data);
            switch (random.nextInt(10)) {
                case 0 -> kernel.executeAsync(data.length).join();
                case 1 -> {
                    kernel.explicit().execute(data.length).get(data);
                    kernel.close();
                }
                case 2 -> {
                    assertOnDevice(kernel.execute(data.length, 3));
                    return 3;
                }
                case 3 -> {
                    // A reader sees the array between two launches, never during one.
                    Add reader = new Add(data, new int[data.length], 0);
                    reader.execute(data.length);
                    assertFilled(reader.out[0], reader.out);
                    return 0;
                }
                case 4 -> {
                    Add overrunning = new Add(data, new int[data.length - 1], 0);
                    assertThrows(ArrayIndexOutOfBoundsException.class, () -> overrunning.execute(data.length));
                    return 0;
                }
                case 5 -> {
                    // Left for the collector, with its array and its results.
                    assertOnDevice(new Increment(new int[data.length]).explicit().execute(data.length));
                    return 0;
                }
                case 6 -> {
                    try (DeviceScope scope = DeviceScope.keep(data)) {
                        for (int launch = 0; launch < 4; launch++) {
                            kernel.execute(data.length);
                        }
                        scope.await();
                    }
                    assertOnDevice(kernel);
                    return 4;
                }
                case 7 -> {
                    kernel.setDevice(Device.jvm());
                    kernel.execute(data.length);
                    return 1;
                }
                default -> kernel.execute(data.length);
            }
            assertOnDevice(kernel);
            return 1;
        }
    }
}
