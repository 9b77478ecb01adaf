package dev.bytelift.internal.host;

import dev.bytelift.internal.IdentityIndex;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.Views;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Finds which paths share a primitive array or off-heap bytes, directly or through other paths. */
final class StorageGroups {
    private final IdentityIndex storage = new IdentityIndex();
    /** By number in {@link #storage}: the first position that reached it. */
    private int[] firstUser = new int[16];
    /** Union-find over positions in the list of paths. The smallest position is the root. */
    private final int[] parents;
    private final ViewMemory views;
    private final List<OffHeap> offHeap = new ArrayList<>();

    private record OffHeap(Extent extent, int position) implements Comparable<OffHeap> {
        @Override
        public int compareTo(OffHeap other) {
            return extent.compareTo(other.extent);
        }
    }

    private StorageGroups(int count, ViewMemory views) {
        this.views = views;
        parents = new int[count];
        for (int position = 0; position < count; position++) {
            parents[position] = position;
        }
    }

    /** Returns for each path the first position in {@code paths} of its group. */
    static int[] of(Snapshot snapshot, int[] paths) throws ReflectiveOperationException {
        StorageGroups groups = new StorageGroups(paths.length, snapshot.viewMemory());
        for (int position = 0; position < paths.length; position++) {
            groups.enterPath(snapshot, paths[position], position);
        }
        groups.joinOffHeap();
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
        Extent extent = Views.isView(object) ? views.extentOf(object) : null;
        if (extent == null ? Primitive.isArray(object) : extent.array() != null) {
            enterArray(extent == null ? object : extent.array(), position);
        } else if (extent != null && extent.bytes() > 0) {
            offHeap.add(new OffHeap(extent, position));
        }
    }

    private void joinOffHeap() {
        Collections.sort(offHeap);
        OffHeap farthest = null;
        for (OffHeap next : offHeap) {
            if (farthest != null && farthest.extent().overlaps(next.extent())) {
                join(farthest.position(), next.position());
            }
            farthest = farthest == null || next.extent().end() > farthest.extent().end() ? next : farthest;
        }
    }

    private void enterArray(Object object, int position) {
        int next = storage.end();
        int number = storage.add(object);
        if (number == next) {
            firstUser = number < firstUser.length ? firstUser : Arrays.copyOf(firstUser, number * 2);
            firstUser[number] = position;
        } else {
            join(firstUser[number], position);
        }
    }

    private void join(int first, int second) {
        int one = root(first);
        int other = root(second);
        parents[Math.max(one, other)] = Math.min(one, other);
    }

    private int root(int position) {
        int root = position;
        while (parents[root] != root) {
            root = parents[root];
        }
        return root;
    }
}
