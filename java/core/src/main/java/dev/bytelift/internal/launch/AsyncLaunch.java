package dev.bytelift.internal.launch;

import dev.bytelift.DeviceException;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A launch that runs on a background thread, and its future. */
final class AsyncLaunch extends CompletableFuture<Void> {
    private static final int THREADS = 8;
    /** Short, because a thread keeps the library's class loader alive. */
    private static final int IDLE_SECONDS = 1;
    /** A program that starts launches faster than they end waits here, instead of filling memory. */
    private static final Semaphore PLACES = new Semaphore(1024);
    private static final Executor RUNNERS = newRunners();
    /** The user's callbacks may wait for other launches, so they never occupy a runner. */
    private static final Executor CALLBACKS = new ThreadPoolExecutor(0, Integer.MAX_VALUE, IDLE_SECONDS,
            TimeUnit.SECONDS, new SynchronousQueue<>(), task -> daemon(task, "bytelift-callback"));

    private final Progress progress;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private volatile boolean cancelling;

    private AsyncLaunch(Engine engine) {
        progress = new Progress(engine);
    }

    static CompletableFuture<Void> start(Engine engine, Request request) throws Refusal {
        AsyncLaunch future = new AsyncLaunch(engine);
        DeviceLaunch launch = new DeviceLaunch(engine, request);
        boolean isQueued = false;
        PLACES.acquireUninterruptibly();
        try {
            launch.queue(() -> RUNNERS.execute(() -> future.run(launch)));
            isQueued = true;
        } finally {
            if (!isQueued) {
                PLACES.release();
            }
        }
        return future;
    }

    /** Returns only when the launch will write no more to the caller's arrays. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (isDone()) {
            return isCancelled();
        }
        cancelling = true;
        progress.cancel();
        if (!claimed.compareAndSet(false, true)) {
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
            if (claimed.compareAndSet(false, true) && !progress.isCancelled()) {
                progress.passesDone(0);
                launch.runQueued(progress);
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
            PLACES.release();
            completeLater(failure);
        }
    }

    private void completeLater(Throwable failure) {
        CALLBACKS.execute(() -> {
            if (cancelling) {
                super.cancel(false);
            } else if (failure != null) {
                completeExceptionally(failure);
            } else {
                complete(null);
            }
        });
    }

    private static Executor newRunners() {
        ThreadPoolExecutor runners = new ThreadPoolExecutor(THREADS, THREADS, IDLE_SECONDS, TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(), task -> daemon(task, "bytelift-launch"));
        runners.allowCoreThreadTimeOut(true);
        return runners;
    }

    /** Up to Java 23, a new thread holds on to the class loaders of the code that made it, unless made this way. */
    @SuppressWarnings("removal")
    private static Thread daemon(Runnable task, String name) {
        Thread thread =
                AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new Thread(null, task, name, 0, false));
        thread.setDaemon(true);
        thread.setContextClassLoader(AsyncLaunch.class.getClassLoader());
        return thread;
    }
}
