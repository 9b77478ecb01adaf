package dev.bytelift.internal.launch;

/** A receiver that needs no translation: a native kernel with the values of one launch. */
public interface HandWritten {
    /** The native {@code bytelift::Kernel}, valid while this object is reachable. */
    long handle();

    long[] inputs();

    /** By buffer: a primitive array, a direct NIO buffer, or null for local memory and for a null pointer. */
    Object[] buffers();

    boolean mayWrite(int buffer);
}
