package dev.bytelift.internal.host;

/** The loops between a primitive field of the heap's objects and its column, over a range of handles. */
interface ColumnLoops {
    void gather(Heap heap, Object column, int from, int to) throws Throwable;

    /** Whether the column has the fields' very bits. */
    boolean holds(Heap heap, Object column, int from, int to) throws Throwable;

    /** Stores only the values that differ from those sent, so that other threads' writes to other objects survive. */
    void scatter(Heap heap, Object sent, Object received, int from, int to) throws Throwable;
}
