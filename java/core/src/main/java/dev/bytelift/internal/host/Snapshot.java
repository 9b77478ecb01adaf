package dev.bytelift.internal.host;

import dev.bytelift.internal.IdentityIndex;
import dev.bytelift.internal.host.KernelInterface.HostPath;
import dev.bytelift.internal.host.KernelInterface.Input;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.memory.Views;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * What the paths lead to for one receiver. Each reference is read once, so that what was checked is what is launched,
 * whatever other threads assign meanwhile.
 */
final class Snapshot {
    private final Object receiver;
    private Access[] paths;
    /** By path; null for heap paths and primitives. */
    private Object[] objects;
    private Heap heap;
    /** The heap of an earlier launch with the same paths, or null. */
    private Heap earlierHeap;
    private Heap.Trust trust;
    private ObjectSet[] gridRows;
    private ViewMemory viewMemory;

    Snapshot(Access[] paths, Object receiver) throws ReflectiveOperationException {
        this.receiver = receiver;
        this.paths = paths;
        objects = new Object[paths.length];
        for (Access path : paths) {
            follow(path);
        }
    }

    /** Adds the next path, while a translation is still declaring them. */
    void add(Access path) throws ReflectiveOperationException {
        objects = Arrays.copyOf(objects, path.id() + 1);
        follow(path);
        paths = Arrays.copyOf(paths, path.id() + 1);
        paths[path.id()] = path;
        gridRows = null;
        if (path.inHeap()) {
            heap = null;
        }
    }

    Access[] paths() {
        return paths;
    }

    /** By path. The caller must not change it. */
    Object[] objects() {
        return objects;
    }

    Object object(int path) {
        return objects[path];
    }

    Heap heap() throws ReflectiveOperationException {
        if (heap == null) {
            heap = earlierHeap != null && earlierHeap.isCurrent(objects, trust)
                    ? earlierHeap : new Heap(paths, objects);
        }
        return heap;
    }

    /** Offers the heap of an earlier launch, which is used if the objects are still linked in the same way. */
    void offer(Heap earlier, Heap.Trust trusted) {
        earlierHeap = earlier;
        trust = trusted;
    }

    /** Returns null if nothing has needed the heap. */
    Heap heapIfWalked() {
        return heap;
    }

    /** Returns the innermost rows at a fixed path, or null unless it is a regular grid. */
    ObjectSet gridRows(int path) {
        if (gridRows == null) {
            gridRows = new ObjectSet[paths.length];
        }
        if (gridRows[path] == null) {
            gridRows[path] = Grids.regularRows(objects[path]);
        }
        return gridRows[path];
    }

    List<Class<?>> classes(int path) throws ReflectiveOperationException {
        if (paths[path].inHeap()) {
            return heap().reach(path).classes();
        }
        return objects[path] == null ? List.of() : List.of(objects[path].getClass());
    }

    boolean hasNull(int path) throws ReflectiveOperationException {
        return paths[path].inHeap() ? heap().reach(path).hasNull() : objects[path] == null;
    }

    boolean hasReceiver(int path) throws ReflectiveOperationException {
        return reaches(path, receiver);
    }

    boolean reaches(int path, Object object) throws ReflectiveOperationException {
        return paths[path].inHeap() ? heap().reach(path).members().get(heap().handleOf(object))
                : objects[path] == object;
    }

    long value(Input input) throws ReflectiveOperationException {
        Access path = paths[input.path()];
        Object object = objects[input.path()];
        return switch (input.kind()) {
            case VALUE -> bits(path);
            case LENGTH -> path.inHeap() ? heap().longestAt(input.path())
                    : object instanceof Buffer buffer ? buffer.limit() : Grids.length(object, input.dimension());
            case CAPACITY -> object instanceof Buffer buffer ? buffer.capacity() : 0;
            case IS_NULL -> object == null ? 1 : 0;
            case HANDLE -> heap().handleOf(holder(path));
            case FIRST_ELEMENT -> heap().firstOfRun(heap().handleOf(holder(path)));
            case VIEW -> answer(path, input.dimension());
            case FIRST_PASS -> 0;
        };
    }

    ViewMemory viewMemory() {
        viewMemory = viewMemory == null ? new ViewMemory() : viewMemory;
        return viewMemory;
    }

    /** The distinct buffers and segments at some paths. */
    List<Object> viewsAt(int... ids) throws ReflectiveOperationException {
        if (ids.length == 1 && !paths[ids[0]].inHeap()) {
            return Views.isView(objects[ids[0]]) ? List.of(objects[ids[0]]) : List.of();
        }
        IdentityIndex seen = new IdentityIndex();
        List<Object> views = new ArrayList<>();
        for (int id : ids) {
            for (Object object : objectsAt(paths[id])) {
                if (Views.isView(object) && seen.addNew(object)) {
                    views.add(object);
                }
            }
        }
        return views;
    }

    private List<Object> objectsAt(Access path) throws ReflectiveOperationException {
        if (!path.inHeap()) {
            return Collections.singletonList(objects[path.id()]);
        }
        List<Object> found = new ArrayList<>();
        BitSet members = heap().reach(path.id()).members();
        for (int handle = members.nextSetBit(0); handle >= 0; handle = members.nextSetBit(handle + 1)) {
            found.add(heap.object(handle));
        }
        return found;
    }

    private long answer(Access path, int question) throws ReflectiveOperationException {
        if (ViewQuestion.of(question) == ViewQuestion.IS_MULTIPLE) {
            return bits(path) % ViewQuestion.unitOf(question) == 0 ? 1 : 0;
        }
        Long common = null;
        for (Object object : objectsAt(path)) {
            Long answer = ViewQuestion.answer(question, object, viewMemory());
            if (answer != null && common != null && !answer.equals(common)) {
                return ViewQuestion.MIXED;
            }
            common = answer == null ? common : answer;
        }
        return common == null ? 0 : common;
    }

    private long bits(Access path) throws ReflectiveOperationException {
        return path.appliesTo(holder(path)) ? path.bits(holder(path)) : 0;
    }

    /** A number that differs for most receivers whose objects have other classes. */
    int fingerprint() {
        int hash = 0;
        for (Object object : objects) {
            hash = 31 * hash + (object == null ? 0 : object.getClass().hashCode());
        }
        return hash;
    }

    Object holder(Access path) {
        return path.parent() == null ? null : objects[path.parent().id()];
    }

    private void follow(Access path) throws ReflectiveOperationException {
        HostPath.Kind kind = path.kind();
        if (kind == HostPath.Kind.RECEIVER) {
            objects[path.id()] = receiver;
        } else if ((kind == HostPath.Kind.FIELD || kind == HostPath.Kind.STATIC) && path.primitive() == null) {
            Object holder = holder(path);
            objects[path.id()] = path.appliesTo(holder) ? path.object(holder) : null;
        } else if (kind == HostPath.Kind.INDEXED && holder(path) instanceof Object[] array) {
            Access.Index index = path.index();
            int at = (index.input() == null ? 0 : (int) bits(index.input())) * index.scale() + index.offset();
            objects[path.id()] = at >= 0 && at < array.length ? array[at] : null;
        }
    }
}
