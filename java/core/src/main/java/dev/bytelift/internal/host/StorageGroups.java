package dev.bytelift.internal.host;

import dev.bytelift.internal.IdentityIndex;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.BitSet;

/** Finds which paths share a primitive array or an NIO buffer, directly or through other paths. */
final class StorageGroups {
    private final IdentityIndex storage = new IdentityIndex();
    /** By number in {@link #storage}: the first position that reached it. */
    private int[] firstUser = new int[16];
    /** Union-find over positions in the list of paths. The smallest position is the root. */
    private final int[] parents;

    private StorageGroups(int count) {
        parents = new int[count];
        for (int position = 0; position < count; position++) {
            parents[position] = position;
        }
    }

    /** Returns for each path the first position in {@code paths} of its group. */
    static int[] of(Snapshot snapshot, int[] paths) throws ReflectiveOperationException {
        StorageGroups groups = new StorageGroups(paths.length);
        for (int position = 0; position < paths.length; position++) {
            groups.enterPath(snapshot, paths[position], position);
        }
        int[] roots = new int[paths.length];
        for (int position = 0; position < paths.length; position++) {
            roots[position] = groups.root(position);
        }
        return roots;
    }

    private void enterPath(Snapshot snapshot, int path, int position) throws ReflectiveOperationException {
        if (snapshot.paths()[path].inHeap()) {
            Heap heap = snapshot.heap();
            BitSet members = heap.reach(path).members();
            for (int handle = members.nextSetBit(0); handle >= 0; handle = members.nextSetBit(handle + 1)) {
                enter(heap.object(handle), position);
            }
        } else {
            enter(snapshot.object(path), position);
            for (Object row : Grids.allRows(snapshot.object(path))) {
                enter(row, position);
            }
        }
    }

    private void enter(Object object, int position) {
        if (!Primitive.isArray(object) && !(object instanceof Buffer)) {
            return;
        }
        int next = storage.end();
        int number = storage.add(object);
        if (number == next) {
            firstUser = number < firstUser.length ? firstUser : Arrays.copyOf(firstUser, number * 2);
            firstUser[number] = position;
        } else {
            int one = root(firstUser[number]);
            int other = root(position);
            parents[Math.max(one, other)] = Math.min(one, other);
        }
    }

    private int root(int position) {
        int root = position;
        while (parents[root] != root) {
            root = parents[root];
        }
        return root;
    }
}
