package dev.bytelift.internal.algorithms;

import java.util.Objects;

/** An array of ints, longs, floats or doubles, seen as bits. See {@link Source}. */
public interface Values extends Source {
    void set(int index, long bits);

    Object array();

    int length();

    /** Whether an element has 64 bits. */
    boolean isWide();

    /** A new array of the same type. */
    Values blank(int length);

    /** A number whose low 32 or 64 bits, unsigned, are in the order of {@code Arrays.sort}. All NaNs share one. */
    long rank(long bits);

    /** {@code name} is the parameter's, for messages. */
    static Values of(Object array, String name) {
        Objects.requireNonNull(array, name);
        if (array instanceof int[] ints) {
            return new Ints(ints);
        } else if (array instanceof long[] longs) {
            return new Longs(longs);
        } else if (array instanceof float[] floats) {
            return new Floats(floats);
        } else if (array instanceof double[] doubles) {
            return new Doubles(doubles);
        }
        throw new IllegalArgumentException(
                name + " must be an int[], long[], float[] or double[], not a " + array.getClass().getSimpleName());
    }

    record Ints(int[] array) implements Values {
        @Override
        public long get(int index) {
            return array[index];
        }

        @Override
        public void set(int index, long bits) {
            array[index] = (int) bits;
        }

        @Override
        public int length() {
            return array.length;
        }

        @Override
        public boolean isWide() {
            return false;
        }

        @Override
        public Values blank(int length) {
            return new Ints(new int[length]);
        }

        @Override
        public long rank(long bits) {
            return (int) bits ^ Integer.MIN_VALUE;
        }
    }

    record Longs(long[] array) implements Values {
        @Override
        public long get(int index) {
            return array[index];
        }

        @Override
        public void set(int index, long bits) {
            array[index] = bits;
        }

        @Override
        public int length() {
            return array.length;
        }

        @Override
        public boolean isWide() {
            return true;
        }

        @Override
        public Values blank(int length) {
            return new Longs(new long[length]);
        }

        @Override
        public long rank(long bits) {
            return bits ^ Long.MIN_VALUE;
        }
    }

    record Floats(float[] array) implements Values {
        private static final int INFINITY = 0x7f800000;

        @Override
        public long get(int index) {
            return Bits.of(array[index]);
        }

        @Override
        public void set(int index, long bits) {
            array[index] = Bits.toFloat(bits);
        }

        @Override
        public int length() {
            return array.length;
        }

        @Override
        public boolean isWide() {
            return false;
        }

        @Override
        public Values blank(int length) {
            return new Floats(new float[length]);
        }

        @Override
        public long rank(long bits) {
            int word = (int) bits;
            return (word & Integer.MAX_VALUE) > INFINITY ? -1 : word ^ (word >> 31 | Integer.MIN_VALUE);
        }
    }

    record Doubles(double[] array) implements Values {
        private static final long INFINITY = 0x7ff0000000000000L;

        @Override
        public long get(int index) {
            return Bits.of(array[index]);
        }

        @Override
        public void set(int index, long bits) {
            array[index] = Bits.toDouble(bits);
        }

        @Override
        public int length() {
            return array.length;
        }

        @Override
        public boolean isWide() {
            return true;
        }

        @Override
        public Values blank(int length) {
            return new Doubles(new double[length]);
        }

        @Override
        public long rank(long bits) {
            return (bits & Long.MAX_VALUE) > INFINITY ? -1 : bits ^ (bits >> 63 | Long.MIN_VALUE);
        }
    }
}
