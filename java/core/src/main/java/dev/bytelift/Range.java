package dev.bytelift;

import java.util.Arrays;
import java.util.Objects;

/**
 * The work items of a launch: a grid of one to three dimensions, optionally cut into groups of a given size.
 *
 * <p>A group size that is left open is chosen at launch from the limits of the built kernel, which is right for any
 * kernel that does not work with its group. A given size is never changed: a launch that cannot use it throws
 * {@link IllegalArgumentException}. Ranges are immutable.
 */
public final class Range {
    private final int[] global;
    private final int[] local;
    private final Device device;

    private Range(int[] global, int[] local, Device device) {
        this.global = global;
        this.local = local;
        this.device = device;
    }

    /**
     * {@return a line of work items, with the group size left open}
     *
     * @param size the number of work items, 0 or more
     */
    public static Range create(int size) {
        return validated(new int[] {size}, null);
    }

    /**
     * {@return a line of work items in groups}
     *
     * @param size the number of work items
     * @param localSize the number in each group; it must divide {@code size}
     */
    public static Range create(int size, int localSize) {
        return validated(new int[] {size}, new int[] {localSize});
    }

    /**
     * {@return a rectangle of work items, with the group size left open}
     *
     * @param width the size of dimension 0
     * @param height the size of dimension 1
     */
    public static Range create2D(int width, int height) {
        return validated(new int[] {width, height}, null);
    }

    /**
     * {@return a rectangle of work items in groups}
     *
     * @param width the size of dimension 0
     * @param height the size of dimension 1
     * @param localWidth a divisor of {@code width}
     * @param localHeight a divisor of {@code height}
     */
    public static Range create2D(int width, int height, int localWidth, int localHeight) {
        return validated(new int[] {width, height}, new int[] {localWidth, localHeight});
    }

    /**
     * {@return a box of work items, with the group size left open}
     *
     * @param width the size of dimension 0
     * @param height the size of dimension 1
     * @param depth the size of dimension 2
     */
    public static Range create3D(int width, int height, int depth) {
        return validated(new int[] {width, height, depth}, null);
    }

    /**
     * {@return a box of work items in groups}
     *
     * @param width the size of dimension 0
     * @param height the size of dimension 1
     * @param depth the size of dimension 2
     * @param localWidth a divisor of {@code width}
     * @param localHeight a divisor of {@code height}
     * @param localDepth a divisor of {@code depth}
     */
    public static Range create3D(int width, int height, int depth, int localWidth, int localHeight, int localDepth) {
        return validated(new int[] {width, height, depth}, new int[] {localWidth, localHeight, localDepth});
    }

    /**
     * {@return the same work items, to be run on the given device whatever the kernel's own device is}
     *
     * @param target the device
     */
    public Range on(Device target) {
        return new Range(global, local, Objects.requireNonNull(target, "target"));
    }

    /** {@return the device given to {@link #on}, or null} */
    public Device getDevice() {
        return device;
    }

    /** {@return the number of dimensions: 1, 2 or 3} */
    public int getDims() {
        return global.length;
    }

    /**
     * {@return the number of work items along a dimension; 1 for one that the range does not have}
     *
     * @param dimension 0, 1 or 2
     */
    public int getGlobalSize(int dimension) {
        return Objects.checkIndex(dimension, 3) < global.length ? global[dimension] : 1;
    }

    /**
     * {@return the size of a group along a dimension, or 0 if the group size is open}
     *
     * @param dimension 0, 1 or 2
     */
    public int getLocalSize(int dimension) {
        Objects.checkIndex(dimension, 3);
        if (local == null) {
            return 0;
        }
        return dimension < local.length ? local[dimension] : 1;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Range that && Arrays.equals(global, that.global) && Arrays.equals(local, that.local)
                && device == that.device;
    }

    @Override
    public int hashCode() {
        return Objects.hash(Arrays.hashCode(global), Arrays.hashCode(local), device);
    }

    @Override
    public String toString() {
        return text(global) + (local == null ? "" : " in groups of " + text(local))
                + (device == null ? "" : " on " + device);
    }

    private static Range validated(int[] global, int[] local) {
        for (int size : global) {
            if (size < 0) {
                throw new IllegalArgumentException("a range of " + text(global) + " has a negative size");
            }
        }
        for (int dimension = 0; local != null && dimension < local.length; dimension++) {
            if (local[dimension] < 1) {
                throw new IllegalArgumentException("a group size of " + text(local)
                        + " is below the least size, 1; leave it out to have one chosen");
            }
        }
        for (int dimension = 0; local != null && dimension < local.length; dimension++) {
            if (global[dimension] % local[dimension] != 0) {
                throw new IllegalArgumentException("a group size of " + text(local)
                        + " does not divide the global size " + text(global) + "; "
                        + text(nearestDivisors(global, local)) + " would work");
            }
        }
        return new Range(global, local, null);
    }

    private static int[] nearestDivisors(int[] global, int[] local) {
        int[] divisors = new int[local.length];
        for (int dimension = 0; dimension < local.length; dimension++) {
            int divisor = global[dimension] == 0 ? local[dimension] : Math.min(local[dimension], global[dimension]);
            while (global[dimension] % divisor != 0) {
                divisor--;
            }
            divisors[dimension] = divisor;
        }
        return divisors;
    }

    private static String text(int[] sizes) {
        StringBuilder text = new StringBuilder().append(sizes[0]);
        for (int dimension = 1; dimension < sizes.length; dimension++) {
            text.append('x').append(sizes[dimension]);
        }
        return text.toString();
    }
}
