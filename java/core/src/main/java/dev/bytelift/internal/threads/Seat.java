package dev.bytelift.internal.threads;

import java.util.List;
import java.util.concurrent.locks.Lock;

/** The receiver that one thread runs its work items on, with the values that its fields start each item from. */
final class Seat {
    private final KernelClass kernel;
    private final Object receiver;
    private final Object[] startValues;
    private final List<LocalArray> locals;
    /** Set if all seats share the user's own instance, and so must take turns. */
    private final Lock turn;
    private Object[] suspendedValues;

    /** A group's array, and zeros in its shape. */
    record LocalArray(Object array, Object zeros) {
        LocalArray(Object array) {
            this(array, ScratchArrays.zeroedLike(array));
        }
    }

    Seat(KernelClass kernel, Object receiver, Object[] startValues, List<LocalArray> locals, Lock turn) {
        this.kernel = kernel;
        this.receiver = receiver;
        this.startValues = startValues;
        this.locals = locals;
        this.turn = turn;
    }

    /** Returns a seat for another item of the same group, which shares the local arrays. */
    Seat beside(Object original) throws ReflectiveOperationException {
        if (receiver == original) {
            return new Seat(kernel, receiver, startValues, locals, turn);
        }
        Object copy = kernel.copy(original);
        Object[] values = kernel.read(copy);
        for (int slot : kernel.locals()) {
            values[slot] = startValues[slot];
        }
        return new Seat(kernel, copy, values, locals, null);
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
        if (turn == null) {
            loop.run(receiver, startValues, position);
            return;
        }
        turn.lock();
        try {
            loop.run(receiver, startValues, position);
        } finally {
            turn.unlock();
        }
    }

    /** Lets the other items of the group have the receiver while this one waits at a barrier. */
    void suspend() throws IllegalAccessException {
        if (turn != null) {
            suspendedValues = kernel.read(receiver);
            turn.unlock();
        }
    }

    void resume() throws IllegalAccessException {
        if (turn != null) {
            turn.lock();
            kernel.write(receiver, suspendedValues);
        }
    }
}
