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

    /** {@code marks} is null for all items. */
    private record Work(int firstPass, int endPass, int[] marks) {
    }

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
        runFrom(receiver, method, globalSize, localSize, 0, passes, control);
    }

    /** Like {@link #run}, but leaves out the passes before {@code firstPass}. */
    public static void runFrom(Object receiver, String method, int[] globalSize, int[] localSize, int firstPass,
            int passes, PassControl control) {
        run(receiver, method, new NdRange(globalSize, localSize), new Work(firstPass, passes, null), control,
                PROCESSORS);
    }

    /** Like {@link #run}, but runs one pass, and only the items whose bits are set. Dimension 0 counts fastest. */
    public static void runMarked(Object receiver, String method, int[] globalSize, int[] localSize, int pass,
            int[] marks, PassControl control) {
        run(receiver, method, new NdRange(globalSize, localSize), new Work(pass, pass + 1, marks), control, PROCESSORS);
    }

    /** Like {@link #run}, but runs the groups in order on the calling thread. */
    public static void runInOrder(Object receiver, String method, int[] globalSize, int[] localSize, int passes,
            PassControl control) {
        run(receiver, method, new NdRange(globalSize, localSize), new Work(0, passes, null), control, 1);
    }

    private static void run(Object receiver, String method, NdRange range, Work work, PassControl control,
            int maxThreads) {
        try (Privatization privatization = new Privatization(receiver, method)) {
            ItemLoop loop = ItemLoop.of(receiver, method, privatization.resetsFields());
            loop = work.marks() == null ? loop : new MarkedItems(loop, work.marks());
            int threads = (int) Math.max(1, Math.min(maxThreads, range.groupCount()));
            if (threads > 1 && (!privatization.isParallel() || isInStaticInitialiser())) {
                threads = 1;
            }
            for (int id = work.firstPass(); id < work.endPass() && (control == null || control.beginPass(id)); id++) {
                Pass pass = new Pass(range, id, loop, privatization, threads, control);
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
