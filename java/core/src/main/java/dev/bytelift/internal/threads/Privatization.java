package dev.bytelift.internal.threads;

import dev.bytelift.internal.host.Delegating;
import dev.bytelift.internal.host.ReachableObjects;
import dev.bytelift.internal.threads.ThreadReceiver.LocalArray;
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
final class Privatization implements AutoCloseable {
    /** The originals that launches are running on. Guarded by itself. */
    private static final Set<Object> CLAIMED = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Object original;
    private final KernelClass kernel;
    private final boolean isShared;
    /** The rest are set only when items take turns on the original. */
    private final Lock sharedLock;
    private final Object[] hostValues;
    private final List<LocalArray> locals = new ArrayList<>();
    private final List<Runnable> undo = new ArrayList<>();

    Privatization(Object original, String entry) throws IllegalAccessException {
        this.original = original;
        kernel = KernelClass.of(original.getClass());
        // The library's own kernels have no state, and only call the user's code.
        ReachableObjects items = original instanceof Delegating && kernel.isStateless() ? null : findReachable(entry);
        boolean isSerialized = items != null && !items.watchedValues().isEmpty();
        if (kernel.isStateless()) {
            isShared = !isSerialized;
        } else {
            boolean isAllSeen = items.isComplete() && !items.usesReflection();
            boolean needsPrivacy = kernel.needsPrivacy(items);
            boolean needsOriginal = items.reachesRoot() || kernel.locksItself() || kernel.sharesVolatiles(items)
                    || !kernel.canCopy() || !items.isComplete() && kernel.isAssigned(items);
            isShared = !isSerialized && needsOriginal && isAllSeen && !needsPrivacy;
            isSerialized |= needsOriginal && !isShared;
        }
        sharedLock = isSerialized ? new ReentrantLock() : null;
        if (isSerialized) {
            claim(original);
        }
        hostValues = isSerialized ? kernel.read(original) : null;
        if (isSerialized) {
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
        return sharedLock == null && !(kernel.locksItself() && Thread.holdsLock(original));
    }

    /** Returns a receiver for a thread that runs whole groups. */
    ThreadReceiver newReceiver() throws ReflectiveOperationException {
        if (sharedLock != null || isShared) {
            return new ThreadReceiver(kernel, original, hostValues, locals, sharedLock);
        }
        Object copy = kernel.copy(original);
        Object[] values = kernel.read(copy);
        List<LocalArray> own = new ArrayList<>();
        for (int slot : kernel.locals()) {
            values[slot] = ScratchArrays.zeroedLike(values[slot]);
            own.add(new LocalArray(values[slot]));
        }
        return new ThreadReceiver(kernel, copy, values, own, null);
    }

    ThreadReceiver newReceiverBeside(ThreadReceiver neighbour) throws ReflectiveOperationException {
        return neighbour.beside(original);
    }

    @Override
    public void close() throws IllegalAccessException {
        if (sharedLock == null) {
            return;
        }
        try {
            kernel.write(original, hostValues);
            for (int i = undo.size() - 1; i >= 0; i--) {
                undo.get(i).run();
            }
        } finally {
            synchronized (CLAIMED) {
                CLAIMED.remove(original);
                CLAIMED.notifyAll();
            }
        }
    }

    /** Only a kernel that could be wrong on copies, or needlessly slow without them, is worth a long search. */
    private ReachableObjects findReachable(String entry) {
        ReachableObjects quick =
                ReachableObjects.ofItems(original, entry, Markers::isLocal, ReachableObjects.QUICK_LIMIT);
        boolean matters = kernel.isAssigned(quick) || !kernel.isStateless() && kernel.sharesVolatiles(quick);
        return quick.isComplete() || !matters ? quick
                : ReachableObjects.ofItems(original, entry, Markers::isLocal, ReachableObjects.THOROUGH_LIMIT);
    }

    private void keep(Object localArray) {
        ScratchArrays.lendCells(localArray, undo);
        locals.add(new LocalArray(localArray));
        Object hostContents = ScratchArrays.copyOf(localArray);
        undo.add(() -> ScratchArrays.copyContents(hostContents, localArray));
    }

    private static void claim(Object original) {
        boolean interrupted = false;
        synchronized (CLAIMED) {
            while (!CLAIMED.add(original)) {
                try {
                    CLAIMED.wait();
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
