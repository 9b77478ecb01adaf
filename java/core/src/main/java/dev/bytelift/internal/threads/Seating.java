package dev.bytelift.internal.threads;

import dev.bytelift.internal.host.Delegating;
import dev.bytelift.internal.host.Surroundings;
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
 * <p>A kernel without such state is shared by all threads. Any other is copied for each thread, unless a copy would be
 * noticed: because the items can reach the original through other objects, lock it, or use its volatile fields. They
 * then share the original if they assign nothing, and otherwise take turns on it, and it is restored afterwards.
 */
final class Seating implements AutoCloseable {
    /** The originals that launches are running on. Guarded by itself. */
    private static final Set<Object> BORROWED = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Object original;
    private final KernelClass kernel;
    private final boolean isShared;
    /** The rest are set only when items take turns on the original. */
    private final Lock turn;
    private final Object[] hostValues;
    private final List<LocalArray> locals = new ArrayList<>();
    private final List<Runnable> undo = new ArrayList<>();

    Seating(Object original, String entry) throws IllegalAccessException {
        this.original = original;
        kernel = KernelClass.of(original.getClass());
        // The library's own kernels have no state, and only call the user's code.
        Surroundings items = original instanceof Delegating && kernel.isStateless() ? null : survey(entry);
        boolean takesTurns = items != null && !items.watchedValues().isEmpty();
        if (kernel.isStateless()) {
            isShared = !takesTurns;
        } else {
            boolean isAllSeen = items.isComplete() && !items.usesReflection();
            boolean needsPrivacy = kernel.needsPrivacy(items);
            boolean needsOriginal = items.leadsBack() || kernel.locksItself() || kernel.sharesVolatiles(items)
                    || !kernel.canCopy() || !items.isComplete() && kernel.isAssigned(items);
            isShared = !takesTurns && needsOriginal && isAllSeen && !needsPrivacy;
            takesTurns |= needsOriginal && !isShared;
        }
        turn = takesTurns ? new ReentrantLock() : null;
        if (takesTurns) {
            borrow(original);
        }
        hostValues = takesTurns ? kernel.read(original) : null;
        if (takesTurns) {
            for (int slot : kernel.locals()) {
                keep(hostValues[slot]);
            }
            items.watchedValues().forEach(this::keep);
        }
    }

    /** Whether each item must first be given the host's values of the kernel's fields. */
    boolean resetsFields() {
        return !isShared;
    }

    /** Whether several groups may run at once. A lock that the launching thread holds would stop any other thread. */
    boolean isParallel() {
        return turn == null && !(kernel.locksItself() && Thread.holdsLock(original));
    }

    /** Returns a seat for a thread that runs whole groups. */
    Seat newSeat() throws ReflectiveOperationException {
        if (turn != null || isShared) {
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
            for (int i = undo.size() - 1; i >= 0; i--) {
                undo.get(i).run();
            }
        } finally {
            synchronized (BORROWED) {
                BORROWED.remove(original);
                BORROWED.notifyAll();
            }
        }
    }

    /** Only a kernel that could be wrong on copies, or needlessly slow without them, is worth a long search. */
    private Surroundings survey(String entry) {
        Surroundings near = Surroundings.ofItems(original, entry, Markers::isLocal, Surroundings.NEAR);
        boolean matters = kernel.isAssigned(near) || !kernel.isStateless() && kernel.sharesVolatiles(near);
        return near.isComplete() || !matters ? near
                : Surroundings.ofItems(original, entry, Markers::isLocal, Surroundings.FAR);
    }

    private void keep(Object localArray) {
        ScratchArrays.lendCells(localArray, undo);
        locals.add(new LocalArray(localArray));
        Object hostContents = ScratchArrays.copyOf(localArray);
        undo.add(() -> ScratchArrays.copyContents(hostContents, localArray));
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
