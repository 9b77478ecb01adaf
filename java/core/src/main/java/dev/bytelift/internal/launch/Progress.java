package dev.bytelift.internal.launch;

import dev.bytelift.internal.threads.PassControl;

/** Carries the progress of one launch to its engine, and a request to stop back. */
final class Progress implements PassControl {
    private final Engine engine;
    private final int cancellationsAtStart;
    private volatile boolean cancelled;
    private int begunPasses;

    Progress(Engine engine) {
        this.engine = engine;
        cancellationsAtStart = engine.cancellations();
    }

    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled || engine.cancellations() != cancellationsAtStart;
    }

    /** Returns whether to go on. Native code calls this. */
    boolean passesDone(int completed) {
        engine.setCompletedPasses(completed);
        return !isCancelled();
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
}
