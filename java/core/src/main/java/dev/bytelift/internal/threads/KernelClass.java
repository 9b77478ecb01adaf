package dev.bytelift.internal.threads;

import dev.bytelift.internal.host.ClassFiles;
import dev.bytelift.internal.host.Members;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The state that a kernel class keeps private to a work item or a group: every field that code could assign, and the
 * local and private arrays. Treating them all alike needs no bytecode, so it works for any class.
 */
final class KernelClass {
    private static final Set<String> BASES = Set.of("dev.bytelift.Kernel", "com.aparapi.Kernel");
    private static final MethodType RESET = MethodType.methodType(void.class, Object.class, Object[].class);
    private static final byte LOAD_THIS = 0x2A;
    private static final byte GET_FIELD = (byte) 0xB4;
    private static final byte MONITOR_ENTER = (byte) 0xC2;
    /** Compilers put up to this many bytes between loading a lock and taking it. */
    private static final int LOCK_PREAMBLE = 5;
    private static final ClassValue<KernelClass> CLASSES = new ClassValue<>() {
        @Override
        protected KernelClass computeValue(Class<?> type) {
            return new KernelClass(type);
        }
    };

    private final Class<?> type;
    private final Class<?> base;
    private final List<Field> state = new ArrayList<>();
    private final List<Integer> locals = new ArrayList<>();
    private final boolean locksItself;
    /** The drop-in's kernels may say how they are copied for each thread. */
    private final Method ownClone;
    /** All instance fields; null if instances cannot be copied. */
    private final List<Field> copied;

    private KernelClass(Class<?> type) {
        this.type = type;
        Class<?> level = type;
        boolean locks = false;
        Method clone = null;
        for (; level != Object.class && !isBase(level); level = level.getSuperclass()) {
            addState(level);
            locks |= locksThis(level);
            clone = clone == null ? declaredClone(level) : clone;
        }
        base = level;
        locksItself = locks;
        ownClone = clone != null && Cloneable.class.isAssignableFrom(base) ? Members.open(clone) : null;
        copied = isStateless() || type.isHidden() || !Blank.isAvailable() ? null : instanceFields(type);
    }

    static KernelClass of(Class<?> type) {
        return CLASSES.get(type);
    }

    static boolean isBase(Class<?> type) {
        return BASES.contains(type.getName());
    }

    static boolean isKernel(Class<?> type) {
        return type != null && (isBase(type) || isKernel(type.getSuperclass()));
    }

    /** The library's class that the kernel extends, or Object. */
    Class<?> base() {
        return base;
    }

    boolean isStateless() {
        return state.isEmpty() && ownClone == null;
    }

    /** Whether the code may synchronise on the instance. Copies would not exclude each other. */
    boolean locksItself() {
        return locksItself;
    }

    boolean canCopy() {
        return copied != null;
    }

    /** The positions of the local arrays among the values of {@link #read}. */
    List<Integer> locals() {
        return locals;
    }

    Object[] read(Object instance) throws IllegalAccessException {
        Object[] values = new Object[state.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = state.get(i).get(instance);
        }
        return values;
    }

    void write(Object instance, Object[] values) throws IllegalAccessException {
        for (int i = 0; i < values.length; i++) {
            state.get(i).set(instance, values[i]);
        }
    }

    Object copy(Object instance) throws ReflectiveOperationException {
        if (ownClone != null) {
            return ownClone.invoke(instance);
        }
        Object copy = Blank.instanceOf(type);
        for (Field field : copied) {
            field.set(copy, field.get(instance));
        }
        return copy;
    }

    /** A quick {@link #write} for the start of each item, which also gives the item private arrays of its own. */
    MethodHandle reset() throws ReflectiveOperationException {
        return reset(0, state.size());
    }

    /** Halving keeps the handles shallow enough to be inlined. */
    private MethodHandle reset(int from, int to) throws ReflectiveOperationException {
        if (to - from != 1) {
            int middle = (from + to) / 2;
            return from == to
                    ? MethodHandles.empty(RESET) : MethodHandles.foldArguments(reset(from, middle), reset(middle, to));
        }
        return resetField(state.get(from), from);
    }

    private static MethodHandle resetField(Field field, int slot) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle value = MethodHandles.insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, slot);
        MethodHandle setter = lookup.unreflectSetter(field);
        MethodType boxed = setter.type().changeParameterType(1, setter.type().wrap().parameterType(1));
        setter = setter.asType(boxed).asType(RESET.changeParameterType(1, Object.class));
        MethodType unary = MethodType.genericMethodType(1);
        if (Markers.isPrivateMemory(field)) {
            MethodHandle copy = lookup.findStatic(ScratchArrays.class, "copyOf", unary);
            return MethodHandles.filterArguments(setter, 1, MethodHandles.filterReturnValue(value, copy));
        }
        MethodHandle store = MethodHandles.filterArguments(setter, 1, value);
        if (field.getType().isPrimitive()) {
            return store;
        }
        // Few kernels assign a reference, and comparing one is far cheaper than the collector's barrier on a store.
        MethodHandle same = lookup.findStatic(KernelClass.class, "isSame",
                MethodType.methodType(boolean.class, Object.class, Object.class));
        return MethodHandles.guardWithTest(
                MethodHandles.filterArguments(same, 0, lookup.unreflectGetter(field).asType(unary), value),
                MethodHandles.empty(RESET), store);
    }

    private static boolean isSame(Object one, Object other) {
        return one == other;
    }

    private void addState(Class<?> level) {
        for (Field field : level.getDeclaredFields()) {
            int modifiers = field.getModifiers();
            if (Modifier.isStatic(modifiers)) {
                continue;
            }
            if (Markers.isLocal(field)) {
                locals.add(state.size());
                state.add(Members.open(field));
            } else if (!Modifier.isFinal(modifiers) || Markers.isPrivateMemory(field)) {
                state.add(Members.open(field));
            }
        }
    }

    private static List<Field> instanceFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    fields.add(Members.open(field));
                }
            }
        }
        return fields;
    }

    private static Method declaredClone(Class<?> level) {
        for (Method method : level.getDeclaredMethods()) {
            if (method.getName().equals("clone") && method.getParameterCount() == 0 && !method.isBridge()) {
                return method;
            }
        }
        return null;
    }

    /** Errs towards yes, which costs only speed. */
    private static boolean locksThis(Class<?> level) {
        for (Method method : level.getDeclaredMethods()) {
            if (Modifier.isSynchronized(method.getModifiers()) && !Modifier.isStatic(method.getModifiers())) {
                return true;
            }
        }
        byte[] bytes = ClassFiles.of(level);
        if (bytes == null) {
            return true;
        }
        int lastLoad = -LOCK_PREAMBLE - 1;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == LOAD_THIS && !isFieldRead(bytes, i + 1)) {
                lastLoad = i;
            } else if (bytes[i] == MONITOR_ENTER && i - lastLoad <= LOCK_PREAMBLE) {
                return true;
            }
        }
        return false;
    }

    private static boolean isFieldRead(byte[] bytes, int at) {
        return at < bytes.length && bytes[at] == GET_FIELD;
    }
}
