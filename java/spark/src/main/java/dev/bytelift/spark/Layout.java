package dev.bytelift.spark;

import java.util.Objects;

/**
 * How the elements of a partition become a {@link BatchKernel}'s numbers, and its results elements again.
 *
 * @param <T> an element, before and after
 */
interface Layout<T> {
    String NULL_ELEMENT = "the RDD holds a null; filter it out, or use a Dataset, whose nulls stay null";

    Layout<Double> DOUBLES = new Layout<>() {
        @Override
        public boolean[] isFloating() {
            return new boolean[] {true};
        }

        @Override
        public long input(Double element, int position) {
            return Double.doubleToRawLongBits(Objects.requireNonNull(element, NULL_ELEMENT));
        }

        @Override
        public Double withResult(Double element, long bits) {
            return Double.longBitsToDouble(bits);
        }
    };

    Layout<Long> LONGS = new Layout<>() {
        @Override
        public boolean[] isFloating() {
            return new boolean[] {false};
        }

        @Override
        public long input(Long element, int position) {
            return Objects.requireNonNull(element, NULL_ELEMENT);
        }

        @Override
        public Long withResult(Long element, long bits) {
            return bits;
        }
    };

    /** By input. */
    boolean[] isFloating();

    /** Whether the function is called for this element. */
    default boolean hasInputs(T element) {
        return true;
    }

    long input(T element, int position);

    T withResult(T element, long bits);

    default T withoutResult(T element) {
        return element;
    }
}
