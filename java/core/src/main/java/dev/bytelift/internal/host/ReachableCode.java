package dev.bytelift.internal.host;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.PerClass;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The code that may run, given an entry and the classes that have instances (Bacon and Sweeney's rapid type analysis).
 * It errs towards too much: methods are told apart by name alone.
 */
final class ReachableCode {
    private static final int MOST_METHODS = 20_000;
    /** The methods through which the JDK or Bytelift can call an object of the class. */
    private static final PerClass<Set<String>> CALLBACKS = new PerClass<>() {
        @Override
        protected Set<String> compute(Class<?> type) {
            return callbacksOf(type);
        }
    };

    private final Set<Class<?>> instantiated = new HashSet<>();
    private final Set<String> virtualCalls = new HashSet<>();
    private final Set<CodeUses.Call> called = new HashSet<>();
    private final Deque<CodeUses.Call> pending = new ArrayDeque<>();
    private final Set<Field> readSet = new HashSet<>();
    private final List<Field> reads = new ArrayList<>();
    private final Set<Field> writes = new HashSet<>();
    private boolean isComplete = true;
    private final Set<String> storedArrays = new HashSet<>();
    private boolean usesReflection;
    private boolean launches;
    private boolean usesThreads;

    ReachableCode(Class<?> receiver, String... entries) {
        for (String entry : entries) {
            call(receiver, entry);
        }
    }

    /** Adds the code that an object of this class brings. */
    void addClass(Class<?> type) {
        instantiate(type);
        while (!pending.isEmpty() && called.size() < MOST_METHODS) {
            scan(pending.pop());
        }
    }

    /** In the order in which they were found. */
    List<Field> reads() {
        return reads;
    }

    boolean reads(Field field) {
        return readSet.contains(field);
    }

    boolean writes(Field field) {
        return writes.contains(field);
    }

    /** False if some code could not be read, or there was too much of it. */
    boolean isComplete() {
        return isComplete && pending.isEmpty();
    }

    boolean usesReflection() {
        return usesReflection;
    }

    Set<Field> writes() {
        return writes;
    }

    /** Whether it may write some array of this class, or some buffer. */
    boolean mayStoreInto(Class<?> storage) {
        return !isComplete() || usesReflection
                || (storage.isArray() ? storedArrays.contains(storage.descriptorString()) : !storedArrays.isEmpty());
    }

    /** Whether it may hand launches to other threads, and wait for them. */
    boolean mayAwaitLaunches() {
        return launches && usesThreads;
    }

    private void instantiate(Class<?> type) {
        if (!CodeUses.isUsers(type) || !instantiated.add(type)) {
            return;
        }
        for (String name : virtualCalls) {
            call(type, name);
        }
        for (String name : CALLBACKS.get(type)) {
            call(type, name);
        }
    }

    private void call(Class<?> type, String name) {
        CodeUses.Call call = CodeUses.isUsers(type) ? new CodeUses.Call(type, name) : null;
        if (call == null || !called.add(call)) {
            return;
        }
        pending.push(call);
        if (!name.equals("<init>")) {
            call(type.getSuperclass(), name);
            for (Class<?> parent : type.getInterfaces()) {
                call(parent, name);
            }
        }
    }

    private void scan(CodeUses.Call call) {
        CodeUses uses = CodeUses.of(call.owner(), call.name());
        if (uses == null) {
            isComplete = false;
            return;
        }
        for (Field field : uses.reads) {
            if (readSet.add(field)) {
                reads.add(field);
            }
        }
        // A constructor assigns its own new object.
        for (Field field : uses.writes) {
            if (!call.name().equals("<init>") || field.getDeclaringClass() != call.owner()) {
                writes.add(field);
            }
        }
        usesReflection |= uses.usesReflection;
        launches |= uses.launches;
        usesThreads |= uses.usesThreads;
        storedArrays.addAll(uses.storedArrays);
        for (CodeUses.Call next : uses.calls) {
            if (!next.name().equals("<clinit>") || !isKnownInitialized(next.owner())) {
                call(next.owner(), next.name());
            }
        }
        for (Class<?> type : uses.instantiated) {
            instantiate(type);
        }
        for (String name : uses.virtualCalls) {
            if (virtualCalls.add(name)) {
                for (Class<?> type : instantiated) {
                    call(type, name);
                }
            }
        }
    }

    private static boolean isKnownInitialized(Class<?> type) {
        return NativeLibrary.isLoaded() && NativeHost.isInitialized(type);
    }

    private static Set<String> callbacksOf(Class<?> type) {
        Set<String> names = new HashSet<>();
        List<Class<?>> parents = new ArrayList<>(List.of(type.getInterfaces()));
        if (type.getSuperclass() != null) {
            parents.add(type.getSuperclass());
        }
        for (Class<?> parent : parents) {
            // Work items reach no other method of a kernel through its base class.
            if (Kernels.isBase(parent)) {
                names.addAll(List.of("run", "toString", "hashCode", "equals"));
                continue;
            }
            names.addAll(CALLBACKS.get(parent));
            for (Method method : CodeUses.isUsers(parent) ? new Method[0] : parent.getDeclaredMethods()) {
                if ((method.getModifiers() & (Modifier.STATIC | Modifier.FINAL | Modifier.PRIVATE)) == 0) {
                    names.add(method.getName());
                }
            }
        }
        return names;
    }
}
