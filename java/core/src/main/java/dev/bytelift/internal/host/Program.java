package dev.bytelift.internal.host;

import dev.bytelift.DeviceException;
import dev.bytelift.internal.Reclaimer;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.host.KernelInterface.Buffer;
import dev.bytelift.internal.host.KernelInterface.HostPath;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Uses;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;

/** One translation, resolved against the JVM's classes. */
public final class Program {
    private final long handle;
    private final KernelInterface kernel;
    private final ClassNames names;
    private final Redefinitions.Version[] versions;
    private final Access[] paths;
    private final Assumptions assumptions;
    private final Buffer[] buffers;
    private final Storage storage;
    private final boolean hasViews;
    /** By buffer; null for one that is not a table. */
    private final Table[] tables;
    private final boolean[] isTransient;
    private final boolean[] isHidden;
    /** By buffer: whether it is the inside of atomic arrays that the kernel updates, and so travels as a copy. */
    private final boolean[] isAtomic;
    private final boolean writesFields;
    private final boolean storesObjects;
    private final boolean hasHeap;
    private final UntranslatedCode untranslated;
    /** Set once a launch has shown that the kernel is better off on JVM threads. */
    private volatile Untranslatable retirement;
    private volatile Object attachment;
    /** Weak, because a program outlives the data of its launches. */
    private volatile WeakReference<Heap> lastHeap = new WeakReference<>(null);

    /** Takes over the native translation {@code handle}, and initialises the classes that running it would. */
    Program(long handle, ClassNames names) throws Untranslatable {
        Reclaimer.freeWith(this, handle);
        this.handle = handle;
        this.names = names;
        versions = names.versionsRead();
        kernel = NativeHost.kernelInterface(handle);
        for (Class<?> type : names.requireAll(kernel.initializedClasses())) {
            Initialisers.run(type);
        }
        paths = resolve(kernel.paths(), names);
        boolean anyInHeap = false;
        for (Access path : paths) {
            anyInHeap |= path.inHeap();
        }
        hasHeap = anyInHeap;
        assumptions = new Assumptions(kernel, paths, names);
        buffers = kernel.buffers().toArray(new Buffer[0]);
        storage = new Storage(buffers);
        untranslated = kernel.handOverPoints().isEmpty() && kernel.gaps().isEmpty()
                ? null : new UntranslatedCode(kernel);
        tables = new Table[buffers.length];
        isTransient = new boolean[buffers.length];
        isHidden = new boolean[buffers.length];
        isAtomic = new boolean[buffers.length];
        Class<?>[] heapClasses = names.requireAll(kernel.heapClasses());
        boolean hasDirect = false;
        boolean writesTable = false;
        boolean hasStoredObjects = false;
        for (int index = 0; index < buffers.length; index++) {
            Buffer buffer = buffers[index];
            if (Table.isTable(buffer)) {
                tables[index] = new Table(buffer, paths, heapClasses, names);
                writesTable |= buffer.mayWrite();
            }
            isHidden[index] = buffer.paths().length > 0 || buffer.kind() == Buffer.Kind.HAND_OVER_MARKS;
            for (int path : buffer.paths()) {
                isHidden[index] &= paths[path].isHiddenArray();
                isAtomic[index] |= buffer.mayWrite() && paths[path].isAtomicArray();
            }
            writesTable |= isAtomic[index];
            isTransient[index] = tables[index] != null || isAtomic[index] || buffer.kind() == Buffer.Kind.PRINT_LOG
                    || buffer.kind() == Buffer.Kind.HAND_OVER_RECORD || buffer.kind() == Buffer.Kind.STORED_OBJECTS
                    || buffer.kind() == Buffer.Kind.ARRAY && paths[buffer.paths()[0]].isComputed();
            hasStoredObjects |= buffer.kind() == Buffer.Kind.STORED_OBJECTS;
            hasDirect |= buffer.kind() == Buffer.Kind.DIRECT;
        }
        hasViews = hasDirect;
        storesObjects = hasStoredObjects;
        writesFields = writesTable;
    }

