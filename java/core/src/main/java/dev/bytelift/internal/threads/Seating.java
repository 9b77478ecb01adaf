package dev.bytelift.internal.threads;

import dev.bytelift.internal.ForEach;
import dev.bytelift.internal.threads.Seat.LocalArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Decides how the work items of a launch get fields of their own.
 *
 * <p>A kernel without such state is shared by all threads. Any other is copied for each thread. Where a copy would be
 * noticed, because a helper refers to the original or the code locks it, the items take turns on the original, which
 * is restored afterwards.
 */
final class Seating implements AutoCloseable {
    /** The originals that launches are running on. Guarded by itself. */
    private static final Set<Object> BORROWED = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Object original;
    private final KernelClass kernel;
    /** The rest are set only when items take turns on the original. */
    private final Lock turn;
    private final Object[] hostValues;
    private final List<LocalArray> locals = new ArrayList<>();
    private final List<Object> hostContents = new ArrayList<>();

    Seating(Object original) throws IllegalAccessException {
        this.original = original;
        kernel = KernelClass.of(original.getClass());
        Surroundings surroundings = original instanceof ForEach ? null : new Surroundings(original);
        boolean takesTurns = surroundings != null && (!surroundings.foreignLocals().isEmpty()
                || !kernel.isStateless()
                && (kernel.locksItself() || surroundings.refersToKernel() || !kernel.canCopy()));
        turn = takesTurns ? new ReentrantLock() : null;
        if (takesTurns) {
            borrow(original);
        }
        hostValues = takesTurns ? kernel.read(original) : null;
        if (takesTurns) {
            for (int slot : kernel.locals()) {
                keep(hostValues[slot]);
            }
            surroundings.foreignLocals().forEach(this::keep);
        }
    }

    /** Whether several groups may run at once. A lock that the launching thread holds would stop any other thread. */
    boolean isParallel() {
        return turn == null && !(kernel.locksItself() && Thread.holdsLock(original));
    }

    /** Returns a seat for a thread that runs whole groups. */
    Seat newSeat() throws ReflectiveOperationException {
        if (turn != null || kernel.isStateless()) {
            return new Seat(kernel, original, hostValues, locals, turn);
        }
        Object copy = kernel.copy(original);
        Object[] values = kernel.read(copy);
        List<LocalArray> own = new ArrayList<>();
        for (int slot : kernel.locals()) {
            values[slot] = ScratchArrays.zeroedLike(values[slot]);
            own.add(new LocalArray(values[slot]));
        }
        return new Seat(kernel, copy, values, own, null);
    }

    Seat newSeatBeside(Seat neighbour) throws ReflectiveOperationException {
        return neighbour.beside(original);
    }

    @Override
    public void close() throws IllegalAccessException {
        if (turn == null) {
            return;
        }
        try {
            kernel.write(original, hostValues);
            for (int i = 0; i < locals.size(); i++) {
                ScratchArrays.copyContents(hostContents.get(i), locals.get(i).array());
            }
        } finally {
            synchronized (BORROWED) {
                BORROWED.remove(original);
                BORROWED.notifyAll();
            }
        }
    }

    private void keep(Object localArray) {
        locals.add(new LocalArray(localArray));
        hostContents.add(ScratchArrays.copyOf(localArray));
    }

    private static void borrow(Object original) {
        boolean interrupted = false;
        synchronized (BORROWED) {
            while (!BORROWED.add(original)) {
                try {
                    BORROWED.wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
