package dev.bytelift.internal.threads;

import dev.bytelift.internal.host.Members;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Looks among the objects near a kernel for what copies of the kernel could not keep apart: helpers that refer back to
 * it, and local arrays that are not its own fields.
 */
final class Surroundings {
    private static final int MAX_OBJECTS = 256;
    /** Elements of one array are taken to be alike. */
    private static final int ELEMENTS_SAMPLED = 4;
    private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            return Layout.of(type);
        }
    };

    private final Object kernel;
    private final List<Object> found = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    /** An outer instance often holds its kernel just to launch it. */
    private final Set<Object> outers = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> foreignLocals = new ArrayList<>();
    private boolean refersToKernel;

    private record Layout(List<Field> references, List<Field> locals) {
        static Layout of(Class<?> type) {
            Layout layout = new Layout(new ArrayList<>(), new ArrayList<>());
            try {
                for (Class<?> level = type; isUsers(level); level = level.getSuperclass()) {
                    for (Field field : level.getDeclaredFields()) {
                        layout.add(field);
                    }
                }
                for (Class<?> outer = type.getEnclosingClass(); outer != null; outer = outer.getEnclosingClass()) {
                    layout.addStaticLocals(outer);
                }
            } catch (LinkageError | InaccessibleObjectException e) {
                // What cannot be inspected is taken to hold neither.
                return layout;
            }
            return layout;
        }

        private void add(Field field) {
            if (Markers.isLocal(field)) {
                locals.add(Members.open(field));
            } else if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
                references.add(Members.open(field));
            }
        }

        private void addStaticLocals(Class<?> outer) {
            for (Field field : outer.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && Markers.isLocal(field)) {
                    add(field);
                }
            }
        }
    }

    Surroundings(Object kernel) throws IllegalAccessException {
        this.kernel = kernel;
        seen.add(kernel);
        found.add(kernel);
        for (int next = 0; next < found.size(); next++) {
            inspect(found.get(next));
        }
    }

    boolean refersToKernel() {
        return refersToKernel;
    }

    List<Object> foreignLocals() {
        return foreignLocals;
    }

    private static boolean isUsers(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader != null && loader != ClassLoader.getPlatformClassLoader() && !KernelClass.isBase(type);
    }

    private void inspect(Object holder) throws IllegalAccessException {
        if (holder instanceof Object[] elements) {
            for (int i = 0; i < Math.min(elements.length, ELEMENTS_SAMPLED); i++) {
                reach(elements[i]);
            }
            return;
        }
        Layout layout = LAYOUTS.get(holder.getClass());
        for (Field field : layout.locals()) {
            if (holder != kernel || Modifier.isStatic(field.getModifiers())) {
                foreignLocals.add(field.get(holder));
            }
        }
        for (Field field : layout.references()) {
            Object value = field.get(holder);
            if (value == kernel) {
                refersToKernel |= !outers.contains(holder);
            } else if (field.getName().startsWith("this$") && (holder == kernel || outers.contains(holder))) {
                outers.add(value);
            }
            reach(value);
        }
    }

    private void reach(Object object) {
        // Other kernels keep their state to themselves.
        boolean mayHold = object instanceof Object[]
                || object != null && isUsers(object.getClass()) && !KernelClass.isKernel(object.getClass());
        if (mayHold && found.size() < MAX_OBJECTS && seen.add(object)) {
            found.add(object);
        }
    }
}
