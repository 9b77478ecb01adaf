package dev.bytelift.internal.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * An operation's place in the {@link Scheduler}. One thread at a time waits on it, and an interrupt is kept for later,
 * since those behind it count on its place. What is not volatile is guarded by the scheduler.
 */
public final class Turn {
    List<Hazards.Resource> resources = List.of();
    boolean copiesFields;
    boolean isOnHost;

    private List<Turn> followers = List.of();
    private volatile int ahead;
    private volatile int uncapturedAhead;
    private volatile Thread waiter;
    private volatile boolean hasEnded;
    private boolean isCaptured;
    private boolean followsFieldCopy;
    private Runnable whenNext;

    Turn() {
    }

    /** Waits until all conflicting turns ahead have ended. */
    public Turn await() {
        park(true);
        return this;
    }

    /** Waits until each turn ahead has ended or been {@link #captured}. Returns whether none is left ahead. */
    public boolean awaitCaptures() {
        park(false);
        return ahead == 0;
    }

    /** Whether a turn that was ahead writes fields back, so that they cannot be read before it has ended. */
    public boolean followsFieldCopy() {
        return followsFieldCopy;
    }

    /** Says that the runtime has its inputs and knows what it will write. {@code start} is called when it is next. */
    public void captured(Runnable start) {
        boolean isNext;
        synchronized (Scheduler.LOCK) {
            isCaptured = true;
            for (Turn follower : followers) {
                follower.uncapturedAhead--;
                follower.wakeIfDue();
            }
            isNext = ahead == 0;
            whenNext = isNext ? null : start;
        }
        if (isNext) {
            start.run();
        }
    }

    /** Lets those behind it go ahead, once it has been next itself. Any further call does nothing. */
    public void end() {
        await();
        List<Turn> released;
        synchronized (Scheduler.LOCK) {
            if (hasEnded) {
                return;
            }
            hasEnded = true;
            Scheduler.leave(this);
            released = followers.isEmpty() ? List.of() : new ArrayList<>();
            for (int i = 0; i < followers.size(); i++) {
                Turn follower = followers.get(i);
                follower.uncapturedAhead -= isCaptured ? 0 : 1;
                if (--follower.ahead == 0 && follower.whenNext != null) {
                    released.add(follower);
                }
                follower.wakeIfDue();
            }
            followers = List.of();
        }
        for (int i = 0; i < released.size(); i++) {
            Runnable start = released.get(i).whenNext;
            released.get(i).whenNext = null;
            start.run();
        }
    }

    public boolean hasEnded() {
        return hasEnded;
    }

    /** {@code earlier} may be null, or this turn, or one that it follows already. */
    void follow(Turn earlier) {
        if (earlier == null || earlier == this || earlier.hasEnded) {
            return;
        }
        if (earlier.followers.isEmpty()) {
            earlier.followers = new ArrayList<>();
        } else if (earlier.followers.get(earlier.followers.size() - 1) == this) {
            return;
        }
        earlier.followers.add(this);
        ahead++;
        uncapturedAhead += earlier.isCaptured ? 0 : 1;
        followsFieldCopy |= earlier.copiesFields;
    }

    private void wakeIfDue() {
        if (uncapturedAhead == 0) {
            LockSupport.unpark(waiter);
        }
    }

    private void park(boolean untilEnded) {
        if (ahead == 0) {
            return;
        }
        boolean interrupted = false;
        waiter = Thread.currentThread();
        while ((untilEnded ? ahead : uncapturedAhead) > 0) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        waiter = null;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
