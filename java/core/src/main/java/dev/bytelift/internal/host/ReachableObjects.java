package dev.bytelift.internal.host;

import dev.bytelift.internal.Loaders;
import dev.bytelift.internal.Members;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.Opaque;
import dev.bytelift.internal.PerClass;
import dev.bytelift.internal.memory.Views;
import java.io.PrintStream;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The objects that code on JVM threads may reach from one object: through fields, arrays, collections, and the static
 * fields that it can read. That code may be beyond the translator, so this follows references instead.
 */
public final class ReachableObjects {
    /** Limits on the objects that are looked into: for a quick search, and for a thorough one. */
    public static final int QUICK_LIMIT = 1024;
    public static final int THOROUGH_LIMIT = 200_000;
    private static final int UNLIMITED = 1 << 29;

    /** Nothing of the program's is reached through these, or only by reflection. */
    private static final List<Class<?>> OPAQUE = List.of(String.class, Class.class, ClassLoader.class, Module.class,
            Thread.class, PrintStream.class, Number.class, Throwable.class, Enum.class, Opaque.class);
    /** The instance fields that can hold a reference worth following. They are opened when they are first read. */
    private static final PerClass<Field[]> FIELDS = new PerClass<>() {
        @Override
        protected Field[] compute(Class<?> type) {
            return fieldsOf(type);
        }
    };

    /** What a search is for. */
    private enum Goal {
        /** The objects that code reaches. */
        OBJECTS,
        /** The arrays and buffers that an object holds, through every field. Nested arrays count as one. */
        HELD_ARRAYS,
        /** The arrays and buffers that code reaches. */
        ARRAYS,
        /** Those, and all other objects, with the arrays inside the JDK's. */
        ALL
    }

    private final Object root;
    /** Null if only what the root holds counts. Otherwise only the fields that this reads are followed. */
    private final ReachableCode code;
    private final Goal goal;
    private final boolean wantsArrays;
    private final int limit;
    private Predicate<Field> isWatched;
    /** They may see an object more than once. */
    private Consumer<Object> visitor;
    private Consumer<Object> innerVisitor;

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> pending = new ArrayDeque<>();
    private final Map<Class<?>, Field[]> followed = new HashMap<>();
    private final List<Object> watched = new ArrayList<>();
    private boolean reachesRoot;
    private boolean isComplete = true;
    /** The class of the last object that had nothing to follow. Large arrays mostly hold one such class. */
    private Class<?> lastLeaf;

    private ReachableObjects(Object root, ReachableCode code, Goal goal, int limit) {
        this.root = root;
        this.code = code;
        this.goal = goal;
        this.limit = limit;
        wantsArrays = goal != Goal.OBJECTS;
    }

    /** For the work items of a kernel. It collects the values of the {@code watched} fields outside the kernel. */
    public static ReachableObjects ofItems(Object kernel, String entry, Predicate<Field> watched, int limit) {
        ReachableObjects found =
                new ReachableObjects(kernel, new ReachableCode(kernel.getClass(), entry), Goal.OBJECTS, limit);
        found.isWatched = watched;
        return found.search();
    }

    /** Shows the visitor the arrays and buffers that the receiver's work items can reach. */
    public static ReachableObjects visitArrays(Object receiver, String entry, Consumer<Object> visitor) {
        ReachableObjects found = new ReachableObjects(receiver, codeOf(receiver, entry), Goal.ARRAYS, THOROUGH_LIMIT);
        found.visitor = visitor;
        return found.search();
    }

    /** Shows one visitor every object that they can reach, and the other the arrays inside the JDK's objects. */
    static ReachableObjects visitAll(Object receiver, String entry, Consumer<Object> visitor, Consumer<Object> inner) {
        ReachableObjects found = new ReachableObjects(receiver, codeOf(receiver, entry), Goal.ALL, UNLIMITED);
        found.visitor = visitor;
        found.innerVisitor = inner;
        visitor.accept(receiver);
        return found.search();
    }

    /** What the object itself holds, with the arrays and buffers. */
    public static ReachableObjects heldBy(Object holder) {
        ReachableObjects found = new ReachableObjects(holder, null, Goal.HELD_ARRAYS, UNLIMITED);
        found.visitor = found.seen::add;
        if (found.isStorage(holder)) {
            found.seen.add(holder);
            return found;
        }
        return found.search();
    }

    /** The drop-in's kernels may copy themselves for each thread. */
    private static ReachableCode codeOf(Object receiver, String entry) {
        return new ReachableCode(receiver.getClass(), entry, "clone");
    }

