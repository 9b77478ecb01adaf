package dev.bytelift.internal.profile;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** What an array held when it was last transferred. Each array has one, which does not keep it alive. */
final class TransferHistory extends WeakReference<Object> {
    private static final Map<TransferHistory, TransferHistory> ALL = new HashMap<>();
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    private final int identity;
    private long fingerprint;
    /** The bytes that have been transferred since the array last changed. */
    private long transferred;

    private TransferHistory(Object array) {
        super(array, COLLECTED);
        identity = System.identityHashCode(array);
    }

    static TransferHistory of(Contents contents) {
        synchronized (ALL) {
            for (Reference<?> dead = COLLECTED.poll(); dead != null; dead = COLLECTED.poll()) {
                ALL.remove(dead);
            }
            return ALL.computeIfAbsent(new TransferHistory(contents.first()), fresh -> fresh);
        }
    }

    static void forgetContents(Object array) {
        synchronized (ALL) {
            TransferHistory history = ALL.get(new TransferHistory(array));
            if (history != null) {
                history.transferred = 0;
            }
        }
    }

    /** Returns how many of these bytes must have been transferred before. Each part counts as new once. */
    long add(Contents contents, long bytes) {
        synchronized (ALL) {
            transferred = fingerprint == contents.fingerprint() ? transferred + bytes : bytes;
            fingerprint = contents.fingerprint();
            return Math.min(bytes, Math.max(transferred - contents.bytes(), 0));
        }
    }

    @Override
    public boolean equals(Object other) {
        Object array = get();
        return this == other || array != null && other instanceof TransferHistory history && history.refersTo(array);
    }

    @Override
    public int hashCode() {
        return identity;
    }
}
