package dev.bytelift.internal;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Frees native resources in step with the collector. A {@link java.lang.ref.Cleaner} would hold its actions, and so the
 * library's class loader, for ever. Here only the library holds them, and the native thread that runs them frees what
 * is left once that loader is gone. The native library must be loaded.
 */
public final class Reclaimer {
    private static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
    private static final Set<Cleanup> PENDING = ConcurrentHashMap.newKeySet();

    static {
        start(QUEUE, new PhantomReference<>(Reclaimer.class, QUEUE));
    }

    private static final class Cleanup extends PhantomReference<Object> implements Runnable {
        private final Runnable action;

        Cleanup(Object owner, Runnable action) {
            super(owner, QUEUE);
            this.action = action;
        }

        @Override
        public void run() {
            if (PENDING.remove(this)) {
                clear();
                action.run();
            }
        }
    }

    /** Not a lambda, whose linking would delay the first result. */
    private record Free(long handle) implements Runnable {
        @Override
        public void run() {
            free(handle);
        }
    }

    private Reclaimer() {
    }

    /** Runs {@code action} once: when {@code owner} has been collected, or when the result is run. */
    public static Runnable whenCollected(Object owner, Runnable action) {
        Cleanup cleanup = new Cleanup(owner, action);
        PENDING.add(cleanup);
        Reference.reachabilityFence(owner);
        return cleanup;
    }

    public static void freeWith(Object owner, long handle) {
        whenCollected(owner, new Free(handle));
    }

    /** Frees a translation, a kernel or a resident. */
    public static native void free(long handle);

    private static native void start(ReferenceQueue<Object> queue, Reference<Object> end);
}
