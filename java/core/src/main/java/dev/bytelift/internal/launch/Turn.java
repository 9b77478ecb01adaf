package dev.bytelift.internal.launch;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * An operation's place in the one queue of the process. It goes ahead when no earlier turn has an array in common with
 * it that either of them writes. So two launches never both copy an array up, change it and copy it down.
 */
final class Turn {
    private static final Object LOCK = new Object();
    private static final List<Turn> QUEUE = new ArrayList<>();

    private final Object[] arrays;
    /** By array; null if all are written. */
    private final boolean[] writes;
    private Map<Object, Boolean> writesByArray;
    private List<Turn> followers;
    private boolean hadToFollow;
    private int ahead;
    private int unannouncedAhead;
    private boolean announced;
    private Runnable whenNext;

    private Turn(Object[] arrays, boolean[] writes) {
        this.arrays = arrays;
        this.writes = writes;
    }

    /** Joins the queue without waiting. {@code writes} is by array, or null for all. */
    static Turn join(Object[] arrays, boolean[] writes) {
        Turn turn = new Turn(arrays, writes);
        synchronized (LOCK) {
            for (int index = 0; index < QUEUE.size(); index++) {
                turn.followIfNeeded(QUEUE.get(index));
            }
            QUEUE.add(turn);
        }
        return turn;
    }

    /** Joins the queue and waits to be next. */
    static Turn await(Object[] arrays, boolean[] writes) {
        Turn turn = join(arrays, writes);
        if (turn.hadToFollow) {
            turn.await();
        }
        return turn;
    }

    static Turn awaitWriting(Object[] arrays) {
        return await(arrays, null);
    }

    void await() {
        synchronized (LOCK) {
            waitUntil(() -> ahead == 0);
        }
    }

    /** Waits until the runtime knows what each turn ahead will write. Returns whether none is left ahead. */
    boolean awaitAnnouncements() {
        synchronized (LOCK) {
            waitUntil(() -> unannouncedAhead == 0);
            return ahead == 0;
        }
    }

    /** Says that the runtime knows what this turn will write. {@code start} is called when it is next. */
    void announce(Runnable start) {
        synchronized (LOCK) {
            announced = true;
            for (Turn follower : followers == null ? List.<Turn>of() : followers) {
                follower.unannouncedAhead--;
            }
            whenNext = start;
            startIfNext();
            LOCK.notifyAll();
        }
    }

    void end() {
        synchronized (LOCK) {
            QUEUE.remove(this);
            if (followers == null) {
                return;
            }
            for (Turn follower : followers) {
                follower.ahead--;
                follower.unannouncedAhead -= announced ? 0 : 1;
                follower.startIfNext();
            }
            followers = null;
            LOCK.notifyAll();
        }
    }

    private void startIfNext() {
        if (ahead == 0 && whenNext != null) {
            whenNext.run();
        }
    }

    private void followIfNeeded(Turn earlier) {
        if (arrays.length <= earlier.arrays.length ? conflictsWith(earlier) : earlier.conflictsWith(this)) {
            if (earlier.followers == null) {
                earlier.followers = new ArrayList<>();
            }
            earlier.followers.add(this);
            hadToFollow = true;
            ahead++;
            unannouncedAhead += earlier.announced ? 0 : 1;
        }
    }

    private boolean conflictsWith(Turn other) {
        if (other.writesByArray == null) {
            other.writesByArray = new IdentityHashMap<>(other.arrays.length);
            for (int index = 0; index < other.arrays.length; index++) {
                other.writesByArray.merge(other.arrays[index], other.writes(index), Boolean::logicalOr);
            }
        }
        for (int index = 0; index < arrays.length; index++) {
            Boolean otherWrites = other.writesByArray.get(arrays[index]);
            if (otherWrites != null && (otherWrites || writes(index))) {
                return true;
            }
        }
        return false;
    }

    private boolean writes(int index) {
        return writes == null || writes[index];
    }

    /** An interrupt is kept for later: a launch cannot be left half done. */
    private static void waitUntil(BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                LOCK.wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
