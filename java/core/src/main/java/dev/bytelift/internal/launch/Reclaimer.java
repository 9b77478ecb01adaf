package dev.bytelift.internal.launch;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicBoolean;

/** Frees native resources in step with the collector. */
final class Reclaimer {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final AtomicBoolean WATCHING = new AtomicBoolean();

    private Reclaimer() {
    }

    static Cleaner.Cleanable whenCollected(Object owner, Runnable free) {
        return CLEANER.register(owner, free);
    }

    /** From now on, lets the runtime drop idle buffers and stale page locks after each collection. */
    static void trimAfterCollections() {
        if (!WATCHING.getAndSet(true)) {
            awaitCollection();
        }
    }

    private static void awaitCollection() {
        CLEANER.register(new Object(), () -> {
            awaitCollection();
            NativeRuntime.trim();
        });
    }
}
