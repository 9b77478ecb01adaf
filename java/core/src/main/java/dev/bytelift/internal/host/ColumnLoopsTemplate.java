package dev.bytelift.internal.host;

import dev.bytelift.internal.Throwables;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;

/**
 * As it is, this class goes through reflection. {@link Column} also defines copies of it, each with one field's handles
 * as class data, which the JIT compiler turns into plain loads and stores.
 */
final class ColumnLoopsTemplate implements ColumnLoops {
    /** Null unless this is a copy. */
    private static final Column.Handles HANDLES = handles();
    private static final Class<?> OWNER = HANDLES == null ? null : HANDLES.owner();
    private static final MethodHandle READ = HANDLES == null ? null : HANDLES.read();
    private static final MethodHandle WRITE = HANDLES == null ? null : HANDLES.write();

    private final Field field;
    private final Primitive type;
    private final Primitive element;

    ColumnLoopsTemplate(Field field, Primitive element) {
        this.field = field;
        this.element = element;
        type = Primitive.of(field.getType());
    }

    private static Column.Handles handles() {
        try {
            return ColumnLoopsTemplate.class.isHidden()
                    ? MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, Column.Handles.class)
                    : null;
        } catch (IllegalAccessException e) {
            throw Throwables.rethrow(e);
        }
    }

    @Override
    public void gather(Heap heap, Object column, int from, int to) throws Throwable {
        for (int handle = from; handle < to; handle++) {
            Object holder = heap.object(handle);
            if (hasField(holder)) {
                element.store(column, handle, read(holder));
            }
        }
    }

    @Override
    public boolean holds(Heap heap, Object column, int from, int to) throws Throwable {
        for (int handle = from; handle < to; handle++) {
            Object holder = heap.object(handle);
            if (hasField(holder) && element.load(column, handle) != read(holder)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void scatter(Heap heap, Object sent, Object received, int from, int to) throws Throwable {
        for (int handle = from; handle < to; handle++) {
            long bits = element.load(received, handle);
            Object holder = heap.object(handle);
            // An unchecked kernel may write through a null reference.
            if (bits == element.load(sent, handle) || !hasField(holder)) {
                continue;
            }
            if (WRITE == null) {
                type.write(field, holder, bits);
            } else {
                WRITE.invokeExact(holder, bits);
            }
        }
    }

    private boolean hasField(Object holder) {
        return (OWNER == null ? field.getDeclaringClass() : OWNER).isInstance(holder);
    }

    private long read(Object holder) throws Throwable {
        return READ == null ? type.read(field, holder) : (long) READ.invokeExact(holder);
    }
}
