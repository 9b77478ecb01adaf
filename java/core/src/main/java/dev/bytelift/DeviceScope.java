package dev.bytelift;

import dev.bytelift.internal.launch.KeptArrays;

/**
 * Keeps arrays on the device across any kernels, on any thread, and brings their results back when it closes.
 *
 * <pre>{@code
 * try (DeviceScope scope = DeviceScope.keep(image, scratch)) {
 *     blur.execute(pixels);
 *     sharpen.execute(pixels);
 * }
 * }</pre>
 *
 * <p>Each part of a kept array goes up once, when a kernel first needs it. Within the scope, Java code sees a kernel's
 * writes only after {@link #get}, and kernels see Java's only after {@link #put}. Scopes may nest.
 *
 * <p>A launch that cannot throw, prints nothing and writes only kept arrays returns as soon as it is queued. Whatever
 * could observe it waits for it. To time such launches, call {@link #await}.
 */
public final class DeviceScope implements AutoCloseable {
    private final KeptArrays kept;

    private DeviceScope(KeptArrays kept) {
        this.kept = kept;
    }

    /**
     * {@return an open scope}
     *
     * @param array a primitive array of any number of dimensions, an NIO buffer or a memory segment
     * @param more further ones
     */
    public static DeviceScope keep(Object array, Object... more) {
        return new DeviceScope(KeptArrays.of(joined(array, more)));
    }

    /**
     * {@return an open scope for every array, buffer and segment that the objects reach now}
     * It follows instance fields, private ones too, and the elements of arrays and collections. The objects' other
     * fields are still read and written back by each launch.
     *
     * @param object any object, or an array
     * @param more further ones
     */
    public static DeviceScope keepAll(Object object, Object... more) {
        return new DeviceScope(KeptArrays.reachedBy(joined(object, more)));
    }

    /**
     * Waits for the launches that use an array, and fetches their results. It stays on the device.
     *
     * @param array an array, a buffer or a segment, or an object that holds some
     * @throws DeviceException if the device fails, or has failed in a queued launch
     * @throws IllegalStateException if the scope is closed
     */
    public void get(Object array) {
        kept.get(array);
    }

    /**
     * Like {@link #get(Object)}, for a part.
     *
     * @param array an array, a buffer, or a segment, whose elements are bytes
     * @param offset the first element, or the first row of an array of arrays
     * @param length the number of elements, or of rows
     */
    public void get(Object array, int offset, int length) {
        kept.get(array, offset, length);
    }

    /**
     * Gives later launches the values that an array has now, in place of any results on the device.
     *
     * @param array an array, a buffer or a segment, or an object that holds some
     * @throws IllegalStateException if the scope is closed
     */
    public void put(Object array) {
        kept.put(array);
    }

    /**
     * Like {@link #put(Object)}, for a part.
     *
     * @param array an array, a buffer, or a segment, whose elements are bytes
     * @param offset the first element, or the first row of an array of arrays
     * @param length the number of elements, or of rows
     */
    public void put(Object array, int offset, int length) {
        kept.put(array, offset, length);
    }

    /**
     * Waits for the launches that use the scope's arrays, and fetches nothing.
     *
     * @throws DeviceException if the device has failed in a queued launch
     * @throws IllegalStateException if the scope is closed
     */
    public void await() {
        kept.await();
    }

    /**
     * Waits for launches that use the arrays and fetches their results. Closing again does nothing.
     *
     * @throws DeviceException if the device fails
     */
    @Override
    public void close() {
        kept.close();
    }

    private static Object[] joined(Object first, Object[] more) {
        // A lone float[][] arrives as the variable arguments themselves, and may have null rows.
        if (more.getClass() != Object[].class) {
            return new Object[] {first, more};
        }
        Object[] all = new Object[more.length + 1];
        all[0] = first;
        System.arraycopy(more, 0, all, 1, more.length);
        return all;
    }
}
