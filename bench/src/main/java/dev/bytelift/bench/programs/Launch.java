package dev.bytelift.bench.programs;

import dev.bytelift.Range;

/**
 * One launch of a program.
 *
 * @param stage which of the program's kernels runs
 * @param step what that kernel finds in {@link Stages#step}
 */
record Launch(int stage, int step, Range range) {
    int size(int dimension) {
        return range.getGlobalSize(dimension);
    }

    int items() {
        return size(0) * size(1) * size(2);
    }
}
