package dev.bytelift.internal.host;

import dev.bytelift.DeviceException;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Uses;

/** A program with the values of one launch. */
public final class Binding {
    private final Program program;
    private final Snapshot snapshot;
    private final long[] inputs;
    private final Object[] buffers;
    private final ObjectSet[] rows;
    /** By buffer: whether it is a table that a scope keeps. Null outside scopes. */
    private final boolean[] isReused;
    /** By buffer: what must go back to the host's objects. Null if nothing must. */
    private final WriteBack[] sent;
    private final long translationNanos;
    private DeviceException conflict;

    Binding(Program program, Snapshot snapshot, long[] inputs, Object[] buffers, ObjectSet[] rows, boolean[] isReused,
            WriteBack[] sent, long translationNanos) {
        this.program = program;
        this.snapshot = snapshot;
        this.inputs = inputs;
        this.buffers = buffers;
        this.rows = rows;
        this.isReused = isReused;
        this.sent = sent;
        this.translationNanos = translationNanos;
    }

    public Program program() {
        return program;
    }

    public long[] inputs() {
        return inputs;
    }

    /**
     * By buffer: a primitive array, an off-heap extent, an {@code Object[]} of distinct ones that lie back to back, or
     * null for local memory and for a null array.
     */
    public Object[] buffers() {
        return buffers;
    }

    /** Whether the buffer was made for this launch, so that it must be transferred even in explicit mode. */
    public boolean isTransient(int buffer) {
        return program.isTransient(buffer) && !isReused(buffer);
    }

    /** Whether the program has no way to name the buffer's array. */
    public boolean isHidden(int buffer) {
        return program.isHidden(buffer) || isReused(buffer);
    }

    /** For a buffer that is rows. */
    public ObjectSet rows(int buffer) {
        return rows[buffer].members() == buffers[buffer] ? rows[buffer] : new ObjectSet((Object[]) buffers[buffer]);
    }

    /** Adds the fields that the kernel writes, and with {@code reads} also those whose values it has been given. */
    public void addFields(Uses uses, boolean reads) {
        program.addFields(uses, snapshot, sent, reads);
    }

    private boolean isReused(int buffer) {
        return isReused != null && isReused[buffer];
    }

    /** The time that binding spent translating; 0 when an earlier translation served. */
    public long translationNanos() {
        return translationNanos;
    }

    /** Writes changed fields back and prints what the kernel printed. Call it once results are down, failed or not. */
    public void finish() {
        try {
            conflict = program.finish(snapshot, sent, buffers);
        } catch (ReflectiveOperationException e) {
            throw Throwables.rethrow(Recipes.unwrap(e));
        }
    }

    /** After {@link #finish}: says that another thread's update of an atomic came between the kernel's. Or null. */
    public DeviceException conflict() {
        return conflict;
    }

    /** Returns the exception that the JVM would have thrown at a failure site. It may be a checked one. */
    public Throwable failure(int site, int[] globalId, int pass, long[] operands) {
        Throwable failure = new Recipes(program.names(), snapshot, operands)
                .exception(program.kernel().failureSites().get(site));
        Throwables.attach(failure, new FailedWorkItem(globalId, pass));
        return failure;
    }
}