    private static Access[] resolve(List<HostPath> declared, ClassNames names) throws Untranslatable {
        Access[] paths = new Access[declared.size()];
        for (int id = 0; id < paths.length; id++) {
            paths[id] = new Access(declared.get(id), paths, id, names);
        }
        return paths;
    }

    /** A native {@code bytelift::Translation*}, valid while this object is reachable. */
    public long handle() {
        return handle;
    }

    /** The name of the OpenCL kernel function. */
    public String name() {
        return kernel.functionName();
    }

    public String bufferName(int buffer) {
        return buffers[buffer].name();
    }

    public boolean mayWrite(int buffer) {
        return buffers[buffer].mayWrite();
    }

    /** Whether the buffer is an array inside one of the JDK's objects, which the program cannot name. */
    boolean isHidden(int buffer) {
        return isHidden[buffer];
    }

    /** Whether the translated code can tell the size of its groups. */
    public boolean usesGroup() {
        return kernel.usesGroup();
    }

    /**
     * Whether the kernel may write fields, or atomic arrays. A binding holds a copy of those from the moment
     * it is made until it is finished, so a launch that overlaps this one would not see its writes.
     */
    public boolean writesFields() {
        return writesFields;
    }

    /** Null if all of the kernel's code has a translation. */
    public UntranslatedCode untranslated() {
        return untranslated;
    }

    /** Sends later launches to JVM threads, with one warning. */
    public void retire(String diagnostic) {
        retirement = new Untranslatable(diagnostic);
    }

    /** The launch path's own state for this program, or null. */
    public Object attachment() {
        return attachment;
    }

    public void attach(Object state) {
        attachment = state;
    }

    boolean isTransient(int buffer) {
        return isTransient[buffer];
    }

    /** See {@link Snapshot#fingerprint}. */
    int fingerprint(Object receiver) throws ReflectiveOperationException {
        return new Snapshot(paths, receiver).fingerprint();
    }

    int bufferCount() {
        return buffers.length;
    }

    KernelInterface kernel() {
        return kernel;
    }

    ClassNames names() {
        return names;
    }

    /** Reads the values of a launch. Returns null if this program is not right for them. */
    Binding bind(Object receiver, long translationNanos) throws Untranslatable, ReflectiveOperationException {
        for (Redefinitions.Version version : versions) {
            if (!version.isCurrent()) {
                return null;
            }
        }
        Snapshot snapshot = new Snapshot(paths, receiver);
        Heap earlier = lastHeap.get();
        KeptObjects scope = hasHeap ? KeptObjects.of(snapshot) : null;
        snapshot.offer(earlier, scope == null ? Heap.Trust.NOTHING : Heap.Trust.FINAL_FIELDS);
        long[] inputs = assumptions.checkedInputs(snapshot);
        Object[] contents = inputs == null ? null : storage.collect(snapshot);
        if (contents == null) {
            return null;
        }
        ObjectSet[] rows = null;
        for (int index = 0; index < contents.length; index++) {
            if (contents[index] instanceof ObjectSet set) {
                rows = rows == null ? new ObjectSet[contents.length] : rows;
                rows[index] = set;
                contents[index] = set.members();
            }
        }
        if (hasViews) {
            assumptions.updateStarts(snapshot, inputs);
        }
        if (retirement != null && Settings.fallback()) {
            throw retirement;
        }
        WriteBack[] sent = writesFields ? new WriteBack[tables.length] : null;
        boolean[] isReused = scope == null ? null : new boolean[tables.length];
        for (int index = 0; index < tables.length; index++) {
            if (tables[index] != null) {
                contents[index] = scope == null ? null : scope.reuse(this, index, tables[index], snapshot);
                if (contents[index] != null) {
                    isReused[index] = true;
                    continue;
                }
                contents[index] = scope == null && tables[index].isStructure()
                        ? structure(index, snapshot, contents) : tables[index].pack(snapshot, buffers, contents);
                if (scope != null) {
                    scope.remember(this, index, contents[index], snapshot.heap());
                }
                if (buffers[index].mayWrite()) {
                    sent[index] = new WriteBack.Fields(tables[index], WriteBack.copyOf(contents[index]));
                }
            } else if (buffers[index].kind() == Buffer.Kind.PRINT_LOG) {
                contents[index] = PrintLog.empty();
            } else if (buffers[index].kind() == Buffer.Kind.STORED_OBJECTS) {
                contents[index] = buffers[index].element().newArray(snapshot.heap().elementCount());
            }
        }
        // Last, because the tables are made from the arrays themselves.
        for (int index = 0; sent != null && index < sent.length; index++) {
            if (isAtomic[index] && contents[index] != null) {
                Object values = WriteBack.copyOf(contents[index]);
                sent[index] = new WriteBack.AtomicArrays(contents[index], values);
                contents[index] = WriteBack.copyOf(values);
            }
        }
        if (snapshot.heapIfWalked() != earlier) {
            lastHeap = new WeakReference<>(snapshot.heapIfWalked());
        }
        return new Binding(this, snapshot, inputs, contents, rows, isReused, sent, translationNanos);
    }

