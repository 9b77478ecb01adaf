package dev.bytelift.internal.host;

import dev.bytelift.internal.Log;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.Settings;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The programs and failures of one entry, the newest first. A helper that is given hundreds of lambdas has a program
 * for each, so the classes of a receiver's objects say which to try first.
 *
 * <p>No lock is held while translating or binding. Both may run static initialisers, and one of those may be running
 * on another thread that is about to launch the same kernel.
 */
final class Translations {
    private static final int KEPT = 1024;
    /** Up to here, trying each program is as quick as a hint. */
    private static final int FEW = 4;
    /** Initialisers and other threads may change the data under a translation, but not for ever. */
    private static final int ATTEMPTS = 4;
    private static final AtomicInteger DUMPS = new AtomicInteger();

    private final Class<?> ownerClass;
    private final String entry;
    private final boolean fastMath;
    private final boolean unchecked;
    private final boolean isBuiltIn;
    private final TranslationHistory history;
    private final AtomicInteger count = new AtomicInteger();
    /** By message, so that the same reason is warned about once. */
    private final Map<String, Untranslatable> reasons = new LinkedHashMap<>();
    private volatile List<Tied<Program>> programs = List.of();
    private volatile Tied<Program> lastUsed;
    /** By the oldest program's fingerprint of a receiver. */
    private final Map<Integer, Tied<Program>> hints = new ConcurrentHashMap<>();
    private volatile List<Tied<FailedTranslation>> failures = List.of();

    /** {@code ownerClass} is the class that this object hangs off. */
    Translations(Class<?> ownerClass, String entry, boolean fastMath, boolean unchecked, boolean isBuiltIn) {
        this.ownerClass = ownerClass;
        history = new TranslationHistory(ownerClass);
        this.entry = entry;
        this.fastMath = fastMath;
        this.unchecked = unchecked;
        this.isBuiltIn = isBuiltIn;
    }

    int count() {
        return count.get();
    }

    Binding bind(Object receiver) throws Untranslatable {
        try {
            Binding binding = bindExisting(programs, receiver, 0);
            return binding == null ? bindNew(receiver) : binding;
        } catch (Untranslatable e) {
            throw canonical(e);
        } catch (ReflectiveOperationException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw canonical(new Untranslatable("error: the kernel's data cannot be read: " + cause));
        }
    }

    private Binding bindExisting(List<Tied<Program>> candidates, Object receiver, long translationNanos)
            throws Untranslatable, ReflectiveOperationException {
        Tied<Program> last = lastUsed;
        Binding binding = tryBind(last, receiver, translationNanos);
        if (binding != null) {
            return binding;
        }
        Program oldest = candidates.size() > FEW ? candidates.get(candidates.size() - 1).get() : null;
        Integer fingerprint = oldest == null ? null : oldest.fingerprint(receiver);
        Tied<Program> hint = oldest == null ? null : hints.get(fingerprint);
        for (int i = hint == null ? 0 : -1; i < candidates.size(); i++) {
            Tied<Program> candidate = i < 0 ? hint : candidates.get(i);
            binding = candidate == last ? null : tryBind(candidate, receiver, translationNanos);
            if (binding != null) {
                lastUsed = candidate;
                if (i >= 0 && fingerprint != null && hints.size() < KEPT) {
                    hints.put(fingerprint, candidate);
                }
                return binding;
            }
        }
        return null;
    }

    private static Binding tryBind(Tied<Program> candidate, Object receiver, long translationNanos)
            throws Untranslatable, ReflectiveOperationException {
        Program program = candidate == null ? null : candidate.get();
        return program == null ? null : program.bind(receiver, translationNanos);
    }

