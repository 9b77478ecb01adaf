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
 * writes only after {@link Kernel#get}, and kernels see Java's only after {@link Kernel#put}. Scopes may nest.
 */
public final class DeviceScope implements AutoCloseable {
    private final KeptArrays kept;

    private DeviceScope(Object[] arrays) {
        kept = new KeptArrays(arrays);
    }

    /**
     * {@return an open scope}
     *
     * @param array a primitive array of any number of dimensions, or a direct NIO buffer
     * @param more further ones
     */
    public static DeviceScope keep(Object array, Object... more) {
        // A lone float[][] arrives as the variable arguments themselves, and may have null rows.
        if (more.getClass() != Object[].class) {
            return new DeviceScope(new Object[] {array, more});
        }
        Object[] arrays = new Object[more.length + 1];
        arrays[0] = array;
        System.arraycopy(more, 0, arrays, 1, more.length);
        return new DeviceScope(arrays);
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
}
