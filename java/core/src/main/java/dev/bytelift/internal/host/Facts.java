package dev.bytelift.internal.host;

import dev.bytelift.Local;
import dev.bytelift.internal.host.KernelInterface.HostPath;
import dev.bytelift.internal.host.KernelInterface.Input;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One translation for one receiver. The translator calls the methods that mirror its {@code ClassSource} and
 * {@code HostFacts}, through {@code java_facts.cpp}.
 */
final class Facts {
    private final Object receiver;
    private final boolean isBuiltIn;
    private final TranslationHistory history;
    private final ClassNames names = new ClassNames();
    private final Questions questions = new Questions();
    private final Snapshot snapshot;
    private boolean usedHistory;

    Facts(Object receiver, boolean isBuiltIn, TranslationHistory history) throws ReflectiveOperationException {
        this.receiver = receiver;
        this.isBuiltIn = isBuiltIn;
        this.history = history;
        snapshot = new Snapshot(new Access[0], receiver);
    }

    Program translate(String entry, boolean fastMath, boolean unchecked) throws Untranslatable {
        // The JVM could not take over an item of an algorithm, whose working space exists only on the device.
        long handle = NativeHost.translate(names.nameOf(receiver.getClass()), entry, fastMath, unchecked,
                !isBuiltIn, this);
        Program program = new Program(handle, names);
        names.checkUnambiguous();
        return program;
    }

    /** Whether any answer was looser than this receiver's data, because of earlier launches. */
    boolean usedHistory() {
        return usedHistory;
    }

    /** Call it only after a success. A class that cannot be translated would otherwise spoil later attempts. */
    void recordHeapIn(TranslationHistory later) throws ReflectiveOperationException {
        for (Access path : snapshot.paths()) {
            if (path.inHeap()) {
                later.noteHeap(path, snapshot.classes(path.id()), snapshot.hasNull(path.id()));
            }
        }
    }

    /**
     * For two attempts that failed with the same message: numbers that the other did without are not its cause, so the
     * failure should outlast a change in them. Flags stay, since another value may turn the refused code off.
     */
    void forgetNumbersUnknownTo(Facts other) {
        Set<String> known = new HashSet<>();
        for (Input input : other.questions.values()) {
            known.add(other.snapshot.paths()[input.path()].key(input));
        }
        questions.values().removeIf(input -> {
            Access path = snapshot.paths()[input.path()];
            return path.primitive() != Primitive.BOOLEAN && !known.contains(path.key(input));
        });
    }

    /** Every class that {@link #failure} can name. */
    List<Class<?>> classesSeen() throws ReflectiveOperationException {
        List<Class<?>> met = names.all();
        for (Access path : snapshot.paths()) {
            met.addAll(snapshot.classes(path.id()));
        }
        return met;
    }

    FailedTranslation failure(Untranslatable reason) throws ReflectiveOperationException {
        return new FailedTranslation(reason, questions, snapshot, names.versionsRead());
    }

    byte[] find(String name) throws Untranslatable {
        return names.classFile(name);
    }

    void declare(HostPath path) throws Untranslatable, ReflectiveOperationException {
        snapshot.add(new Access(path, snapshot.paths(), snapshot.paths().length, names));
    }

    /** The names are sorted, so that the source text does not depend on the order of the data. */
    String[] classes(int id) throws Untranslatable, ReflectiveOperationException {
        questions.askedObjects(id);
        Access path = snapshot.paths()[id];
        Set<Class<?>> classes = new HashSet<>(snapshot.classes(id));
        if (path.inHeap()) {
            usedHistory |= classes.addAll(history.classesSeenAt(path));
        }
        String[] sorted = new String[classes.size()];
        int next = 0;
        for (Class<?> type : classes) {
            sorted[next++] = names.nameOf(type);
        }
        Arrays.sort(sorted);
        return sorted;
    }

    boolean mayBeNull(int id) throws ReflectiveOperationException {
        if (snapshot.hasNull(id)) {
            return true;
        }
        Access path = snapshot.paths()[id];
        boolean earlier = path.inHeap() && history.sawNullAt(path);
        usedHistory |= earlier;
        return earlier;
    }

    boolean isReceiver(int id) throws ReflectiveOperationException {
        return snapshot.hasReceiver(id);
    }

    long value(Input input) throws ReflectiveOperationException {
        questions.askedValue(input);
        return snapshot.value(input);
    }

    boolean isStable(Input input) {
        Access path = snapshot.paths()[input.path()];
        if (isBuiltIn && isOwnSize(path)) {
            return false;
        }
        boolean stable = history.isStable(path, input);
        usedHistory |= !stable;
        return stable;
    }

    private boolean isOwnSize(Access path) {
        Field field = path.field();
        return path.kind() == HostPath.Kind.FIELD && field != null && field.getType() != boolean.class
                && field.getDeclaringClass().getPackage() == receiver.getClass().getPackage()
                && !field.isAnnotationPresent(Local.class);
    }

    boolean isGrid(int path) {
        questions.askedGrid(path);
        return snapshot.gridRows(path) != null;
    }

    int[] storageGroups(int[] paths) throws ReflectiveOperationException {
        questions.askedGroups(paths);
        return StorageGroups.of(snapshot, paths);
    }

    /** Called by the native side with the rendered diagnostic when translation fails. */
    void refuse(byte[] diagnostic) throws Untranslatable {
        throw new Untranslatable(new String(diagnostic, StandardCharsets.UTF_8).stripTrailing());
    }
}
