package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Buffer;
import dev.bytelift.internal.memory.Views;
import dev.bytelift.internal.scheduler.Uses;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;

/** A buffer that is made for each launch from the host's objects: fields, and the tables that describe the heap. */
final class Table {
    private final Buffer buffer;
    private final Class<?>[] heapClasses;
    /** Set for a column or a static field. */
    private final Field field;
    /** The field's type; null for a reference, which travels as a handle and is never written. */
    private final Primitive fieldType;
    /** Set for a column of a primitive field. */
    private final Column column;
    /** For a column of answers about views, the code of the question. Else -1. */
    private final int question;

    Table(Buffer buffer, Access[] paths, Class<?>[] heapClasses, ClassNames names) throws Untranslatable {
        this.buffer = buffer;
        this.heapClasses = heapClasses;
        question = buffer.kind() == Buffer.Kind.COLUMN && buffer.owner().isEmpty()
                ? Integer.parseInt(buffer.field()) : -1;
        if (buffer.kind() == Buffer.Kind.STATIC_FIELD) {
            field = paths[buffer.paths()[0]].field();
        } else if (buffer.kind() == Buffer.Kind.COLUMN && question < 0 && !isCharacters(buffer) && !isHashes()) {
            field = Access.field(names.require(buffer.owner()), buffer.field());
        } else {
            field = null;
        }
        fieldType = field == null ? null : Primitive.of(field.getType());
        column = fieldType != null && buffer.kind() == Buffer.Kind.COLUMN ? new Column(field, buffer.element()) : null;
    }

    static boolean isTable(Buffer buffer) {
        return !buffer.local() && buffer.kind().compareTo(Buffer.Kind.STATIC_FIELD) >= 0
                && buffer.kind().compareTo(Buffer.Kind.ELEMENTS) <= 0;
    }

    private static boolean isCharacters(Buffer column) {
        return column.owner().equals("java/lang/String") && column.field().equals("chars");
    }

    private boolean isHashes() {
        return buffer.kind() == Buffer.Kind.COLUMN && buffer.owner().equals("java/lang/Object");
    }

    private static int[] identityHashes(Heap heap) {
        int[] hashes = new int[heap.size()];
        for (int handle = 1; handle < hashes.length; handle++) {
            hashes[handle] = System.identityHashCode(heap.object(handle));
        }
        return hashes;
    }

    /** Returns the primitive array to send. {@code storage} holds the rows that the launch lays out. */
    Object pack(Snapshot snapshot, Buffer[] buffers, Object[] storage) throws ReflectiveOperationException {
        return switch (buffer.kind()) {
            case STATIC_FIELD -> staticField();
            case COLUMN -> question >= 0 ? answers(snapshot) : isHashes() ? identityHashes(snapshot.heap())
                    : fieldType == null ? references(snapshot.heap()) : column.gather(snapshot.heap());
            case CLASS_IDS -> classIds(snapshot.heap());
            case STARTS -> starts(snapshot.heap(), buffers, storage);
            case LENGTHS -> lengths(snapshot.heap());
            default -> snapshot.heap().elements();
        };
    }

    /** Whether {@code packed}, which was made from this very heap, still holds its values. */
    boolean isCurrent(Snapshot snapshot, Object packed) throws ReflectiveOperationException {
        if (question >= 0) {
            return Objects.deepEquals(packed, answers(snapshot));
        }
        if (buffer.kind() == Buffer.Kind.STATIC_FIELD || buffer.mayWrite()) {
            return false;
        }
        return column == null || Modifier.isFinal(field.getModifiers()) || column.holds(snapshot.heap(), packed);
    }

    /** Whether it describes only how the heap's objects are linked, and so lasts as long as the heap's numbering. */
    boolean isStructure() {
        return fieldType == null && question < 0 && !buffer.mayWrite();
    }

    void addTo(Uses uses, Snapshot snapshot, boolean reads) {
        if (fieldType != null && (reads || buffer.mayWrite())) {
            uses.field(field, buffer.kind() == Buffer.Kind.STATIC_FIELD
                    ? null : snapshot.heapIfWalked().instancesOf(field.getDeclaringClass()), buffer.mayWrite());
        }
    }

    /** Stores only what the kernel changed, so that other threads' writes to the remaining objects survive. */
    void writeBack(Snapshot snapshot, Object sent, Object received, AtomicUpdates atomics)
            throws ReflectiveOperationException {
        Primitive element = buffer.element();
        if (column == null) {
            if (element.load(received, 0) != element.load(sent, 0)) {
                fieldType.write(field, null, element.load(received, 0));
            }
        } else if (AtomicUpdates.isAtomicValue(field)) {
            Heap heap = snapshot.heap();
            for (int handle = heap.size() - 1; handle > 0; handle--) {
                long before = element.load(sent, handle);
                long after = element.load(received, handle);
                if (after != before && field.getDeclaringClass().isInstance(heap.object(handle))) {
                    atomics.apply(heap.object(handle), 0, before, after);
                }
            }
        } else {
            column.scatter(snapshot.heap(), sent, received);
        }
    }

    private Object staticField() throws IllegalAccessException {
        Object cell = buffer.element().newArray(1);
        buffer.element().store(cell, 0, fieldType.read(field, null));
        return cell;
    }

    private Object answers(Snapshot snapshot) throws ReflectiveOperationException {
        Heap heap = snapshot.heap();
        Object values = buffer.element().newArray(heap.size());
        for (int handle = 1; handle < heap.size(); handle++) {
            if (Views.isView(heap.object(handle))) {
                Long answer = ViewQuestion.answer(question, heap.object(handle), snapshot.viewMemory());
                buffer.element().store(values, handle, answer == null ? 0 : answer);
            }
        }
        return values;
    }

    private int[] references(Heap heap) {
        int[] handles = heap.references(field == null ? String.class : field.getDeclaringClass(), buffer.field());
        if (handles == null) {
            throw new IllegalStateException("no path follows the field of the column " + buffer.name());
        }
        return handles;
    }

    private int[] classIds(Heap heap) {
        int[] ids = new int[heap.size()];
        ids[0] = -1;
        for (int handle = 1; handle < ids.length; handle++) {
            ids[handle] = ClassNames.indexOf(heapClasses, heap.object(handle).getClass());
        }
        return ids;
    }

    private static int[] lengths(Heap heap) {
        int[] lengths = new int[heap.size()];
        for (int handle = 1; handle < lengths.length; handle++) {
            lengths[handle] = Grids.length(heap.object(handle), 0);
        }
        return lengths;
    }

    private static long[] starts(Heap heap, Buffer[] buffers, Object[] storage) {
        long[] starts = new long[heap.size()];
        for (int handle = 1; handle < starts.length; handle++) {
            starts[handle] = Math.max(0, heap.elementStart(handle));
        }
        for (int index = 0; index < buffers.length; index++) {
            if (buffers[index].kind() == Buffer.Kind.ROWS && storage[index] instanceof Object[] rows) {
                long start = 0;
                for (Object row : rows) {
                    starts[heap.handleOf(row)] = start;
                    start += Array.getLength(row);
                }
            }
        }
        return starts;
    }
}
