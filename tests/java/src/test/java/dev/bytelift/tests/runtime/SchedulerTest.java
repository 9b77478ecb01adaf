package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Atomics;
import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Profiler;
import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Launches wait for those that they conflict with, on devices and on JVM threads, and for no others. */
@Timeout(120)
class SchedulerTest {
    private static final int SIZE = 4000;

    private static int firstCounter;
    private static int secondCounter;

    /** Holds its turn on JVM threads until it is let go. */
    private static final class Blocker extends Kernel {
        final CountDownLatch started = new CountDownLatch(1);
        final CountDownLatch released = new CountDownLatch(1);
        final int[] written;
        final float[] read = new float[SIZE];
        final Tally tally = new Tally();

        Blocker(int[] written) {
            this.written = written;
            setDevice(Device.jvm());
        }

        @Override
        public void run() {
            int count = tally.count;
            started.countDown();
            try {
                released.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            written[0] += 1 + (int) read[0];
            tally.count = count + 1;
        }
    }

    private static final class Tally {
        int count;
        int other;
    }

    private static void awaitParked(Thread thread) {
        while (LockSupport.getBlocker(thread) == null || thread.getState() != Thread.State.WAITING) {
            assertTrue(thread.isAlive(), "it did not wait");
            Thread.yield();
        }
    }

    private static Thread start(Runnable work) {
        Thread thread = new Thread(work);
        thread.start();
        return thread;
    }

    @Test
    void devicesWaitForJvmThreadsOnlyWhereTheyConflict() throws Exception {
        Blocker blocker = new Blocker(new int[SIZE]);
        Thread holder = start(() -> blocker.execute(1));
        blocker.started.await();
        float[] read = blocker.read;
        float[] copy = new float[SIZE];
        Tally tally = blocker.tally;
        Parallel.forEach(SIZE, i -> copy[i] = read[i] + 1);
        Parallel.forEach(1, i -> tally.other++);
        Increment unrelated = new Increment(new int[SIZE]);
        unrelated.setDevice(Device.jvm());
        unrelated.execute(SIZE);

        List<Thread> conflicting = List.of(start(() -> new Increment(blocker.written).execute(SIZE)),
                start(() -> Parallel.forEach(1, i -> tally.count += 10)));
        conflicting.forEach(SchedulerTest::awaitParked);
        blocker.released.countDown();
        holder.join();
        for (Thread thread : conflicting) {
            thread.join();
        }
        assertEquals(List.of(2, 11, 1), List.of(blocker.written[0], tally.count, tally.other));
    }

    @Test
    void launchesThatWriteOtherFieldsDoNotWait() {
        AtomicInteger own = new AtomicInteger();
        AtomicInteger other = new AtomicInteger();
        Kernel endless = new Kernel() {
            @Override
            public void run() {
                firstCounter++;
                own.incrementAndGet();
            }
        };
        CompletableFuture<Void> running = endless.executeAsync(1, Integer.MAX_VALUE);
        Parallel.forEach(1, i -> {
            secondCounter++;
            other.incrementAndGet();
        });
        assertFalse(running.isDone());
        endless.cancelPasses();
        int[] seen = new int[1];
        Parallel.forEach(1, i -> seen[0] = firstCounter);
        running.join();
        assertEquals(List.of(1, 1, own.get()), List.of(secondCounter, other.get(), seen[0]));
    }

    @Test
    void noWriteIsLostBetweenDevicesAndJvmThreads() throws Exception {
        int[] data = new int[SIZE];
        Tally tally = new Tally();
        onThreads(4, thread -> {
            Device.Selection selection = (thread < 2 ? Device.jvm() : Device.getDefault()).select();
            try (selection) {
                for (int launch = 0; launch < 300; launch++) {
                    Parallel.forEach(SIZE, i -> data[i]++);
                    if (thread != 1) {
                        Parallel.forEach(1, i -> tally.count++);
                    }
                }
            }
        });
        assertFilled(1200, data);
        assertEquals(900, tally.count);
    }

    @Test
    void aWorkItemMayLaunchOnItsOwnArrays() {
        int[] data = new int[SIZE];
        Device device = Device.getDefault();
        Device.Selection selection = Device.jvm().select();
        try (selection) {
            Parallel.forEach(8, outer -> new Increment(data).execute(Range.create(SIZE).on(device)));
            Parallel.forEach(1, outer -> IntStream.range(0, 8).parallel()
                    .forEach(inner -> new Increment(data).execute(Range.create(SIZE).on(device))));
        }
        assertFilled(16, data);
    }

    @Test
    void eachWaitingThreadIsWokenOnce() throws Exception {
        Blocker blocker = new Blocker(new int[SIZE]);
        assertOnDevice(new Increment(blocker.written).execute(SIZE));
        List<Thread> threads = new ArrayList<>(List.of(start(() -> blocker.execute(1))));
        blocker.started.await();
        AtomicInteger parks = new AtomicInteger();
        for (int thread = 0; thread < 300; thread++) {
            threads.add(start(() -> {
                new Increment(blocker.written).execute(SIZE);
                parks.addAndGet((int) Checks.waitsOfThisThread());
            }));
            awaitParked(threads.get(thread + 1));
        }
        blocker.released.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(301, blocker.written[1]);
        assertTrue(parks.get() < 3 * 300, () -> parks + " waits");
    }

    @Test
    @Tag("once")
    void aVirtualThreadGivesUpItsCarrier() throws IOException {
        for (Path home : ChildJvm.javaHomes()) {
            assertContains(new ChildJvm(OneCarrier.class).on(home).with("-Djdk.virtualThreadScheduler.parallelism=1",
                    "-Djdk.virtualThreadScheduler.maxPoolSize=1").run(), "done");
        }
    }

    /** Only a second virtual thread can end the launch of the first. Before Java 21 both are platform threads. */
    static final class OneCarrier {
        public static void main(String[] arguments) throws Exception {
            ExecutorService threads = Runtime.version().feature() < 21 ? Executors.newCachedThreadPool()
                    : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            Increment endless = new Increment(new int[SIZE]);
            Future<Kernel> launch = threads.submit(() -> endless.execute(SIZE, Integer.MAX_VALUE));
            while (endless.getCompletedPasses() == 0) {
                Thread.sleep(1);
            }
            threads.submit(endless::cancelPasses).get();
            assertOnDevice(launch.get());
            threads.shutdown();
            System.out.println("done");
        }
    }

    @Test
    @Tag("once")
    void anotherDeviceComesBeforeJvmThreads() {
        String output = new ChildJvm(NeedsLongAtomics.class).layer("noLongAtomics=1,spareDevice=1")
                .env("POCL_DEVICES", "pthread pthread").with("-Dbytelift.fallback=true", "-Dbytelift.device=0").run();
        assertEquals(2, ChildJvm.count(output, "has no 64-bit atomics"), output);
    }

    static final class NeedsLongAtomics {
        public static void main(String[] arguments) {
            double[] values = {1, 2, 3};
            try (Profiler profiler = Profiler.start()) {
                Parallel.forEach(values.length, i -> Atomics.add(values, i, 1));
                assertEquals(9, Parallel.reduceDouble(values.length, 0, i -> Atomics.get(values, i), Double::sum));
                boolean hasOther = Device.all().stream().skip(1).anyMatch(each -> !each.getName().contains("Oclgrind"));
                profiler.launches().forEach(
                        launch -> assertSame(hasOther ? Device.all().get(1) : Device.jvm(), launch.profile().device()));
            }
        }
    }
}
