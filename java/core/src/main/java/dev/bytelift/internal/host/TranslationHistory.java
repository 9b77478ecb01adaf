package dev.bytelift.internal.host;

import dev.bytelift.internal.Loaders;
import dev.bytelift.internal.host.KernelInterface.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What earlier launches of an entry have shown, which keeps the number of its translations small.
 *
 * <p>The first translation may be specialised on any value, the second on those that kept theirs, and later ones on
 * static finals alone. A heap path is taken to reach everything that it has ever reached.
 */
final class TranslationHistory {
    private static final int CHANGES_BEFORE_GIVING_UP = 2;

    private final Set<String> changed = new HashSet<>();
    private final Map<String, Set<Class<?>>> heapClasses = new HashMap<>();
    private final Set<String> heapNulls = new HashSet<>();
    private final Class<?> ownerClass;
    private int changes;

    /** This object hangs off {@code ownerClass}. Classes that may be unloaded before it are not noted. */
    TranslationHistory(Class<?> ownerClass) {
        this.ownerClass = ownerClass;
    }

    /** Records the inputs, by key, whose new values made a launch miss the translations at hand. */
    synchronized void noteChanged(List<String> inputs) {
        if (changed.addAll(inputs)) {
            changes++;
        }
    }

    synchronized boolean isStable(Access path, Input input) {
        return path.isStaticFinal() || changes < CHANGES_BEFORE_GIVING_UP && !changed.contains(path.key(input));
    }

    /** Records what the heap held for a translation that succeeded. */
    synchronized void noteHeap(Access path, List<Class<?>> classes, boolean hasNull) {
        String key = path.key();
        heapClasses.putIfAbsent(key, new HashSet<>());
        for (Class<?> type : classes) {
            if (Loaders.keepsAlive(ownerClass, type)) {
                heapClasses.get(key).add(type);
            }
        }
        if (hasNull) {
            heapNulls.add(key);
        }
    }

    synchronized List<Class<?>> classesSeenAt(Access path) {
        return new ArrayList<>(heapClasses.getOrDefault(path.key(), Set.of()));
    }

    synchronized boolean sawNullAt(Access path) {
        return heapNulls.contains(path.key());
    }
}
