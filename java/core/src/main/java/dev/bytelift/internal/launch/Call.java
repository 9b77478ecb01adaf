package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.host.UntranslatedCode;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Uses;

/** A native kernel with the values of one launch. The defaults are those of code that knows no Java objects. */
interface Call {
    /** The native {@code bytelift::Kernel}, valid while this object is reachable. */
    long handle();

    long[] inputs();

    /** By buffer: a primitive array, an off-heap extent, an {@code Object[]} of those, or null. */
    Object[] buffers();

    boolean mayWrite(int buffer);

    /** For a buffer that is rows. */
    default ObjectSet rows(int buffer) {
        return new ObjectSet((Object[]) buffers()[buffer]);
    }

    /** Adds the fields that the kernel writes, and with {@code reads} also those whose values it has been given. */
    default void addFields(Uses uses, boolean reads) {
    }

    /** Whether the buffer was made for this launch, so that it must be transferred even in explicit mode. */
    default boolean isTransient(int buffer) {
        return false;
    }

    /** Whether the program has no way to put or get the buffer, so that explicit mode does not apply to it. */
    default boolean isHidden(int buffer) {
        return false;
    }

    /** Whether the code can tell the size of its groups. */
    default boolean usesGroup() {
        return true;
    }

    default boolean writesFields() {
        return false;
    }

    default long translateNanos() {
        return 0;
    }

    /** Null for code that was not translated. */
    default NativeKernel translation() {
        return null;
    }

    /** Null if there is none. */
    default UntranslatedCode untranslated() {
        return null;
    }

    /** Names the kernel in a refusal from the runtime. */
    default Refusal refusal(Device device, Refusal reason) {
        return reason;
    }

    /** Called once results are down, failed or not. */
    default void finish(Device device, Result result) {
    }

    /** The kernel's exception, or null. */
    default Throwable failure(Result result) {
        return null;
    }
}
