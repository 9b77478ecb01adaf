package dev.bytelift.internal.launch;

import dev.bytelift.DeviceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;

/** A launch that runs on a background thread, and its future. */
final class AsyncLaunch extends CompletableFuture<Void> {
    /** A program that starts launches faster than they end waits here, instead of filling memory. */
    private static final Semaphore IN_FLIGHT = new Semaphore(1024);

    private enum State { WAITING, BEGUN, DROPPED }

    private final Progress progress;
    private final AtomicReference<State> state = new AtomicReference<>(State.WAITING);
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private volatile boolean cancelling;

    private AsyncLaunch(Engine engine) {
        progress = new Progress(engine, null);
        // Whoever completes the future early, as a timeout does, no longer wants the launch.
        whenComplete((result, failure) -> progress.cancel());
    }

    static CompletableFuture<Void> start(Engine engine, Request request) throws Refusal {
        AsyncLaunch future = new AsyncLaunch(engine);
        DeviceLaunch launch = new DeviceLaunch(engine, request);
        boolean isCaptured = false;
        IN_FLIGHT.acquireUninterruptibly();
        try {
            launch.capture(() -> LaunchThreads.execute(() -> future.run(launch)));
            isCaptured = true;
        } finally {
            if (!isCaptured) {
                IN_FLIGHT.release();
            }
        }
        return future;
    }

    /** Returns only when the launch will write no more to the caller's arrays, also after a timeout. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (!isDone()) {
            cancelling = true;
        }
        progress.cancel();
        if (!state.compareAndSet(State.WAITING, State.DROPPED) && state.get() == State.BEGUN) {
            stopped.join();
        }
        return super.cancel(mayInterruptIfRunning);
    }

    /** A launch that shares an array may end before this one's completion has reached its own thread. */
    @Override
    public boolean isDone() {
        while (stopped.isDone() && !super.isDone()) {
            Thread.yield();
        }
        return super.isDone();
    }

    private void run(DeviceLaunch launch) {
        Throwable failure = null;
        try {
            if (state.compareAndSet(State.WAITING, State.BEGUN) && !progress.isCancelled()) {
                progress.passesDone(0);
                launch.runCaptured(progress);
                launch.throwFailure();
            }
        } catch (Refusal refusal) {
            // JVM threads would see the fields as they are now, not as they were captured.
            failure = new DeviceException(refusal.getMessage());
        } catch (Throwable thrown) {
            failure = thrown;
        }
        launch.releaseBuffers();
        stopped.complete(null);
        try {
            launch.end();
        } finally {
            IN_FLIGHT.release();
            completeLater(failure);
        }
    }

    private void completeLater(Throwable failure) {
        LaunchThreads.executeCallback(() -> {
            if (cancelling) {
                super.cancel(false);
            } else if (failure != null) {
                completeExceptionally(failure);
            } else {
                complete(null);
            }
        });
    }
}
