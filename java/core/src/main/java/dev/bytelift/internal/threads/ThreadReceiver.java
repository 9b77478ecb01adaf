package dev.bytelift.internal.threads;

import java.util.List;
import java.util.concurrent.locks.Lock;

/** The object that one thread runs its work items on, with the values that its fields start each item from. */
final class ThreadReceiver {
    private final KernelClass kernel;
    private final Object instance;
    private final Object[] startValues;
    private final List<LocalArray> locals;
    /** Set if all threads share the user's own instance, and so must take turns. */
    private final Lock sharedLock;
    private Object[] suspendedValues;

    /** A group's array, and zeros in its shape. */
    record LocalArray(Object array, Object zeros) {
        LocalArray(Object array) {
            this(array, ScratchArrays.zeroedLike(array));
        }
    }

    ThreadReceiver(KernelClass kernel, Object instance, Object[] startValues, List<LocalArray> locals,
            Lock sharedLock) {
        this.kernel = kernel;
        this.instance = instance;
        this.startValues = startValues;
        this.locals = locals;
        this.sharedLock = sharedLock;
    }

    /** Returns a receiver for another item of the same group, which shares the local arrays. */
    ThreadReceiver beside(Object original) throws ReflectiveOperationException {
        if (instance == original) {
            return new ThreadReceiver(kernel, instance, startValues, locals, sharedLock);
        }
        Object copy = kernel.copy(original);
        Object[] values = kernel.read(copy);
        for (int slot : kernel.locals()) {
            values[slot] = startValues[slot];
        }
        return new ThreadReceiver(kernel, copy, values, locals, null);
    }

    boolean hasLocals() {
        return !locals.isEmpty();
    }

    void zeroLocals() {
        for (LocalArray local : locals) {
            ScratchArrays.copyContents(local.zeros(), local.array());
        }
    }

    void run(ItemLoop loop, Position position) throws Throwable {
        if (sharedLock == null) {
            loop.run(instance, startValues, position);
            return;
        }
        sharedLock.lock();
        try {
            loop.run(instance, startValues, position);
        } finally {
            sharedLock.unlock();
        }
    }

    /** Lets the other items of the group have the instance while this one waits at a barrier. */
    void suspend() throws IllegalAccessException {
        if (sharedLock != null) {
            suspendedValues = kernel.read(instance);
            sharedLock.unlock();
        }
    }

    void resume() throws IllegalAccessException {
        if (sharedLock != null) {
            sharedLock.lock();
            kernel.write(instance, suspendedValues);
        }
    }
}