    private Binding bindNew(Object receiver) throws Untranslatable, ReflectiveOperationException {
        if (!NativeLibrary.isAvailable()) {
            throw new Untranslatable("error: " + NativeLibrary.problem());
        }
        long start = System.nanoTime();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            learnWhatChanged(receiver);
            Program program = translate(receiver);
            Binding binding = publish(program, receiver, System.nanoTime() - start);
            if (binding != null) {
                return binding;
            }
        }
        throw new Untranslatable("error: the data of " + receiver.getClass().getName()
                + " keeps changing while it is translated\nhelp: do not change a kernel's fields during execute()");
    }

    private void learnWhatChanged(Object receiver) throws Untranslatable, ReflectiveOperationException {
        List<String> changed = new ArrayList<>();
        for (FailedTranslation failure : alive(failures)) {
            if (failure.appliesTo(receiver, changed)) {
                throw failure.reason();
            }
        }
        for (Program program : alive(programs)) {
            changed.addAll(program.changedValues(receiver));
        }
        history.noteChanged(changed);
    }

    /** What other receivers held, or a value that is no longer specialised on, must not cause a failure. */
    private Program translate(Object receiver) throws Untranslatable, ReflectiveOperationException {
        Facts general = new Facts(receiver, isBuiltIn, history);
        try {
            return translateWith(general);
        } catch (Untranslatable first) {
            if (!general.usedHistory()) {
                throw remember(general, first);
            }
            Facts exact = new Facts(receiver, isBuiltIn, new TranslationHistory(ownerClass));
            try {
                return translateWith(exact);
            } catch (Untranslatable second) {
                if (first.getMessage().equals(second.getMessage())) {
                    exact.forgetNumbersUnknownTo(general);
                }
                throw remember(exact, second);
            }
        }
    }

    private Program translateWith(Facts facts) throws Untranslatable, ReflectiveOperationException {
        count.incrementAndGet();
        Program program = facts.translate(entry, fastMath, unchecked);
        facts.recordHeapIn(history);
        dump(program);
        return program;
    }

    /** Threads that translated at the same time all take the first result, so that the device builds only that. */
    private Binding publish(Program program, Object receiver, long translationNanos)
            throws Untranslatable, ReflectiveOperationException {
        Tied<Program> tied = new Tied<>(program, ownerClass, program.names().all());
        while (true) {
            List<Tied<Program>> known = programs;
            Binding binding = bindExisting(known, receiver, translationNanos);
            if (binding != null) {
                tied.release();
                return binding;
            }
            if (addUnlessOutdated(tied, known)) {
                return program.bind(receiver, translationNanos);
            }
        }
    }

    private synchronized boolean addUnlessOutdated(Tied<Program> program, List<Tied<Program>> known) {
        boolean current = known == programs;
        if (current) {
            List<Tied<Program>> others = new ArrayList<>(programs);
            // One that is still in use must not grow old and be dropped.
            if (others.remove(lastUsed)) {
                others.add(0, lastUsed);
            }
            programs = withFirst(program, others);
            lastUsed = program;
            hints.clear();
        }
        return current;
    }

    private Untranslatable remember(Facts facts, Untranslatable reason) throws ReflectiveOperationException {
        Tied<FailedTranslation> failure = new Tied<>(facts.failure(reason), ownerClass, facts.classesSeen());
        synchronized (this) {
            failures = withFirst(failure, failures);
        }
        return reason;
    }

    private synchronized Untranslatable canonical(Untranslatable reason) {
        Untranslatable earlier = reasons.putIfAbsent(reason.getMessage(), reason);
        if (reasons.size() > KEPT) {
            reasons.remove(reasons.keySet().iterator().next());
        }
        return earlier == null || earlier.failedClass() != reason.failedClass() ? reason : earlier;
    }

    private static <T> List<Tied<T>> withFirst(Tied<T> first, List<Tied<T>> others) {
        List<Tied<T>> list = new ArrayList<>();
        list.add(first);
        for (Tied<T> other : others) {
            if (other.get() != null && list.size() < KEPT) {
                list.add(other);
            } else {
                other.release();
            }
        }
        return list;
    }

    private static <T> List<T> alive(List<Tied<T>> all) {
        List<T> values = new ArrayList<>();
        for (Tied<T> tied : all) {
            T value = tied.get();
            if (value != null) {
                values.add(value);
            }
        }
        return values;
    }

    private static void dump(Program program) {
        Path folder = Settings.dump();
        if (folder == null) {
            return;
        }
        Path file = folder.resolve(program.name() + "-" + DUMPS.incrementAndGet() + ".ir");
        try {
            Files.createDirectories(folder);
            Files.write(file, NativeHost.ir(program.handle()));
        } catch (IOException e) {
            Log.warn("cannot write " + file + ": " + e);
        } finally {
            Reference.reachabilityFence(program);
        }
    }
}
