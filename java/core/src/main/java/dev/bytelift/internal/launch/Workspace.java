package dev.bytelift.internal.launch;

/**
 * The memory of one launch, which the kernel's next one may use again. A new heap's page faults otherwise add
 * microseconds to each launch.
 */
final class Workspace {
    private static final int MOST_KEPT_ARRAYS = 64;

    final Request.Result result = new Request.Result();
    ArrayTable table;
    /** By array. */
    boolean[] writes;

    void makeRoomFor(int arrays) {
        if (table == null || table.arrays.length != arrays) {
            table = new ArrayTable(arrays);
            writes = new boolean[arrays];
        }
    }

    /** Lets go of the user's arrays. */
    void clear() {
        if (table.arrays.length > MOST_KEPT_ARRAYS) {
            table = null;
            writes = null;
            return;
        }
        for (int index = 0; index < table.arrays.length; index++) {
            table.arrays[index] = null;
        }
    }
}
