package dev.bytelift.internal.threads;

import java.util.Arrays;

/** The work items of a launch and their groups, in three dimensions. Both are numbered with dimension 0 fastest. */
final class NdRange {
    private final int[] global = {1, 1, 1};
    private final int[] local = {1, 1, 1};
    private final long groupCount;
    private final int groupSize;

    /** A group size that is left open becomes 1, which needs no barrier threads and spreads the work best. */
    NdRange(int[] globalSize, int[] localSize) {
        System.arraycopy(globalSize, 0, global, 0, globalSize.length);
        if (localSize != null) {
            System.arraycopy(localSize, 0, local, 0, localSize.length);
        }
        long groups = 1;
        long size = 1;
        for (int dimension = 0; dimension < global.length; dimension++) {
            if (global[dimension] < 0 || local[dimension] < 1 || global[dimension] % local[dimension] != 0) {
                throw new IllegalArgumentException("a range of " + Arrays.toString(globalSize)
                        + " cannot be cut into groups of " + Arrays.toString(localSize));
            }
            groups = Math.multiplyExact(groups, numGroups(dimension));
            size *= local[dimension];
            if (size > JvmLauncher.MAX_GROUP_SIZE) {
                throw new IllegalArgumentException("groups of " + Arrays.toString(localSize) + " break the limit of "
                        + JvmLauncher.MAX_GROUP_SIZE + " work items on JVM threads; " + largestFit() + " would work");
            }
        }
        groupCount = groups;
        groupSize = (int) size;
    }

    long groupCount() {
        return groupCount;
    }

    int groupSize() {
        return groupSize;
    }

    int globalSize(int dimension) {
        return global[dimension];
    }

    int localSize(int dimension) {
        return local[dimension];
    }

    int numGroups(int dimension) {
        return global[dimension] / local[dimension];
    }

    /** Puts {@code position} on the item with the given number in the given group. */
    void locate(long group, int item, Position position) {
        long groupRow = group / numGroups(0);
        int itemRow = item / local[0];
        position.moveTo((int) (group % numGroups(0)) * local[0] + item % local[0],
                (int) (groupRow % numGroups(1)) * local[1] + itemRow % local[1],
                (int) (groupRow / numGroups(1)) * local[2] + itemRow / local[1]);
    }

    private String largestFit() {
        int[] fit = new int[global.length];
        int room = JvmLauncher.MAX_GROUP_SIZE;
        for (int dimension = 0; dimension < fit.length; dimension++) {
            fit[dimension] = Math.max(1, Math.min(room, local[dimension]));
            while (global[dimension] % fit[dimension] != 0) {
                fit[dimension]--;
            }
            room /= fit[dimension];
        }
        return Arrays.toString(fit);
    }
}
