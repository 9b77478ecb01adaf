package dev.bytelift.internal.host;

import dev.bytelift.internal.IdentityIndex;
import dev.bytelift.internal.host.KernelInterface.HostPath;
import dev.bytelift.internal.memory.ObjectSet;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Everything that the heap paths reach, numbered by handle.
 *
 * <p>The walk is breadth first and takes each array whole, so that neighbouring elements get neighbouring handles and
 * the device reads their columns contiguously. It visits pairs of object and path, because one array can be reached by
 * several paths that look into it differently.
 */
final class Heap {
    private final IdentityIndex handles = new IdentityIndex();
    /** By path; null for fixed paths. */
    private final Reach[] reaches;
    private final List<Reach> anyFields = new ArrayList<>();
    private final Queue<Visit> pendingArrays = new ArrayDeque<>();
    /** By handle: where an array starts in {@link #elements}, plus one. */
    private int[] startsPlusOne = {};
    private int[] elements = {};
    private int elementCount;
    /** What has been worked out from the above, which never changes. */
    private final Map<Object, ObjectSet> sets = new ConcurrentHashMap<>();
    private final Map<Integer, Integer> runStarts = new ConcurrentHashMap<>();
    private final Map<Integer, Object> structures = new ConcurrentHashMap<>();

    /** What may be taken to be unchanged since the walk. */
    enum Trust { NOTHING, FINAL_FIELDS, ALL_BELOW_ROOTS }

    /** What one heap path reaches. */
    static final class Reach {
        private final Access path;
        private final List<Reach> elementPaths = new ArrayList<>();
        private final BitSet members = new BitSet();
        private final List<Class<?>> classes = new ArrayList<>();
        private Class<?> lastClass;
        private boolean hasNull;
        private int longest;
        /** For an AnyField path: by holder, the handle in the field. */
        private int[] column = {};

        private Reach(Access path) {
            this.path = path;
        }

        BitSet members() {
            return members;
        }

        List<Class<?>> classes() {
            return classes;
        }

        boolean hasNull() {
            return hasNull;
        }
    }

    private record Visit(int array, Reach reach) {
    }

    /** Walks from {@code fixed}, the objects at the fixed paths. */
    Heap(Access[] paths, Object[] fixed) throws ReflectiveOperationException {
        reaches = new Reach[paths.length];
        for (Access path : paths) {
            if (path.inHeap()) {
                Reach reach = new Reach(path);
                reaches[path.id()] = reach;
                if (path.kind() == HostPath.Kind.ELEMENT) {
                    reaches[path.parent().id()].elementPaths.add(reach);
                } else if (path.kind() == HostPath.Kind.ANY_FIELD) {
                    anyFields.add(reach);
                }
            }
        }
        for (Access path : paths) {
            if (path.kind() == HostPath.Kind.POOLED) {
                visit(fixed[path.parent().id()], reaches[path.id()]);
            }
        }
        expandPendingArrays();
        for (int holder = 1; holder < handles.end() && !anyFields.isEmpty(); holder++) {
            followFields(holder);
            expandPendingArrays();
        }
    }

    /**
     * Returns whether a walk from {@code fixed} would give this heap again. Comparing references in order is many
     * times cheaper than hashing them.
     */
    boolean isCurrent(Object[] fixed, Trust trust) {
        for (Reach reach : reaches) {
            if (reach != null && reach.path.kind() == HostPath.Kind.POOLED
                    && fixed[reach.path.parent().id()] != object(Math.max(0, reach.members.nextSetBit(0)))) {
                return false;
            }
        }
        if (trust == Trust.ALL_BELOW_ROOTS) {
            return true;
        }
        for (int handle = 1; handle < startsPlusOne.length; handle++) {
            if (elementStart(handle) >= 0 && !holdsElements((Object[]) object(handle), elementStart(handle))) {
                return false;
            }
        }
        for (Reach reach : anyFields) {
            // A String's characters never change.
            if (!reach.path.isComputed() && !(trust == Trust.FINAL_FIELDS && reach.path.isFinal())
                    && !holdsColumn(reach)) {
                return false;
            }
        }
        return true;
    }

    /** The length of a table by handle. */
    int size() {
        return handles.end();
    }

    Object object(int handle) {
        return handles.get(handle);
    }

    int handleOf(Object object) {
        return handles.numberOf(object);
    }

    /** By buffer: the tables that have been made from this heap alone. */
    Map<Integer, Object> structures() {
        return structures;
    }

    Reach reach(int path) {
        return reaches[path];
    }

    /** Returns where the array starts in {@link #elements()}, or -1 if no path looks into it. */
    int elementStart(int handle) {
        return handle < startsPlusOne.length ? startsPlusOne[handle] - 1 : -1;
    }

