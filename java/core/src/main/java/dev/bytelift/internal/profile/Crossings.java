package dev.bytelift.internal.profile;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** What an array held when it last crossed the bus. Each array has one, which does not keep it alive. */
final class Crossings extends WeakReference<Object> {
    private static final Map<Crossings, Crossings> ALL = new HashMap<>();
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    private final int identity;
    private long fingerprint;
    /** The bytes that have crossed since the array last changed. */
    private long crossed;

    private Crossings(Object array) {
        super(array, COLLECTED);
        identity = System.identityHashCode(array);
    }

    static Crossings of(Contents contents) {
        synchronized (ALL) {
            for (Reference<?> dead = COLLECTED.poll(); dead != null; dead = COLLECTED.poll()) {
                ALL.remove(dead);
            }
            return ALL.computeIfAbsent(new Crossings(contents.first()), fresh -> fresh);
        }
    }

    static void forgetContents(Object array) {
        synchronized (ALL) {
            Crossings crossings = ALL.get(new Crossings(array));
            if (crossings != null) {
                crossings.crossed = 0;
            }
        }
    }

    /** Returns how many of these bytes must have crossed before. An array may cross in parts, once. */
    long add(Contents contents, long bytes) {
        synchronized (ALL) {
            crossed = fingerprint == contents.fingerprint() ? crossed + bytes : bytes;
            fingerprint = contents.fingerprint();
            return Math.min(bytes, Math.max(crossed - contents.bytes(), 0));
        }
    }

    @Override
    public boolean equals(Object other) {
        Object array = get();
        return this == other || array != null && other instanceof Crossings crossings && crossings.refersTo(array);
    }

    @Override
    public int hashCode() {
        return identity;
    }
}
