package dev.bytelift.internal.host;

import dev.bytelift.internal.PerClass;
import dev.bytelift.internal.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A primitive field of all the heap's objects, as an array by handle. */
final class Column {
    /** Reflection reads this many fields in about the time that it takes to define and compile loops for one. */
    private static final long VISITS_BEFORE_COMPILING = 500_000;
    private static final PerClass<Map<Field, ColumnLoops>> COMPILED = new PerClass<>() {
        @Override
        protected Map<Field, ColumnLoops> compute(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private final Field field;
    private final Primitive element;
    private final ColumnLoops reflective;
    /** Races only lose counts. */
    private long visits;

    /** They take the holder, and deal in the bits of {@link Primitive}. A final field has no {@code write}. */
    record Handles(Class<?> owner, MethodHandle read, MethodHandle write) {
    }

    Column(Field field, Primitive element) {
        this.field = field;
        this.element = element;
        reflective = new ColumnLoopsTemplate(field, element);
    }

    Object gather(Heap heap) {
        ColumnLoops loops = loopsFor(heap);
        Object values = element.newArray(heap.size());
        Chunks.all(1, heap.size(), new Chunks.Work() {
            @Override
            public boolean run(int from, int to) throws Throwable {
                loops.gather(heap, values, from, to);
                return true;
            }
        });
        return values;
    }

    boolean holds(Heap heap, Object values) {
        ColumnLoops loops = loopsFor(heap);
        return Chunks.all(1, heap.size(), new Chunks.Work() {
            @Override
            public boolean run(int from, int to) throws Throwable {
                return loops.holds(heap, values, from, to);
            }
        });
    }

    void scatter(Heap heap, Object sent, Object received) {
        ColumnLoops loops = loopsFor(heap);
        Chunks.all(1, heap.size(), new Chunks.Work() {
            @Override
            public boolean run(int from, int to) throws Throwable {
                loops.scatter(heap, sent, received, from, to);
                return true;
            }
        });
    }

    private ColumnLoops loopsFor(Heap heap) {
        if (visits < VISITS_BEFORE_COMPILING) {
            visits += heap.size();
            return reflective;
        }
        return COMPILED.get(field.getDeclaringClass()).computeIfAbsent(field, unused -> compile());
    }

    private ColumnLoops compile() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Primitive type = Primitive.of(field.getType());
        try {
            MethodHandle read = MethodHandles.filterReturnValue(lookup.unreflectGetter(field), type.toBits())
                    .asType(MethodType.methodType(long.class, Object.class));
            MethodHandle write = Modifier.isFinal(field.getModifiers()) ? null
                    : MethodHandles.filterArguments(lookup.unreflectSetter(field), 1, type.fromBits())
                            .asType(MethodType.methodType(void.class, Object.class, long.class));
            Class<?> copy = lookup.defineHiddenClassWithClassData(ClassFiles.resourceOf(ColumnLoopsTemplate.class),
                    new Handles(field.getDeclaringClass(), read, write), true).lookupClass();
            return (ColumnLoops) copy.getDeclaredConstructor(Field.class, Primitive.class).newInstance(field, element);
        } catch (ReflectiveOperationException e) {
            throw Throwables.rethrow(e);
        }
    }
}
