package dev.bytelift.internal.threads;

import dev.bytelift.FailedWorkItem;

/** The work item that a thread is running. Ids belong to the thread, so they are right through any reference. */
public final class Position {
    private static final ThreadLocal<Position> OF_CALLER = new ThreadLocal<>();
    /** A shortcut past the thread-local. It may race: a thread never reads a value of its own that it has replaced. */
    private static Position latestCaller;

    private final Thread thread = Thread.currentThread();
    private final NdRange range;
    private final int pass;
    private final Runnable barrier;
    private Position outer;
    private int x;
    private int y;
    private int z;
    private int rowEnd;

    Position(NdRange range, int pass, Runnable barrier) {
        this.range = range;
        this.pass = pass;
        this.barrier = barrier;
    }

    /** Returns null if this thread is not running a work item. */
    public static Position currentOrNull() {
        Thread current = Thread.currentThread();
        if (current instanceof Worker worker) {
            return worker.position();
        }
        Position latest = latestCaller;
        return latest != null && latest.thread == current ? latest : OF_CALLER.get();
    }

    public static Position current() {
        Position position = currentOrNull();
        if (position == null) {
            throw new IllegalStateException("this thread is not running a work item; call execute(), not run()");
        }
        return position;
    }

    public int globalId(int dimension) {
        return switch (checked(dimension)) {
            case 0 -> x;
            case 1 -> y;
            default -> z;
        };
    }

    public int globalSize(int dimension) {
        return range.globalSize(checked(dimension));
    }

    public int localId(int dimension) {
        return globalId(dimension) % range.localSize(dimension);
    }

    public int localSize(int dimension) {
        return range.localSize(checked(dimension));
    }

    public int groupId(int dimension) {
        return globalId(dimension) / range.localSize(dimension);
    }

    public int numGroups(int dimension) {
        return range.numGroups(checked(dimension));
    }

    public int pass() {
        return pass;
    }

    public void barrier() {
        barrier.run();
    }

    /** Makes this the thread's position until {@link #leave}. Launches nest. */
    void enter() {
        outer = currentOrNull();
        install(this);
    }

    void leave() {
        install(outer);
    }

    void moveTo(int column, int row, int layer) {
        x = column;
        y = row;
        z = layer;
    }

    void moveTo(int column) {
        x = column;
    }

    /** The column at which the current run of items stops. */
    int rowEnd() {
        return rowEnd;
    }

    void endRowAt(int column) {
        rowEnd = column;
    }

    int itemInGroup() {
        return (localId(2) * localSize(1) + localId(1)) * localSize(0) + localId(0);
    }

    FailedWorkItem describe() {
        return new FailedWorkItem(new int[] {x, y, z}, pass);
    }

    private void install(Position position) {
        if (thread instanceof Worker worker) {
            worker.setPosition(position);
        } else {
            OF_CALLER.set(position);
            latestCaller = position;
        }
    }

    private static int checked(int dimension) {
        if (dimension < 0 || dimension > 2) {
            throw new IllegalArgumentException("dimension " + dimension + " is not 0, 1 or 2");
        }
        return dimension;
    }
}
