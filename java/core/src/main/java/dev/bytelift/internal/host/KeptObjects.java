package dev.bytelift.internal.host;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The objects of one open scope. A program that reaches them keeps its numbering of the heap while the scope lasts, and
 * its tables stay on the device while they are current. Java may still change an object at any time, so each launch
 * compares the references and the fields that are not final.
 */
public final class KeptObjects {
    private static final List<KeptObjects> OPEN = new CopyOnWriteArrayList<>();

    /** Keeps arrays that never change on the device. */
    public interface Tables {
        void keep(Object table);

        void release(Object table);
    }

    /** One program's tables, by buffer. A table goes to the device for good only when it is used a second time. */
    private record Packed(Heap heap, Object[] tables, boolean[] isKept) {
    }

    private final Set<Object> holders;
    private final Tables device;
    private final Map<Program, Packed> packed = new HashMap<>();
    private boolean isClosed;

    /** {@code holders} is an identity set. */
    public KeptObjects(Set<Object> holders, Tables device) {
        this.holders = holders;
        this.device = device;
        if (!holders.isEmpty()) {
            OPEN.add(this);
        }
    }

    /** The scope that holds one of the objects at the fixed paths, or null. */
    static KeptObjects of(Snapshot snapshot) {
        for (KeptObjects scope : OPEN) {
            for (Object object : snapshot.objects()) {
                if (scope.holders.contains(object)) {
                    return scope;
                }
            }
        }
        return null;
    }

    public synchronized void close() {
        if (!holders.isEmpty()) {
            OPEN.remove(this);
        }
        isClosed = true;
        for (Packed each : packed.values()) {
            releaseAll(each);
        }
        packed.clear();
    }

    /** Returns the table of an earlier launch if it is still right, else null. */
    synchronized Object reuse(Program program, int buffer, Table table, Snapshot snapshot)
            throws ReflectiveOperationException {
        Heap heap = snapshot.heap();
        Packed earlier = packed.get(program);
        Object values = earlier == null || earlier.heap() != heap ? null : earlier.tables()[buffer];
        if (values == null || !table.isCurrent(snapshot, values)) {
            return null;
        }
        if (!earlier.isKept()[buffer]) {
            device.keep(values);
            earlier.isKept()[buffer] = true;
        }
        return values;
    }

    synchronized void remember(Program program, int buffer, Object values, Heap heap) {
        Packed entry = packed.get(program);
        if (isClosed) {
            return;
        } else if (entry == null || entry.heap() != heap) {
            releaseAll(entry);
            entry = new Packed(heap, new Object[program.bufferCount()], new boolean[program.bufferCount()]);
            packed.put(program, entry);
        }
        release(entry, buffer);
        entry.tables()[buffer] = values;
    }

    private void releaseAll(Packed entry) {
        for (int buffer = 0; entry != null && buffer < entry.tables().length; buffer++) {
            release(entry, buffer);
        }
    }

    private void release(Packed entry, int buffer) {
        if (entry.isKept()[buffer]) {
            entry.isKept()[buffer] = false;
            device.release(entry.tables()[buffer]);
        }
    }
}
