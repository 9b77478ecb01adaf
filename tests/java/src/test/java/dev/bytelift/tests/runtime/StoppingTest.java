package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.filled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A launch that would take hours is cut, and stops at a cut. */
@Timeout(200)
class StoppingTest {
    private static final int UNTOUCHED = -1;

    /** Enough items for hundreds of cuts on any device. */
    private static final class Hours extends Kernel {
        final int[] out = filled(Device.getDefault().getType() == Device.Type.CPU ? 1 << 22 : 1 << 28, UNTOUCHED);
        final int steps = 1_000_000;

        @Override
        public void run() {
            out[getGlobalId()] = valueOf(getGlobalId());
        }

        int valueOf(int item) {
            int value = item;
            for (int step = 0; step < steps; step++) {
                value = (value ^ step) * 31 + (value >>> 7);
            }
            return value & Integer.MAX_VALUE;
        }

        /** Each element is right or as it was. */
        void assertPartlyDone() {
            int[] done = IntStream.range(0, out.length).filter(i -> out[i] != UNTOUCHED).toArray();
            assertTrue(done.length > 0 && done.length < out.length, () -> done.length + " items ran");
            for (int sample = 0; sample <= 10; sample++) {
                int item = done[(int) ((done.length - 1L) * sample / 10)];
                assertEquals(valueOf(item), out[item]);
            }
        }
    }

    private static void interruptSoon(Runnable launch) {
        Thread caller = Thread.currentThread();
        CompletableFuture.runAsync(caller::interrupt, CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));
        assertContains(assertThrows(CancellationException.class, launch::run).getMessage(), "interrupted");
        assertTrue(Thread.interrupted());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptStopsALongPass(boolean explicit) {
        try (Hours kernel = new Hours()) {
            kernel.setExplicit(explicit);
            interruptSoon(() -> kernel.execute(kernel.out.length));
            assertOnDevice(kernel.get(kernel.out));
            kernel.assertPartlyDone();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptStopsPasses(boolean onJvm) {
        Increment kernel = new Increment(new int[100]);
        kernel.setDevice(onJvm ? Device.jvm() : Device.getDefault());
        interruptSoon(() -> kernel.execute(100, Integer.MAX_VALUE));
        assertTrue(kernel.data[0] > 0);
        assertEquals(onJvm, kernel.getLastDevice() == Device.jvm());
        if (!onJvm) {
            assertFilled(kernel.getCompletedPasses(), kernel.data);
        }
    }

    @Test
    void aShortLaunchIgnoresAnInterrupt() {
        Increment kernel = new Increment(new int[100]);
        kernel.execute(100, 5);
        Thread.currentThread().interrupt();
        assertOnDevice(kernel.execute(100, 50));
        assertTrue(Thread.interrupted());
        assertFilled(55, kernel.data);
    }

    @Test
    void aTimeoutStopsALongPass() {
        Hours kernel = new Hours();
        CompletableFuture<Void> future = kernel.executeAsync(kernel.out.length).orTimeout(500, TimeUnit.MILLISECONDS);
        assertInstanceOf(TimeoutException.class, assertThrows(CompletionException.class, future::join).getCause());
        assertOnDevice(kernel.get(kernel.out));
        kernel.assertPartlyDone();
    }

    @Test
    void cancellingWaitsForTheStopEvenAfterATimeout() {
        Increment kernel = new Increment(new int[100]);
        CompletableFuture<Void> future = kernel.executeAsync(100, Integer.MAX_VALUE);
        while (kernel.getCompletedPasses() == 0) {
            Thread.yield();
        }
        assertThrows(CompletionException.class, future.orTimeout(1, TimeUnit.MILLISECONDS)::join);
        assertFalse(future.cancel(true));
        assertFilled(kernel.getCompletedPasses(), kernel.data);
    }

    @Test
    void aLaunchThatIsCutAndNotStoppedIsWhole() {
        int size = Device.getDefault().getType() == Device.Type.CPU ? 100_003 : 5_000_011;
        int[] steps = new int[size];
        Parallel.forEach(size, i -> steps[i] = i % 50);
        int[] counts = new int[size];
        // Nothing says how long its first launch will take.
        Parallel.forEach(size, i -> {
            for (int left = steps[i]; left > 1; left = left % 2 == 0 ? left / 2 : 3 * left + 1) {
                counts[i]++;
            }
        });
        assertEquals(111, counts[27]);
        IntStream.range(0, size).forEach(i -> assertEquals(counts[i % 50], counts[i]));
    }
}
