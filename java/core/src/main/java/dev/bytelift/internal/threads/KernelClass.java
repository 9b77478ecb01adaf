package dev.bytelift.internal.threads;

import dev.bytelift.internal.Members;
import dev.bytelift.internal.host.Kernels;
import dev.bytelift.internal.host.Monitors;
import dev.bytelift.internal.host.ReachableObjects;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * The state that a kernel class keeps private to a work item or a group: every field that code could assign and
 * that is not volatile, and the local and private arrays. Treating them all alike works for any class.
 */
final class KernelClass {
    /** Java 26 warns about writing a final field by reflection, and later releases will forbid it. */
    private static final boolean FINALS_ARE_WRITABLE = Runtime.version().feature() < 26;
    private static final MethodType RESET = MethodType.methodType(void.class, Object.class, Object[].class);
    private static final ClassValue<KernelClass> CLASSES = new ClassValue<>() {
        @Override
        protected KernelClass computeValue(Class<?> type) {
            return new KernelClass(type);
        }
    };

    private final Class<?> base;
    private final List<Field> state = new ArrayList<>();
    private final List<Integer> locals = new ArrayList<>();
    private final List<Field> volatiles = new ArrayList<>();
    private final boolean locksItself;
    /** The drop-in's kernels may say how they are copied for each thread. */
    private final boolean hasOwnClone;
    /** Null if a copy could not be given state of its own. */
    private final Method copier;
    private boolean hasScratchArrays;

    private KernelClass(Class<?> type) {
        Class<?> level = type;
        boolean locks = false;
        Method clone = null;
        for (; level != Object.class && !Kernels.isBase(level); level = level.getSuperclass()) {
            addState(level);
            locks = locks || locksThis(level);
            clone = clone == null ? declaredClone(level) : clone;
        }
        base = level;
        locksItself = locks;
        hasOwnClone = clone != null && Kernels.isDropInBase(base);
        boolean isSeparable = base != Object.class;
        for (Field field : state) {
            isSeparable &= isWritable(field);
        }
        copier = !isSeparable ? null : Members.open(hasOwnClone ? clone : Members.entryMethod(base, "copyForThread"));
    }

    static KernelClass of(Class<?> type) {
        return CLASSES.get(type);
    }

    /** The library's class that the kernel extends, or Object. */
    Class<?> base() {
        return base;
    }

    boolean isStateless() {
        return state.isEmpty() && !hasOwnClone;
    }

    /** Whether the work items are seen to need anything of their own. */
    boolean needsPrivacy(ReachableObjects items) {
        return hasScratchArrays || hasOwnClone || isAssigned(items);
    }

    boolean isAssigned(ReachableObjects items) {
        boolean isAssigned = false;
        for (Field field : state) {
            isAssigned |= items.writes(field);
        }
        return isAssigned;
    }

    /** Whether the work items may use a volatile field. A copy would hide it from the other threads. */
    boolean sharesVolatiles(ReachableObjects items) {
        boolean shares = false;
        for (Field field : volatiles) {
            shares |= !items.isComplete() || items.usesReflection() || items.reads(field) || items.writes(field);
        }
        return shares;
    }

    /** Whether the code may synchronise on the instance. Copies would not exclude each other. */
    boolean locksItself() {
        return locksItself;
    }

    boolean canCopy() {
        return copier != null;
    }

    /** The positions of the local arrays among the values of {@link #read}. */
    List<Integer> locals() {
        return locals;
    }

    Object[] read(Object instance) throws IllegalAccessException {
        Object[] values = new Object[state.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = state.get(i).get(instance);
            values[i] = isRefilled(state.get(i)) ? ScratchArrays.copyOf(value) : value;
        }
        return values;
    }

    void write(Object instance, Object[] values) throws IllegalAccessException {
        for (int i = 0; i < values.length; i++) {
            Field field = state.get(i);
            if (isWritable(field)) {
                field.set(instance, values[i]);
            } else if (isRefilled(field)) {
                ScratchArrays.copyContents(values[i], field.get(instance));
            }
        }
    }

    Object copy(Object instance) throws ReflectiveOperationException {
        return copier.invoke(instance);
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
        MethodType unary = MethodType.genericMethodType(1);
        if (isRefilled(field)) {
            MethodHandle refill = lookup.findStatic(ScratchArrays.class, "copyContents",
                    MethodType.methodType(void.class, Object.class, Object.class));
            return MethodHandles.permuteArguments(
                    MethodHandles.filterArguments(refill, 0, value, lookup.unreflectGetter(field).asType(unary)),
                    RESET, 1, 0);
        } else if (!isWritable(field)) {
            return MethodHandles.empty(RESET);
        }
        MethodHandle setter = lookup.unreflectSetter(field);
        MethodType boxed = setter.type().changeParameterType(1, setter.type().wrap().parameterType(1));
        setter = setter.asType(boxed).asType(RESET.changeParameterType(1, Object.class));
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

    private static boolean isWritable(Field field) {
        return FINALS_ARE_WRITABLE || !Modifier.isFinal(field.getModifiers());
    }

    /** A private array that cannot be replaced gets each item's values copied into it. */
    private static boolean isRefilled(Field field) {
        return !isWritable(field) && !Markers.isLocal(field);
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
            hasScratchArrays |= Markers.isLocal(field) || Markers.isPrivateMemory(field);
            if (Markers.isLocal(field)) {
                locals.add(state.size());
                state.add(Members.open(field));
            } else if (Modifier.isVolatile(modifiers) && !Markers.isPrivateMemory(field)) {
                volatiles.add(field);
            } else if (!Modifier.isFinal(modifiers) || Markers.isPrivateMemory(field)) {
                state.add(Members.open(field));
            }
        }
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
        return Monitors.mayEnterOwn(level);
    }
}
