package dev.bytelift.internal.launch;

import dev.bytelift.internal.threads.PassControl;
import java.util.concurrent.CancellationException;

/** Carries the progress of one launch to its engine, and a request to stop back. */
final class Progress implements PassControl {
    /** A launch that ends this soon ignores an interrupt. */
    private static final long GRACE_NANOS = 250_000_000;
    /** Cleaning up after an earlier interrupt may need launches too. */
    private static final long GRACE_NANOS_IF_INTERRUPTED_BEFORE = 2_000_000_000;

    private final Engine engine;
    private final int cancellationsAtStart;
    private final Thread caller;
    private final long graceNanos;
    private volatile long firstAsked;
    private volatile boolean cancelled;
    private volatile boolean wasInterrupted;
    private int begunPasses;
    private int firstPass;

    /** {@code caller} is the thread whose interrupt stops the launch, or null. */
    Progress(Engine engine, Thread caller) {
        this.engine = engine;
        this.caller = caller;
        cancellationsAtStart = engine.cancellations();
        graceNanos = caller != null && caller.isInterrupted() ? GRACE_NANOS_IF_INTERRUPTED_BEFORE : GRACE_NANOS;
    }

    /** For a device that counts from 0 again after a hand-over. */
    void startAt(int pass) {
        firstPass = pass;
    }

    int firstPass() {
        return firstPass;
    }

    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled || engine.cancellations() != cancellationsAtStart;
    }

    /** Returns whether to go on with the next pass. Native code calls this. */
    boolean passesDone(int completed) {
        engine.setCompletedPasses(firstPass + completed);
        return !isCancelled() && !mustStop();
    }

    /** Native code calls this too. */
    @Override
    public boolean mustStop() {
        if (caller != null) {
            long now = System.nanoTime();
            if (firstAsked == 0) {
                firstAsked = now;
            }
            if (caller.isInterrupted() && now - firstAsked > graceNanos) {
                wasInterrupted = true;
            }
        }
        return cancelled || wasInterrupted;
    }

    @Override
    public boolean beginPass(int pass) {
        boolean proceed = passesDone(pass);
        begunPasses = proceed ? pass + 1 : pass;
        return proceed;
    }

    int begunPasses() {
        return begunPasses;
    }

    void throwIfInterrupted() {
        if (wasInterrupted) {
            throw new CancellationException("the thread was interrupted, so only part of the launch has run");
        }
    }
}
