package dev.bytelift.internal.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Orders all launches and copies, on devices and on JVM threads. An operation goes ahead when no earlier one has a
 * resource in common with it that either of them writes. The lock is only held to join and to leave.
 */
public final class Scheduler {
    static final Object LOCK = new Object();

    private static final Hazards HAZARDS = new Hazards();
    /** The launch on JVM threads whose items the thread is running. */
    private static final ThreadLocal<Turn> ENCLOSING = new ThreadLocal<>();

    private static int turns;
    private static volatile int turnsOnHost;
    private static volatile int fieldCopies;
    private static volatile long fieldChanges;
    /** A turn that has run alone so far, and how to find what it uses. */
    private static Turn undeclared;
    private static Supplier<Uses> undeclaredUses;

    private Scheduler() {
    }

    /** Returns a new turn without waiting for it. */
    public static Turn join(Uses uses) {
        return join(new Turn(), uses, null);
    }

    /**
     * A turn that runs alone needs no list of uses. The next thread to join calls {@code uses}, if any does.
     * They must copy no fields.
     */
    public static Turn joinLazily(Supplier<Uses> uses) {
        return join(new Turn(), null, uses);
    }

    /** The same for a launch on JVM threads. */
    public static Turn joinOnHost(Supplier<Uses> uses) {
        Turn turn = new Turn();
        turn.isOnHost = true;
        return join(turn, null, uses);
    }

    /** Whether some launch will yet write fields back. */
    public static boolean hasFieldCopies() {
        return fieldCopies > 0;
    }

    /** A number that changes when a launch that may have written fields ends. */
    public static long fieldChanges() {
        return fieldChanges;
    }

    /** Null unless this thread is running work items. */
    public static Turn enclosing() {
        return turnsOnHost == 0 ? null : ENCLOSING.get();
    }

    /** Returns the one that it replaces. Either may be null. */
    public static Turn setEnclosing(Turn turn) {
        Turn outer = ENCLOSING.get();
        ENCLOSING.set(turn);
        return outer;
    }

    private static Turn join(Turn turn, Uses known, Supplier<Uses> search) {
        // A work item that launches would wait for its own launch, or for one behind that.
        Turn outer = enclosing();
        if (outer != null) {
            outer.end();
        }
        for (Uses uses = known; ; uses = uses == null ? search.get() : uses) {
            Turn first;
            Supplier<Uses> firstUses;
            synchronized (LOCK) {
                first = undeclared;
                firstUses = undeclaredUses;
                if (uses == null ? turns == 0 : first == null) {
                    admit(turn, uses, search);
                    return turn;
                }
            }
            if (first != null) {
                declare(first, firstUses.get());
            }
        }
    }

    private static void admit(Turn turn, Uses uses, Supplier<Uses> search) {
        turns++;
        if (turn.isOnHost) {
            turnsOnHost++;
        }
        if (uses == null) {
            undeclared = turn;
            undeclaredUses = search;
        } else {
            enter(turn, uses);
        }
    }

    private static void declare(Turn turn, Uses uses) {
        synchronized (LOCK) {
            if (undeclared == turn) {
                undeclared = null;
                undeclaredUses = null;
                enter(turn, uses);
            }
        }
    }

    private static void enter(Turn turn, Uses uses) {
        turn.resources = new ArrayList<>(uses.all().size());
        for (Uses.Use use : uses.all()) {
            turn.resources.add(HAZARDS.enter(turn, use));
        }
        if (uses.copiesFields()) {
            turn.copiesFields = true;
            fieldCopies++;
        }
    }

    /** The caller holds the lock. */
    static void leave(Turn turn) {
        turns--;
        for (int i = 0; i < turn.resources.size(); i++) {
            HAZARDS.leave(turn.resources.get(i));
        }
        turn.resources = List.of();
        if (undeclared == turn) {
            undeclared = null;
            undeclaredUses = null;
        }
        if (turn.copiesFields || turn.isOnHost) {
            fieldChanges++;
            fieldCopies -= turn.copiesFields ? 1 : 0;
            turnsOnHost -= turn.isOnHost ? 1 : 0;
        }
    }
}
