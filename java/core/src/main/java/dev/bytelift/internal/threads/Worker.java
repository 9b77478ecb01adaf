package dev.bytelift.internal.threads;

import java.util.concurrent.atomic.AtomicInteger;

/** A daemon thread that runs work items. It inherits nothing from the launch that happened to start it. */
final class Worker extends Thread {
    /** How long an idle worker lives. */
    static final long IDLE_SECONDS = 20;

    private static final AtomicInteger STARTED = new AtomicInteger();

    private Position position;

    Worker(Runnable task) {
        super(null, task, "bytelift-worker-" + STARTED.incrementAndGet(), 0, false);
        setDaemon(true);
        setPriority(NORM_PRIORITY);
        setContextClassLoader(ClassLoader.getSystemClassLoader());
    }

    Position position() {
        return position;
    }

    void setPosition(Position current) {
        position = current;
    }
}
