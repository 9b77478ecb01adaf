package dev.bytelift.internal.host;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.memory.Views;
import dev.bytelift.internal.scheduler.Uses;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * What a launch on JVM threads reads and writes, as far as its code and its objects show. It writes each array that it
 * reaches if it stores into any array of that type.
 *
 * <p>It counts as a reader of fields and of the JDK's inner arrays even where it writes them. That orders it against
 * devices, which work on copies. Two launches on JVM threads share the real ones, and may signal through them.
 */
public final class HostUses {
    private final Uses uses = new Uses();
    private final Map<Class<?>, Set<Object>> byClass = new HashMap<>();
    private final Set<Object> innerArrays = Collections.newSetFromMap(new IdentityHashMap<>());
    private final boolean mayAwaitLaunches;

    /** {@code writesAll} is for the library's own kernels, whose code is not looked into. */
    public HostUses(Object receiver, String entry, boolean writesAll) {
        ReachableCode code = ReachableObjects.visitAll(receiver, entry, this::add, innerArrays::add).code();
        mayAwaitLaunches = code.mayAwaitLaunches();
        byClass.forEach((type, objects) -> {
            if (type.isArray() && !Object[].class.isAssignableFrom(type)) {
                uses.array(new ObjectSet(objects.toArray()), writesAll || code.mayStoreInto(type));
            } else if (Views.isViewClass(type)) {
                // Without the native library there is no device, and no way to a view's address.
                Stream<Object> memory = NativeLibrary.isAvailable()
                        ? objects.stream().map(Views::extentOf) : objects.stream();
                uses.array(new ObjectSet(memory.toArray()), writesAll || code.mayStoreInto(type));
            }
        });
        uses.array(new ObjectSet(innerArrays.toArray()), false);
        Set<Field> fields = new HashSet<>(code.reads());
        fields.addAll(code.writes());
        for (Class<?> atomic : List.of(AtomicInteger.class, AtomicLong.class)) {
            fields.addAll(List.of(atomic.getDeclaredFields()));
        }
        fields.forEach(this::addField);
    }

    public Uses uses() {
        return uses;
    }

    /** Whether its items may wait for launches that other threads make, which must then not wait for it. */
    public boolean mayAwaitLaunches() {
        return mayAwaitLaunches;
    }

    private void add(Object object) {
        byClass.computeIfAbsent(object.getClass(), type -> Collections.newSetFromMap(new IdentityHashMap<>()))
                .add(object);
    }

    private void addField(Field field) {
        if (!field.getType().isPrimitive() || Modifier.isFinal(field.getModifiers())) {
            return;
        } else if (Modifier.isStatic(field.getModifiers())) {
            uses.field(field, null, false);
            return;
        }
        List<Object> holders = new ArrayList<>();
        byClass.forEach((type, objects) -> {
            if (field.getDeclaringClass().isAssignableFrom(type)) {
                holders.addAll(objects);
            }
        });
        uses.field(field, new ObjectSet(holders.toArray()), false);
    }
}
