package dev.bytelift.internal.threads;

import java.security.PrivilegedAction;
import java.util.concurrent.atomic.AtomicInteger;

/** A daemon thread that runs work items. It inherits nothing from the launch that happened to start it. */
final class Worker extends Thread {
    /** How long an idle worker lives, and so keeps the library's class loader alive. */
    static final long IDLE_SECONDS = 2;

    private static final AtomicInteger STARTED = new AtomicInteger();

    private Position position;

    private Worker(Runnable task) {
        super(null, task, "bytelift-worker-" + STARTED.incrementAndGet(), 0, false);
        setDaemon(true);
        setPriority(NORM_PRIORITY);
        setContextClassLoader(ClassLoader.getSystemClassLoader());
    }

    /** Up to Java 23, a new thread holds on to the class loaders of the code that made it, unless made this way. */
    @SuppressWarnings("removal")
    static Thread create(Runnable task) {
        return java.security.AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new Worker(task));
    }

    Position position() {
        return position;
    }

    void setPosition(Position current) {
        position = current;
    }
}
