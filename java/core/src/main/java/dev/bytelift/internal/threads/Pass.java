package dev.bytelift.internal.threads;

import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** One pass over a range: the groups that no thread has claimed yet, and the first failure. */
final class Pass {
    /** Claims shrink as the work runs out, which balances uneven items with few atomic operations. */
    private static final int CLAIMS_PER_THREAD = 8;
    /** A failure is noticed between claims. */
    private static final int MAX_ITEMS_PER_CLAIM = 1 << 16;

    private final NdRange range;
    private final int id;
    private final ItemLoop loop;
    private final Privatization privatization;
    private final int threads;
    private final PassControl control;
    private final Turn turn = Scheduler.enclosing();
    private final AtomicLong nextGroup = new AtomicLong();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    /** Held by the one group at a time that may have a thread for each item. */
    private final Semaphore teamPermit = new Semaphore(1);

    /** Call it on the launching thread. {@code control} may be null. */
    Pass(NdRange range, int id, ItemLoop loop, Privatization privatization, int threads, PassControl control) {
        this.control = control;
        this.range = range;
        this.id = id;
        this.loop = loop;
        this.privatization = privatization;
        this.threads = threads;
    }

    NdRange range() {
        return range;
    }

    int id() {
        return id;
    }

    ItemLoop loop() {
        return loop;
    }

    Privatization privatization() {
        return privatization;
    }

    Semaphore teamPermit() {
        return teamPermit;
    }

    /** The launch's place in the scheduler, or null. */
    Turn turn() {
        return turn;
    }

    /** Runs groups on this thread until none is left, or the pass has failed or been stopped. */
    void work() {
        Turn outer = Scheduler.setEnclosing(turn);
        try {
            GroupRunner runner = null;
            for (long first = nextGroup.get(); first < range.groupCount() && !hasFailed(); first = nextGroup.get()) {
                if (runner != null && control != null && control.mustStop()) {
                    return;
                }
                long share = (range.groupCount() - first) / ((long) threads * CLAIMS_PER_THREAD);
                long end = first + Math.max(1, Math.min(share, MAX_ITEMS_PER_CLAIM / range.groupSize()));
                if (nextGroup.compareAndSet(first, end)) {
                    runner = runner == null ? new GroupRunner(this, privatization.newReceiver()) : runner;
                    runner.run(first, end);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            fail(e, null);
        } finally {
            Scheduler.setEnclosing(outer);
        }
    }

    /** Records what the item at {@code position} threw, or with no position, what went wrong around the items. */
    void fail(Throwable thrown, Position position) {
        Throwable cause = position == null && thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        if (failure.compareAndSet(null, cause) && position != null) {
            Throwables.attach(cause, position.describe());
        }
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    void throwFailure() {
        if (hasFailed()) {
            throw Throwables.rethrow(failure.get());
        }
    }
}