    /** Returns the handle of the array's first element if the others' handles count up from it, and 0 otherwise. */
    int firstOfRun(int array) {
        Integer first = runStarts.get(array);
        if (first == null) {
            first = findFirstOfRun(array);
            runStarts.put(array, first);
        }
        return first;
    }

    /** A class's instances at some paths, or with null at any, in order. {@code key} stands for both. */
    ObjectSet objectsAt(Object key, int[] paths, Class<?> type) {
        ObjectSet known = sets.get(key);
        if (known != null) {
            return known;
        }
        BitSet members = new BitSet();
        members.set(1, paths == null ? size() : 1);
        for (int path : paths == null ? new int[0] : paths) {
            members.or(reaches[path].members);
        }
        List<Object> objects = new ArrayList<>();
        for (int handle = members.nextSetBit(0); handle >= 0; handle = members.nextSetBit(handle + 1)) {
            if (type.isInstance(object(handle))) {
                objects.add(object(handle));
            }
        }
        sets.putIfAbsent(key, new ObjectSet(objects.toArray()));
        return sets.get(key);
    }

    ObjectSet instancesOf(Class<?> type) {
        return objectsAt(type, null, type);
    }

    private int findFirstOfRun(int array) {
        int start = elementStart(array);
        int length = start < 0 ? 0 : ((Object[]) object(array)).length;
        for (int i = 1; i < length; i++) {
            if (elements[start + i] != elements[start] + i) {
                return 0;
            }
        }
        return length == 0 ? 0 : elements[start];
    }

    int longestAt(int path) {
        return reaches[path].longest;
    }

    int elementCount() {
        return elementCount;
    }

    int[] elements() {
        return Arrays.copyOf(elements, elementCount);
    }

    /** Returns the handles in a reference field by holder, or null if no path follows that field. */
    int[] references(Class<?> owner, String field) {
        for (Reach reach : anyFields) {
            if (reach.path.names(owner, field)) {
                return Arrays.copyOf(reach.column, size());
            }
        }
        return null;
    }

    private boolean holdsElements(Object[] array, int start) {
        return Chunks.all(0, array.length, new Chunks.Work() {
            @Override
            public boolean run(int from, int to) {
                for (int i = from; i < to; i++) {
                    if (array[i] != object(elements[start + i])) {
                        return false;
                    }
                }
                return true;
            }
        });
    }

    private boolean holdsColumn(Reach reach) {
        return Chunks.all(1, size(), new Chunks.Work() {
            @Override
            public boolean run(int from, int to) throws ReflectiveOperationException {
                for (int holder = from; holder < to; holder++) {
                    Object object = object(holder);
                    if (reach.path.appliesTo(object) && reach.path.object(object) != object(reach.column[holder])) {
                        return false;
                    }
                }
                return true;
            }
        });
    }

    private int visit(Object object, Reach reach) {
        if (object == null) {
            reach.hasNull = true;
            return 0;
        }
        int handle = handles.add(object);
        if (!reach.members.get(handle)) {
            reach.members.set(handle);
            Class<?> type = object.getClass();
            if (type != reach.lastClass && !reach.classes.contains(type)) {
                reach.classes.add(type);
            }
            reach.lastClass = type;
            reach.longest = type.isArray() ? Math.max(reach.longest, Array.getLength(object)) : reach.longest;
            if (!reach.elementPaths.isEmpty() && object instanceof Object[]) {
                pendingArrays.add(new Visit(handle, reach));
            }
        }
        return handle;
    }

    private void expandPendingArrays() {
        while (!pendingArrays.isEmpty()) {
            Visit pending = pendingArrays.remove();
            Object[] array = (Object[]) handles.get(pending.array());
            int start = placeElements(pending.array(), array.length);
            for (Reach elementPath : pending.reach().elementPaths) {
                for (int i = 0; i < array.length; i++) {
                    elements[start + i] = visit(array[i], elementPath);
                }
            }
        }
    }

    private int placeElements(int array, int length) {
        if (elementStart(array) < 0) {
            handles.reserve(length);
            startsPlusOne = atLeast(startsPlusOne, array + 1);
            startsPlusOne[array] = elementCount + 1;
            elementCount = Math.addExact(elementCount, length);
            elements = atLeast(elements, elementCount);
        }
        return elementStart(array);
    }

    private void followFields(int holder) throws ReflectiveOperationException {
        Object object = handles.get(holder);
        for (int i = 0; i < anyFields.size(); i++) {
            Reach reach = anyFields.get(i);
            if (reach.path.appliesTo(object)) {
                reach.column = atLeast(reach.column, holder + 1);
                reach.column[holder] = visit(reach.path.object(object), reach);
            }
        }
    }

    private static int[] atLeast(int[] array, int length) {
        return array.length >= length ? array : Arrays.copyOf(array, Math.max(length, array.length * 2));
    }
}
