package dev.bytelift.internal;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A {@link ClassValue} that keeps no class loader alive. Those hang their values on the class, so a value on one of the
 * JDK's classes, or on a server's, would hold the library's loader for ever. Such values are kept here instead.
 *
 * @param <T> the value, which is never null
 */
public abstract class PerClass<T> {
    private final Map<Class<?>, T> ofLongLived = new ConcurrentHashMap<>();
    private final ClassValue<T> ofOthers = new ClassValue<>() {
        @Override
        protected T computeValue(Class<?> type) {
            return compute(type);
        }
    };

    protected PerClass() {
    }

    /** May run more than once for a class, and may ask for the values of other classes. */
    protected abstract T compute(Class<?> type);

    public final T get(Class<?> type) {
        if (!Loaders.outlivesLibrary(type)) {
            return ofOthers.get(type);
        }
        T known = ofLongLived.get(type);
        if (known != null) {
            return known;
        }
        T computed = compute(type);
        return Objects.requireNonNullElse(ofLongLived.putIfAbsent(type, computed), computed);
    }

    public final void remove(Class<?> type) {
        ofLongLived.remove(type);
        ofOthers.remove(type);
    }
}
