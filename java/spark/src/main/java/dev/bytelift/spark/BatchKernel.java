package dev.bytelift.spark;

import dev.bytelift.internal.host.Delegating;
import dev.bytelift.internal.threads.WorkItem;

/**
 * Computes the result for each row of a batch. Every number is held as the bits of a long or a double.
 *
 * @param isFloating by input
 * @param inputs one input after another, each as long as {@code results}
 */
record BatchKernel(Formula formula, boolean[] isFloating, long[] inputs, long[] results) implements Delegating {
    void run() {
        int index = WorkItem.getGlobalId();
        results[index] = formula.bits().applyAsLong(new NumericRow(this, index));
    }

    @Override
    public Class<?> delegateClass() {
        return formula.original().getClass();
    }
}
