package dev.bytelift.internal.launch;

import dev.bytelift.internal.Throwables;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that wait in the driver for asynchronous launches and for virtual threads. */
final class LaunchThreads {
    /** As many as a device has streams. */
    private static final int MOST = 64;
    /** Short, because a thread keeps the library's class loader alive. */
    private static final int IDLE_SECONDS = 1;

    /**
     * A call that may wait.
     *
     * @param <T> its result
     * @param <E> its checked exception
     */
    interface NativeCall<T, E extends Exception> {
        T call() throws E;
    }

    private LaunchThreads() {
    }

    /** Loaded only for the first asynchronous launch or virtual thread. */
    private static final class Pool {
        static final Executor THREADS = new ThreadPoolExecutor(0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS,
                new SynchronousQueue<>(), LaunchThreads::daemon);
        static final Semaphore PERMITS = new Semaphore(MOST);
        static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();

        static void drain() {
            do {
                try {
                    for (Runnable task = TASKS.poll(); task != null; task = TASKS.poll()) {
                        task.run();
                    }
                } finally {
                    PERMITS.release();
                }
            } while (!TASKS.isEmpty() && PERMITS.tryAcquire());
        }
    }

    /** For a task that waits for nothing but a device. */
    static void execute(Runnable task) {
        Pool.TASKS.add(task);
        if (Pool.PERMITS.tryAcquire()) {
            Pool.THREADS.execute(Pool::drain);
        }
    }

    /** For the user's code, which may wait for other launches, and so never counts against the bound. */
    static void executeCallback(Runnable task) {
        Pool.THREADS.execute(task);
    }

    /** Calls native code that may wait. A virtual thread would keep its carrier meanwhile, so it parks instead. */
    static <T, E extends Exception> T blocking(NativeCall<T, E> call) throws E {
        return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread")
                ? onLaunchThread(call) : call.call();
    }

    private static <T> T onLaunchThread(NativeCall<T, ?> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Throwable[] failure = {null};
        execute(() -> {
            try {
                result.complete(call.call());
            } catch (Throwable thrown) {
                failure[0] = thrown;
                result.complete(null);
            }
        });
        T value = result.join();
        if (failure[0] != null) {
            throw Throwables.rethrow(failure[0].fillInStackTrace());
        }
        return value;
    }

    /** Up to Java 23, a new thread holds on to the class loaders of the code that made it, unless made this way. */
    @SuppressWarnings("removal")
    private static Thread daemon(Runnable task) {
        Thread thread = AccessController.doPrivileged(
                (PrivilegedAction<Thread>) () -> new Thread(null, task, "bytelift-launch", 0, false));
        thread.setDaemon(true);
        thread.setContextClassLoader(LaunchThreads.class.getClassLoader());
        return thread;
    }
}
