package dev.bytelift.internal.algorithms;

/** Arithmetic on lengths, and the checks of arguments that algorithms share. */
final class Sizes {
    private Sizes() {
    }

    /** How many parts of {@code span} cover {@code size}, which is 0 or more. */
    static int parts(int size, int span) {
        return size == 0 ? 0 : (size - 1) / span + 1;
    }

    /** The least multiple of {@code unit} that cuts {@code size} into at most {@code mostParts}. */
    static int span(int size, int mostParts, int unit) {
        return Math.max(1, parts(parts(size, unit), Math.max(mostParts, 2))) * unit;
    }

    /** The least power of two, from {@code least} on, that cuts {@code size} into at most {@code mostParts}. */
    static int powerOfTwoSpan(int size, int mostParts, int least) {
        return Integer.highestOneBit(Math.max(least, parts(size, mostParts)) * 2 - 1);
    }

    static void requireCount(String name, int count) {
        if (count < 0) {
            throw new IllegalArgumentException(name + " must be 0 or more, not " + count);
        }
    }

    static void requireSameLength(String name, int length, String otherName, int otherLength) {
        if (length != otherLength) {
            throw new IllegalArgumentException(
                    name + " has " + length + " elements and " + otherName + " has " + otherLength);
        }
    }

    static void requireShape(String name, Values matrix, int rows, int columns) {
        if (matrix.length() != (long) rows * columns) {
            throw new IllegalArgumentException(name + " has " + matrix.length() + " elements, but " + rows + " x "
                    + columns + " needs " + (long) rows * columns);
        }
    }

    static void requireDistinct(String name, Values elements, String otherName, Values other) {
        if (elements.array() == other.array() && elements.length() > 0) {
            throw new IllegalArgumentException(name + " and " + otherName + " must be different arrays");
        }
    }
}
