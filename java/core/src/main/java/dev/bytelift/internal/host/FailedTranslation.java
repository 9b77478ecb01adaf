package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Input;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** A failed translation with the facts it was given. It stands for receivers with those facts, and for no others. */
final class FailedTranslation {
    private static final int LARGE_HEAP = 4096;
    private static final int FULL_CHECK_PERIOD = 16;

    private final Untranslatable reason;
    private final Access[] paths;
    private final Questions questions;
    private final List<Object> shape;
    private final long[] values;
    private final Redefinitions.Version[] versions;
    /** Weak, because this outlives the data of its launches. */
    private volatile WeakReference<Heap> lastHeap = new WeakReference<>(null);
    /** Races only lose counts. */
    private int launches;

    FailedTranslation(Untranslatable reason, Questions questions, Snapshot snapshot, Redefinitions.Version[] versions)
            throws ReflectiveOperationException {
        this.versions = versions;
        this.reason = reason;
        this.questions = questions;
        paths = snapshot.paths();
        shape = questions.shape(snapshot);
        values = new long[questions.values().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = snapshot.value(questions.values().get(i));
        }
    }

    Untranslatable reason() {
        return reason;
    }

    /**
     * Returns whether {@code receiver} has the code and the facts that were refused. If only values differ, it adds
     * their keys to {@code changed}.
     */
    boolean appliesTo(Object receiver, List<String> changed) throws ReflectiveOperationException {
        for (Redefinitions.Version version : versions) {
            if (!version.isCurrent()) {
                return false;
            }
        }
        Snapshot snapshot = new Snapshot(paths, receiver);
        Heap earlier = lastHeap.get();
        // JVM threads are always right, and comparing a large heap would take longer than they do.
        boolean isQuickCheck = earlier != null && earlier.size() > LARGE_HEAP && ++launches % FULL_CHECK_PERIOD != 0;
        snapshot.offer(earlier, isQuickCheck ? Heap.Trust.ALL_BELOW_ROOTS : Heap.Trust.FINAL_FIELDS);
        List<Object> answers = questions.shape(snapshot);
        if (snapshot.heapIfWalked() != earlier) {
            lastHeap = new WeakReference<>(snapshot.heapIfWalked());
        }
        if (!answers.equals(shape)) {
            return false;
        }
        List<String> different = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            Input input = questions.values().get(i);
            if (snapshot.value(input) != values[i]) {
                different.add(paths[input.path()].key(input));
            }
        }
        changed.addAll(different);
        return different.isEmpty();
    }
}
