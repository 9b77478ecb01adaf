package dev.bytelift.internal.launch;

/** What a built-in algorithm knows of its arrays. Scratch arrays get memory on the device, and no byte is copied. */
public interface ArrayRoles {
    /**
     * Returns how many elements the device must provide for {@code array}, or -1 if it is an ordinary array. The
     * elements start with any values and last for one launch. Their number may exceed the array's length if the kernel
     * is unchecked and never asks for that length, so that a large working space takes no room on the Java heap.
     */
    int scratchLength(Object array);

    /**
     * Whether nothing of {@code array} need go up, because the kernel never reads what it held. Elements that it could
     * write and does not come back with any values.
     */
    default boolean overwrites(Object array) {
        return false;
    }
}
