package dev.bytelift.internal.launch;

import java.util.concurrent.atomic.AtomicReference;

/**
 * The memory of one launch, which the next one may use again. A new heap's page faults otherwise add microseconds to
 * each launch. It is not kept by thread, since that would keep the library's class loader alive.
 */
final class Workspace {
    private static final int MOST_KEPT = 16;
    private static final AtomicReference<Workspace> SPARE = new AtomicReference<>();

    final Result result = new Result();
    /** By the number of arrays. */
    private final ArrayTable[] tables = new ArrayTable[MOST_KEPT];

    private Workspace() {
    }

    static Workspace take() {
        Workspace spare = SPARE.getAndSet(null);
        return spare == null ? new Workspace() : spare;
    }

    /** {@code used} lets go of the user's arrays. */
    void giveBack(ArrayTable used) {
        used.clear();
        SPARE.setRelease(this);
    }

    /** An empty table. */
    ArrayTable table(int arrays, int buffers) {
        if (arrays >= MOST_KEPT || buffers > MOST_KEPT) {
            return new ArrayTable(arrays, buffers);
        } else if (tables[arrays] == null) {
            tables[arrays] = new ArrayTable(arrays, MOST_KEPT);
        }
        return tables[arrays];
    }
}
