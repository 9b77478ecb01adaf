package dev.bytelift.internal.threads;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs kernels on JVM threads. The launching thread always takes part and the pool only helps, so a launch finishes
 * even when every other thread is busy, as they may be when launches nest.
 */
public final class JvmLauncher {
    /** The largest group that runs on JVM threads. */
    public static final int MAX_GROUP_SIZE = 4096;

    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
    private static final ThreadPoolExecutor POOL = newPool(Math.max(1, PROCESSORS - 1));

    private JvmLauncher() {
    }

    /**
     * Runs a kernel and throws what its first failing work item threw, checked or not.
     *
     * @param globalSize one to three sizes
     * @param localSize as many sizes, or null to leave them open, which gives groups of one
     * @param control may be null
     */
    public static void run(Object receiver, String method, int[] globalSize, int[] localSize, int passes,
            PassControl control) {
        run(receiver, method, new Grid(globalSize, localSize), passes, control, PROCESSORS);
    }

    /** Like {@link #run}, but runs the groups in order on the calling thread. */
    public static void runInOrder(Object receiver, String method, int[] globalSize, int[] localSize, int passes,
            PassControl control) {
        run(receiver, method, new Grid(globalSize, localSize), passes, control, 1);
    }

    private static void run(Object receiver, String method, Grid grid, int passes, PassControl control,
            int maxThreads) {
        try (Seating seating = new Seating(receiver, method)) {
            ItemLoop loop = ItemLoop.of(receiver, method, seating.resetsFields());
            int threads = (int) Math.max(1, Math.min(maxThreads, grid.groupCount()));
            if (threads > 1 && (!seating.isParallel() || isInStaticInitialiser())) {
                threads = 1;
            }
            for (int id = 0; id < passes && (control == null || control.beginPass(id)); id++) {
                Pass pass = new Pass(grid, id, loop, seating, threads, control);
                runWithHelpers(pass, threads - 1);
                pass.throwFailure();
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot run " + receiver.getClass().getName() + " on JVM threads", e);
        }
    }

    /** Other threads that touched the class being initialised would wait for this one for ever. */
    static boolean isInStaticInitialiser() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }

    private static void runWithHelpers(Pass pass, int helpers) {
        // It terminates when the last thread leaves, which turns away the helpers that come too late.
        Phaser working = new Phaser(1);
        Runnable help = () -> {
            if (working.register() >= 0) {
                work(pass, working);
            }
        };
        try {
            for (int i = 0; i < helpers; i++) {
                POOL.execute(help);
            }
        } finally {
            work(pass, working);
            working.awaitAdvance(0);
            boolean queued = helpers > 0;
            while (queued) {
                queued = POOL.remove(help);
            }
        }
    }

    private static void work(Pass pass, Phaser working) {
        try {
            pass.work();
        } finally {
            working.arriveAndDeregister();
        }
    }

    private static ThreadPoolExecutor newPool(int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(threads, threads, Worker.IDLE_SECONDS, TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(), Worker::create);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
