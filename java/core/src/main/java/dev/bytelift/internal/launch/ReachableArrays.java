package dev.bytelift.internal.launch;

import dev.bytelift.internal.host.StaticReads;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Finds the resident arrays that a kernel on JVM threads may touch. Its code may be beyond the translator, so this
 * follows references instead: through fields, collections, and the static fields of the classes met, of those that
 * enclose them, and of any class that their code reads. Arrays that some device kernel reached through a static field
 * always count.
 */
final class ReachableArrays {
    private static final int MOST_OBJECTS = 200_000;
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return referenceFields(type);
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> pending = new ArrayDeque<>();
    private boolean hasReadAllCode = true;

    private ReachableArrays() {
    }

    static Object[] from(Object receiver) {
        if (Residents.isEmpty()) {
            return new Object[0];
        }
        ReachableArrays search = new ReachableArrays();
        boolean complete = search.walk(receiver);
        synchronized (Residents.LOCK) {
            return Residents.arraysWhere(resident -> !complete || resident.viaStatic
                    || search.seen.contains(resident.get())).toArray();
        }
    }

    /** Returns false if some references could not be followed. */
    private boolean walk(Object receiver) {
        add(receiver);
        try {
            while (!pending.isEmpty() && seen.size() < MOST_OBJECTS) {
                visit(pending.pop());
            }
            return pending.isEmpty() && hasReadAllCode;
        } catch (IllegalAccessException | ConcurrentModificationException | LinkageError e) {
            return false;
        }
    }

    private void add(Object value) {
        boolean isOpaque = value == null || value instanceof Engine || value instanceof Class;
        if (!isOpaque && seen.add(value) && !HostArrays.isArray(value)) {
            pending.push(value);
        }
    }

    private void visit(Object value) throws IllegalAccessException {
        if (value instanceof Object[] elements) {
            for (Object element : elements) {
                add(element);
            }
        } else if (isFromJdk(value.getClass())) {
            visitContainer(value);
        } else {
            for (Field field : FIELDS.get(value.getClass())) {
                add(field.get(value));
            }
            if (seen.add(value.getClass())) {
                visitStaticReads(value.getClass());
            }
        }
    }

    /** Reading a field would initialise its class, and until then it holds nothing. */
    private void visitStaticReads(Class<?> type) throws IllegalAccessException {
        Optional<List<Field>> reads = StaticReads.of(type);
        hasReadAllCode &= reads.isPresent();
        for (Field field : reads.orElse(List.of())) {
            if (NativeRuntime.isInitialized(field.getDeclaringClass())) {
                add(field.get(null));
            }
        }
    }

    private void visitContainer(Object value) {
        if (value instanceof Collection<?> elements) {
            elements.forEach(this::add);
        } else if (value instanceof Map<?, ?> map) {
            map.values().forEach(this::add);
        } else if (value instanceof Optional<?> optional) {
            optional.ifPresent(this::add);
        } else if (value instanceof AtomicReference<?> reference) {
            add(reference.get());
        }
    }

    private static boolean isFromJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    private static List<Field> referenceFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null && !isFromJdk(owner); owner = owner.getSuperclass()) {
            addFields(owner, false, fields);
            Class<?> outer = owner.isHidden() ? owner.getNestHost() : owner.getEnclosingClass();
            for (; outer != null; outer = outer.getEnclosingClass()) {
                addFields(outer, true, fields);
            }
        }
        return fields;
    }

    private static void addFields(Class<?> owner, boolean onlyStatic, List<Field> fields) {
        for (Field field : owner.getDeclaredFields()) {
            if (!field.getType().isPrimitive() && (!onlyStatic || Modifier.isStatic(field.getModifiers()))) {
                // A field that stays closed fails when it is read, and then every resident array counts.
                field.trySetAccessible();
                fields.add(field);
            }
        }
    }
}
