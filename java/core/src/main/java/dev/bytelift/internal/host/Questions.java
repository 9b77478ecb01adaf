package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** What one translation asked about the host. The same answers would lead it to the same result. */
final class Questions {
    private final BitSet objects = new BitSet();
    private final BitSet grids = new BitSet();
    private final List<int[]> groups = new ArrayList<>();
    private final List<Input> values = new ArrayList<>();

    void askedObjects(int path) {
        objects.set(path);
    }

    void askedGrid(int path) {
        grids.set(path);
    }

    void askedGroups(int[] paths) {
        groups.add(paths);
    }

    void askedValue(Input input) {
        values.add(input);
    }

    List<Input> values() {
        return values;
    }

    /** Returns the answers to all questions but those about values, in a form that can be compared. */
    List<Object> shape(Snapshot snapshot) throws ReflectiveOperationException {
        List<Object> answers = new ArrayList<>();
        for (int path = objects.nextSetBit(0); path >= 0; path = objects.nextSetBit(path + 1)) {
            answers.add(Set.copyOf(snapshot.classes(path)));
            answers.add(snapshot.hasNull(path));
            answers.add(snapshot.hasReceiver(path));
        }
        for (int path = grids.nextSetBit(0); path >= 0; path = grids.nextSetBit(path + 1)) {
            answers.add(snapshot.gridRows(path) != null);
        }
        for (int[] paths : groups) {
            answers.add(Arrays.toString(StorageGroups.of(snapshot, paths)));
        }
        return answers;
    }
}
