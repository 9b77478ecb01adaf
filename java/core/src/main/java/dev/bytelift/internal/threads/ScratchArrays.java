package dev.bytelift.internal.threads;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Copies of local and private arrays, which may be null or have rows or atomic cells. */
final class ScratchArrays {
    private ScratchArrays() {
    }

    /** Returns zeroed memory with the shape of {@code model}. Cells in an array exist even if the model's do not. */
    static Object zeroedLike(Object model) {
        if (model instanceof AtomicInteger) {
            return new AtomicInteger();
        } else if (model instanceof AtomicLong) {
            return new AtomicLong();
        } else if (model == null || !model.getClass().isArray()) {
            return null;
        }
        Object zeroed = Array.newInstance(model.getClass().componentType(), Array.getLength(model));
        if (zeroed instanceof Object[] elements) {
            for (int i = 0; i < elements.length; i++) {
                elements[i] = elements instanceof AtomicInteger[]
                        ? new AtomicInteger() : zeroedLike(((Object[]) model)[i]);
            }
        }
        return zeroed;
    }

    /** Puts new cells into the array itself, whose own may be null. Adds what undoes that to {@code undo}. */
    static void lendCells(Object array, List<Runnable> undo) {
        if (array instanceof AtomicInteger[] cells) {
            AtomicInteger[] own = cells.clone();
            undo.add(() -> System.arraycopy(own, 0, cells, 0, cells.length));
            Arrays.setAll(cells, unused -> new AtomicInteger());
        } else if (array instanceof Object[] rows) {
            for (Object row : rows) {
                lendCells(row, undo);
            }
        }
    }

    static Object copyOf(Object model) {
        Object copy = zeroedLike(model);
        copyContents(model, copy);
        return copy;
    }

    /** Overwrites the numbers in {@code target} with those in {@code source}, which was made in its shape. */
    static void copyContents(Object source, Object target) {
        if (source == null || target == null) {
            return;
        }
        if (target instanceof AtomicInteger cell) {
            cell.set(((AtomicInteger) source).get());
        } else if (target instanceof AtomicLong cell) {
            cell.set(((AtomicLong) source).get());
        } else if (target instanceof Object[] elements) {
            for (int i = 0; i < elements.length; i++) {
                copyContents(((Object[]) source)[i], elements[i]);
            }
        } else {
            System.arraycopy(source, 0, target, 0, Math.min(Array.getLength(source), Array.getLength(target)));
        }
    }
}