    private Object structure(int buffer, Snapshot snapshot, Object[] contents) throws ReflectiveOperationException {
        Map<Integer, Object> known = snapshot.heap().structures();
        if (!known.containsKey(buffer)) {
            known.put(buffer, tables[buffer].pack(snapshot, buffers, contents));
        }
        return known.get(buffer);
    }

    /** Adds the host's fields and atomic arrays that the kernel writes, and with {@code reads} the other fields too. */
    void addFields(Uses uses, Snapshot snapshot, WriteBack[] sent, boolean reads) {
        for (int index = 0; index < tables.length; index++) {
            if (tables[index] != null) {
                tables[index].addTo(uses, snapshot, reads);
            } else if (sent != null && sent[index] instanceof WriteBack.AtomicArrays atomics) {
                uses.array(atomics.cells() instanceof Object[] rows ? new ObjectSet(rows) : atomics.cells(), true);
            }
        }
        for (Access path : paths) {
            if (reads && !path.inHeap() && path.field() != null && path.primitive() != null
                    && path.appliesTo(snapshot.holder(path))) {
                uses.field(path.field(), path.kind() == HostPath.Kind.STATIC ? null : snapshot.holder(path), false);
            }
        }
        if (writesFields) {
            uses.copyingFields();
        }
    }

    /** Carries the kernel's effects on fields and on the console out on the host. Returns a conflict, or null. */
    DeviceException finish(Snapshot snapshot, WriteBack[] sent, Object[] received) throws ReflectiveOperationException {
        AtomicUpdates atomics = sent == null ? null : new AtomicUpdates(kernel.atomicUses(), snapshot);
        for (int index = 0; sent != null && index < sent.length; index++) {
            if (sent[index] != null) {
                sent[index].apply(snapshot, received[index], atomics);
            }
        }
        for (int index = 0; index < buffers.length; index++) {
            if (buffers[index].kind() == Buffer.Kind.PRINT_LOG) {
                PrintLog.print((int[]) received[index], this, snapshot);
            }
        }
        if (storesObjects) {
            new StoredObjects(this, snapshot, received).assign();
        }
        if (atomics == null || atomics.conflict() == null) {
            return null;
        }
        String cause = "another thread changed " + atomics.conflict() + " while " + name() + " used its value";
        String help = "\nhelp: give the kernel an atomic of its own, or only add to it and ignore the result";
        retire("error: " + cause + ", which a device cannot see" + help);
        return new DeviceException(cause + " on a device. The launch's results rest on the old value, and its own"
                + " updates of that atomic were dropped." + help);
    }

    List<String> changedValues(Object receiver) throws ReflectiveOperationException {
        return assumptions.changedValues(new Snapshot(paths, receiver));
    }
}
