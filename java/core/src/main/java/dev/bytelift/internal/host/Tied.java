package dev.bytelift.internal.host;

import dev.bytelift.internal.Loaders;
import dev.bytelift.internal.PerClass;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A reference to something that names classes, which must not keep their loaders alive.
 *
 * <p>Its holder hangs off one class, its owner. That is enough unless the kernel was given objects of a loader that may
 * be dropped sooner, such as a plug-in's. The value then hangs off the class that keeps all the others alive anyway.
 * If there is none, it lasts until the next collection.
 *
 * @param <T> the value
 */
final class Tied<T> {
    private static final PerClass<Set<Object>> ANCHORS = new PerClass<>() {
        @Override
        protected Set<Object> compute(Class<?> type) {
            return ConcurrentHashMap.newKeySet();
        }
    };

    /** Set if the owner is enough. Otherwise the other two are. */
    private final T held;
    private final WeakReference<T> value;
    private final WeakReference<Class<?>> anchor;

    Tied(T value, Class<?> ownerClass, List<Class<?>> named) {
        List<Class<?>> classes = new ArrayList<>(List.of(ownerClass));
        for (Class<?> type : named) {
            if (!Loaders.keepsAlive(ownerClass, type)) {
                classes.add(type);
            }
        }
        Class<?> keeper = classes.size() == 1 ? ownerClass : keeperOf(classes);
        held = keeper == ownerClass ? value : null;
        this.value = keeper == ownerClass ? null : new WeakReference<>(value);
        anchor = keeper == ownerClass ? null : new WeakReference<>(keeper);
        if (keeper != ownerClass && keeper != null) {
            ANCHORS.get(keeper).add(value);
        }
    }

    /** Null once one of the classes is gone. */
    T get() {
        return held != null ? held : value.get();
    }

    /** Call when the holder lets go. */
    void release() {
        Class<?> keeper = anchor == null ? null : anchor.get();
        T tied = get();
        if (keeper != null && tied != null) {
            ANCHORS.get(keeper).remove(tied);
        }
    }

    private static Class<?> keeperOf(List<Class<?>> classes) {
        for (boolean byName : new boolean[] {false, true}) {
            for (Class<?> keeper : classes) {
                if (classes.stream().allMatch(
                        kept -> Loaders.keepsAlive(keeper, kept) || byName && canName(keeper, kept))) {
                    return keeper;
                }
            }
        }
        return null;
    }

    /** A loader holds the classes that it has been asked for, even if a sibling defined them, as in OSGi. */
    private static boolean canName(Class<?> user, Class<?> used) {
        Class<?> named = used.isHidden() ? used.getNestHost() : used;
        return ClassNames.loadWith(user.getClassLoader(), named.getName()) == named;
    }
}
