package dev.bytelift.tests.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Transfers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Assertions and helpers of the runtime's tests. */
final class Checks {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);

    private Checks() {
    }

    static int[] filled(int length, int value) {
        int[] array = new int[length];
        Arrays.fill(array, value);
        return array;
    }

    static void assertFilled(int value, int[] array) {
        for (int index = 0; index < array.length; index++) {
            if (array[index] != value) {
                fail("element " + index + " is " + array[index] + ", not " + value);
            }
        }
    }

    /** Checks the bytes that cross to and from all devices while {@code action} runs. */
    static void assertMoved(long uploaded, long downloaded, Runnable action) {
        Transfers before = totalTransfers();
        action.run();
        assertEquals(new Transfers(uploaded, downloaded), totalTransfers().minus(before));
    }

    static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "expected \"" + part + "\" in: " + text);
        }
    }

    static void assertOnDevice(Kernel kernel) {
        assertNotEquals(Device.Type.JVM, kernel.getLastDevice().getType());
    }

    /** Runs the collector until the condition holds. */
    static void awaitCollecting(BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() - start < PATIENCE_NANOS, "the condition never held");
            System.gc();
            Thread.sleep(50);
        }
    }

    /** Starts {@code work} on all threads at once, with the number of each. */
    static void onThreads(int count, IntConsumer work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            CyclicBarrier start = new CyclicBarrier(count);
            List<Future<Integer>> results = IntStream.range(0, count).mapToObj(thread -> threads.submit(() -> {
                start.await();
                work.accept(thread);
                return thread;
            })).toList();
            for (Future<Integer> result : results) {
                result.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    /** How often it has parked or waited. */
    @SuppressWarnings("deprecation") // Thread.threadId came with Java 19.
    static long waitsOfThisThread() {
        return ManagementFactory.getThreadMXBean().getThreadInfo(Thread.currentThread().getId()).getWaitedCount();
    }

    /** A line of the process's status, in bytes: VmRSS is the memory that it holds, and VmHWM the most it has held. */
    static long processStatus(String name) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
            String line = lines.filter(each -> each.startsWith(name + ":")).findFirst().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) * (line.endsWith("kB") ? 1024 : 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Transfers totalTransfers() {
        return new Transfers(Device.all().stream().mapToLong(device -> device.getTransfers().uploadedBytes()).sum(),
                Device.all().stream().mapToLong(device -> device.getTransfers().downloadedBytes()).sum());
    }
}
