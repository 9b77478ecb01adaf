package dev.bytelift.internal.threads;

/** Where a thread is in a launch. */
public interface Position {
    static Position current() {
        throw new UnsupportedOperationException();
    }

    int globalId(int dimension);

    int globalSize(int dimension);

    int localId(int dimension);

    int localSize(int dimension);

    int groupId(int dimension);

    int numGroups(int dimension);

    int pass();

    void barrier();
}