    private ReachableObjects search() {
        try {
            // New classes bring new code, which may read more fields of the objects that have been passed.
            int knownReads = -1;
            while (knownReads < 0 || code != null && hasPassedOver(knownReads)) {
                addClass(root.getClass());
                knownReads = code == null ? 0 : code.reads().size();
                walk();
            }
        } catch (IllegalAccessException | RuntimeException | LinkageError unreadable) {
            isComplete = false;
        }
        return this;
    }

    /** Whether the value is no array or buffer, but has fields that may lead to one. */
    public static boolean isHolder(Object value) {
        for (Class<?> level = value == null ? null : value.getClass(); isOpen(level); level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && mayLead(field.getType(), true)) {
                    return true;
                }
            }
        }
        return false;
    }

    public Set<Object> objects() {
        return seen;
    }

    /** False if some reference could not be followed, or some code could not be read. */
    public boolean isComplete() {
        return isComplete && (code == null || code.isComplete());
    }

    /** Whether some reference leads back to the root. */
    public boolean reachesRoot() {
        return reachesRoot;
    }

    public List<Object> watchedValues() {
        return watched;
    }

    public boolean usesReflection() {
        return code.usesReflection();
    }

    public boolean reads(Field field) {
        return code.reads(field);
    }

    public boolean writes(Field field) {
        return code.writes(field);
    }

    ReachableCode code() {
        return code;
    }

    private boolean hasPassedOver(int knownReads) {
        for (Field field : code.reads().subList(knownReads, code.reads().size())) {
            if (isWanted(field)) {
                for (Map.Entry<Class<?>, Field[]> passed : followed.entrySet()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !List.of(passed.getValue()).contains(field)
                            && field.getDeclaringClass().isAssignableFrom(passed.getKey())) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private void walk() throws IllegalAccessException {
        seen.clear();
        followed.clear();
        watched.clear();
        lastLeaf = null;
        seen.add(root);
        pending.add(root);
        int statics = 0;
        while (true) {
            if (!pending.isEmpty()) {
                visit(pending.remove());
            } else if (code != null && statics < code.reads().size()) {
                visitStatic(code.reads().get(statics++));
            } else {
                return;
            }
        }
    }

    private void addClass(Class<?> type) {
        if (code != null) {
            code.addClass(type);
        }
    }

    /** Returns false if there is no room for more. */
    private boolean add(Object value) {
        if (value == root) {
            reachesRoot = true;
            return true;
        } else if (value == null || value.getClass() == lastLeaf) {
            return true;
        }
        boolean isStorage = wantsArrays && isStorage(value);
        if (isStorage || goal == Goal.ALL) {
            visitor.accept(value);
        }
        if (isStorage) {
            return true;
        } else if (isLeaf(value.getClass())) {
            lastLeaf = goal == Goal.ALL ? null : value.getClass();
        } else if (seen.size() >= limit) {
            isComplete = false;
            return false;
        } else if (seen.add(value)) {
            pending.add(value);
        }
        return true;
    }

    private boolean isStorage(Object value) {
        return Primitive.isArray(value) || Views.isView(value) || goal == Goal.HELD_ARRAYS && Grids.isNested(value);
    }

    private boolean isLeaf(Class<?> type) {
        return type.isArray() ? !mayLead(type, wantsArrays) && goal != Goal.ALL
                : followed(type).length == 0 && !isContainer(type);
    }

    private void visit(Object value) throws IllegalAccessException {
        if (value instanceof Object[] elements) {
            addAll(Arrays.asList(elements));
        } else if (isContainer(value.getClass())) {
            visitContainer(value);
        } else {
            for (Field field : followed(value.getClass())) {
                follow(field, value);
            }
        }
    }

    private Field[] followed(Class<?> type) {
        Field[] known = followed.get(type);
        if (known != null) {
            return known;
        }
        addClass(type);
        List<Field> fields = new ArrayList<>();
        for (Field field : isContainer(type) ? new Field[0] : FIELDS.get(type)) {
            boolean isRead = code == null || !CodeUses.isUsers(field.getDeclaringClass()) || type.isHidden()
                    || code.reads(field) || code.usesReflection();
            if (isRead && isWanted(field)) {
                fields.add(Members.open(field));
            }
        }
        followed.put(type, fields.toArray(new Field[0]));
        return followed.get(type);
    }

    private boolean isWanted(Field field) {
        if (goal == Goal.ALL) {
            // Without the native library there is no device, and no way into the JDK's objects.
            return (mayLead(field.getType(), true) || isAtomic(field))
                    && (!isInner(field) || NativeLibrary.isLoaded());
        }
        return mayLead(field.getType(), wantsArrays && !isInner(field)) || isWatched != null && isWatched.test(field);
    }

    /** A primitive array inside one of the JDK's objects is never kept on a device. */
    private static boolean isInner(Field field) {
        Class<?> owner = field.getDeclaringClass();
        return Loaders.isJdks(owner) && !owner.isHidden();
    }

    private void follow(Field field, Object holder) throws IllegalAccessException {
        Object value = field.get(holder);
        if (holder != root && isWatched != null && field.getType().isArray() && isWatched.test(field)) {
            watched.add(value);
        }
        if (goal == Goal.ALL && Primitive.isArray(value) && isInner(field)) {
            innerVisitor.accept(value);
        } else {
            add(value);
        }
    }

    /** Reading a field would initialise its class, and until then it holds nothing. */
    private void visitStatic(Field field) throws IllegalAccessException {
        if (Modifier.isStatic(field.getModifiers()) && isWanted(field)
                && (isWatched != null && isWatched.test(field) || isInitialized(field.getDeclaringClass()))) {
            follow(Members.open(field), null);
        }
    }

    private boolean isInitialized(Class<?> type) {
        for (Class<?> met : followed.keySet()) {
            // The code that made a local class or a lambda has run.
            boolean madeIt = met.isHidden() ? met.getName().startsWith(type.getName().concat("$$"))
                    : (met.isAnonymousClass() || met.isLocalClass()) && met.getEnclosingClass() == type;
            if (madeIt || !type.isInterface() && type.isAssignableFrom(met)) {
                return true;
            }
        }
        return !NativeLibrary.isAvailable() || NativeHost.isInitialized(type);
    }

    /** These are read through their methods, which needs no native library. */
    private static boolean isContainer(Class<?> type) {
        return type == Optional.class || type == AtomicReference.class || ThreadLocal.class.isAssignableFrom(type)
                || Loaders.isJdks(type) && (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)
                        || Reference.class.isAssignableFrom(type));
    }

    private void visitContainer(Object value) {
        if (value instanceof Collection<?> elements) {
            add(value instanceof SortedSet<?> sorted ? sorted.comparator() : null);
            add(value instanceof PriorityQueue<?> queue ? queue.comparator() : null);
            addAll(elements);
        } else if (value instanceof Map<?, ?> map) {
            add(value instanceof SortedMap<?, ?> sorted ? sorted.comparator() : null);
            addAll(map.keySet());
            addAll(map.values());
        } else if (value instanceof Optional<?> optional) {
            add(optional.orElse(null));
        } else if (value instanceof AtomicReference<?> reference) {
            add(reference.get());
        } else if (value instanceof Reference<?> reference) {
            add(reference.get());
        } else {
            // Each thread has its own value.
            isComplete = false;
        }
    }

    private void addAll(Collection<?> values) {
        // In a quick search, one long collection must not use up the room that its neighbours need.
        int most = seen.size() + (limit == QUICK_LIMIT ? limit / 8 : limit);
        for (Object value : values) {
            if (value != null && value.getClass() != lastLeaf && (seen.size() > most || !add(value))) {
                isComplete = false;
                return;
            }
        }
    }

    /** Whether a field of this declared type can lead to what is looked for. */
    private static boolean mayLead(Class<?> type, boolean wantsArrays) {
        if (type.isArray()) {
            return type.componentType().isPrimitive() ? wantsArrays : mayLead(type.componentType(), wantsArrays);
        } else if (Views.isViewClass(type)) {
            return wantsArrays;
        }
        return !type.isPrimitive() && (isOpen(type) || type == Object.class || type == Number.class
                || Kernels.isBase(type));
    }

    private static boolean isAtomic(Field field) {
        return field.getType().getName().contains("java.util.concurrent.atomic.");
    }

    /** Whether the fields that this very class declares count. */
    private static boolean isOpen(Class<?> level) {
        if (level == null || level == Object.class || level.isArray() || Kernels.isBase(level)
                || Views.isViewClass(level)) {
            return false;
        }
        if (!CodeUses.isUsers(level)) {
            for (Class<?> opaque : OPAQUE) {
                if (opaque.isAssignableFrom(level)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static Field[] fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; isOpen(level); level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && (mayLead(field.getType(), true) || isAtomic(field))) {
                    fields.add(field);
                }
            }
        }
        return fields.toArray(new Field[0]);
    }
}
