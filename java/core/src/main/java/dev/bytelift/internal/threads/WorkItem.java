package dev.bytelift.internal.threads;

/** The work item that the current thread is running. On a device, the translator replaces these methods. */
public final class WorkItem {
    private WorkItem() {
    }

    public static int getGlobalId() {
        return Position.current().globalId(0);
    }

    public static int getGlobalId(int dimension) {
        return Position.current().globalId(dimension);
    }

    public static int getGlobalSize() {
        return Position.current().globalSize(0);
    }

    public static int getGlobalSize(int dimension) {
        return Position.current().globalSize(dimension);
    }

    public static int getLocalId() {
        return Position.current().localId(0);
    }

    public static int getLocalId(int dimension) {
        return Position.current().localId(dimension);
    }

    public static int getLocalSize() {
        return Position.current().localSize(0);
    }

    public static int getLocalSize(int dimension) {
        return Position.current().localSize(dimension);
    }

    public static int getGroupId() {
        return Position.current().groupId(0);
    }

    public static int getGroupId(int dimension) {
        return Position.current().groupId(dimension);
    }

    public static int getNumGroups() {
        return Position.current().numGroups(0);
    }

    public static int getNumGroups(int dimension) {
        return Position.current().numGroups(dimension);
    }

    public static int getPassId() {
        return Position.current().pass();
    }

    public static void localBarrier() {
        Position.current().barrier();
    }

    public static void globalBarrier() {
        Position.current().barrier();
    }

    public static void localGlobalBarrier() {
        Position.current().barrier();
    }
}
