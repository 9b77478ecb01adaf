package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asynchronous launches, progress and cancelling. A launch of endless passes holds others up until it is cancelled. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AsyncTest {
    private static final int N = 1000;
    private static final int ENDLESS = Integer.MAX_VALUE;

    private final int[] a = new int[N];
    private final int[] b = new int[N];
    private final int[] c = new int[N];
    private final Increment blocker = new Increment(a);

    @AfterEach
    void stopTheBlocker() {
        blocker.cancelPasses();
    }

    private static void awaitProgress(Kernel kernel) {
        while (kernel.getCompletedPasses() == 0) {
            Thread.yield();
        }
    }

    @Test
    void resultsAreInPlaceWhenTheFutureCompletes() {
        Add kernel = new Add(a, b, 4);
        assertEquals(4, kernel.executeAsync(N).thenApply(done -> b[N - 1]).join());
        assertOnDevice(kernel);
    }

    @Test
    void fieldsAndInputsAreCapturedBeforeTheCallReturns() {
        int[] input = new int[N];
        int[][] outputs = new int[3][N];
        Sum kernel = new Sum(a, input);
        blocker.executeAsync(N, ENDLESS);
        awaitProgress(blocker);
        List<CompletableFuture<Void>> futures = new ArrayList<>();
        for (int launch = 0; launch < 3; launch++) {
            Arrays.fill(input, 100 * launch);
            kernel.out = outputs[launch];
            futures.add(kernel.executeAsync(N));
        }
        Arrays.fill(input, -1);
        kernel.out = null;
        assertTrue(futures.stream().noneMatch(CompletableFuture::isDone));

        blocker.cancelPasses();
        futures.get(2).join();
        assertTrue(futures.stream().allMatch(CompletableFuture::isDone));
        for (int launch = 0; launch < 3; launch++) {
            assertFilled(blocker.getCompletedPasses() + 100 * launch, outputs[launch]);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void launchesThatShareArraysRunInOrder(boolean explicit) {
        Add forth = new Add(a, b, 1);
        Add back = new Add(b, a, 1);
        forth.setExplicit(explicit);
        back.setExplicit(explicit);
        for (int round = 0; round < 200; round++) {
            forth.executeAsync(N);
            back.executeAsync(N);
        }
        new Add(a, c, 0).execute(N);
        assertFilled(400, c);
    }

    @Test
    void anUnrelatedLaunchDoesNotWait() {
        CompletableFuture<Void> endless = blocker.executeAsync(N, ENDLESS);
        new Add(b, c, 1).executeAsync(N).join();
        new Add(c, b, 1).execute(N);
        assertFilled(2, b);
        assertFalse(endless.isDone());
    }

    @Test
    void failuresArriveThroughTheFutureAndLaterLaunchesRun() {
        CompletableFuture<Void> failing = new Add(a, b, 0).executeAsync(N + 1);
        CompletableFuture<Void> badGroup = new Add(a, b, 0).executeAsync(Range.create(1 << 20, 1 << 20));
        new Add(b, c, 1).executeAsync(N).join();
        Throwable failure = assertThrows(CompletionException.class, failing::join).getCause();
        assertInstanceOf(ArrayIndexOutOfBoundsException.class, failure);
        assertEquals(N, FailedWorkItem.of(failure).orElseThrow().getGlobalId());
        assertEquals(FailedWorkItem.of(failure),
                FailedWorkItem.of(assertThrows(CompletionException.class, failing::join)));
        assertInstanceOf(IllegalArgumentException.class,
                assertThrows(CompletionException.class, badGroup::join).getCause());
        assertFilled(1, c);
    }

    @Test
    void cancellingTheFutureStopsAfterAWholePass() {
        CompletableFuture<Void> future = blocker.executeAsync(N, ENDLESS);
        awaitProgress(blocker);
        assertTrue(future.cancel(false));
        assertFilled(blocker.getCompletedPasses(), a);
        assertThrows(CancellationException.class, future::join);
    }

    @Test
    void aLaunchCancelledBeforeItsTurnNeverRuns() {
        Arrays.fill(b, 7);
        blocker.executeAsync(N, ENDLESS);
        CompletableFuture<Void> dropped = new Add(a, b, 1).executeAsync(N);
        CompletableFuture<Void> last = new Add(b, c, 1).executeAsync(N);
        assertTrue(dropped.cancel(false));
        blocker.cancelPasses();
        last.join();
        assertFilled(7, b);
        assertFilled(8, c);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherThreadWatchesAndStopsABlockingLaunch(boolean onJvm) {
        blocker.setDevice(onJvm ? Device.jvm() : null);
        CompletableFuture<Void> running = CompletableFuture.runAsync(() -> blocker.execute(N, ENDLESS));
        awaitProgress(blocker);
        blocker.cancelPasses();
        running.join();
        int completed = blocker.getCompletedPasses();
        assertFilled(completed, a);
        blocker.execute(N, 3);
        assertFilled(completed + 3, a);
    }

    @Test
    void aCallbackMayLaunchAgain() {
        List<CompletableFuture<Void>> futures = new ArrayList<>();
        for (int launch = 0; launch < 20; launch++) {
            futures.add(blocker.executeAsync(N, 50).thenRun(() -> blocker.execute(N)));
        }
        futures.forEach(CompletableFuture::join);
        assertFilled(20 * 51, a);
    }

    @Test
    void launchesThatWriteOneObjectLoseNothing() throws Exception {
        AtomicInteger total = new AtomicInteger();
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                total.incrementAndGet();
            }
        };
        onThreads(4, thread -> {
            for (int launch = 0; launch < 10; launch++) {
                kernel.executeAsync(N);
            }
            kernel.execute(N);
        });
        assertEquals(44 * N, total.get());
    }

    @Test
    void onJvmThreadsTheWorkIsDoneOnReturn() {
        assertTrue(new Add(a, b, 1).executeAsync(Range.create(N).on(Device.jvm())).isDone());
        assertFilled(1, b);
        assertTrue(new Add(a, b, 1).executeAsync(Range.create(N + 1).on(Device.jvm())).isCompletedExceptionally());
    }

    private static final class Sum extends Kernel {
        private final int[] left;
        private final int[] right;
        private int[] out;

        Sum(int[] left, int[] right) {
            this.left = left;
            this.right = right;
        }

        @Override
        public void run() {
            out[getGlobalId()] = left[getGlobalId()] + right[getGlobalId()];
        }
    }
}
