package dev.bytelift.internal.algorithms;

/** The built-in reductions of arrays. */
public final class Summaries {
    private static final long LOW_HALF = 0xffffffffL;

    private Summaries() {
    }

    public static Job<Integer> sum(int[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofInts(array.length, 0, elements, Integer::sum);
    }

    public static Job<Long> sum(long[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofLongs(array.length, 0, elements, Long::sum);
    }

    public static Job<Float> sum(float[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofFloats(array.length, 0, elements, Float::sum);
    }

    public static Job<Double> sum(double[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofDoubles(array.length, 0, elements, Double::sum);
    }

    public static Job<Integer> min(int[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofInts(array.length, Integer.MAX_VALUE, elements, Integer::min);
    }

    public static Job<Long> min(long[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofLongs(array.length, Long.MAX_VALUE, elements, Long::min);
    }

    public static Job<Float> min(float[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofFloats(array.length, Float.POSITIVE_INFINITY, elements, Float::min);
    }

    public static Job<Double> min(double[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofDoubles(array.length, Double.POSITIVE_INFINITY, elements, Double::min);
    }

    public static Job<Integer> max(int[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofInts(array.length, Integer.MIN_VALUE, elements, Integer::max);
    }

    public static Job<Long> max(long[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofLongs(array.length, Long.MIN_VALUE, elements, Long::max);
    }

    public static Job<Float> max(float[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofFloats(array.length, Float.NEGATIVE_INFINITY, elements, Float::max);
    }

    public static Job<Double> max(double[] array) {
        Values elements = Values.of(array, "array");
        return Reduction.ofDoubles(array.length, Double.NEGATIVE_INFINITY, elements, Double::max);
    }

    public static Job<Float> dot(float[] a, float[] b) {
        Sizes.requireSameLength("a", Values.of(a, "a").length(), "b", Values.of(b, "b").length());
        return Reduction.ofFloats(a.length, 0, Source.ofFloats(index -> a[index] * b[index]), Float::sum);
    }

    public static Job<Double> dot(double[] a, double[] b) {
        Sizes.requireSameLength("a", Values.of(a, "a").length(), "b", Values.of(b, "b").length());
        return Reduction.ofDoubles(a.length, 0, Source.ofDoubles(index -> a[index] * b[index]), Double::sum);
    }

    /** The first index of the least or the greatest element, or of a NaN if there is one; -1 for no elements. */
    public static Job<Integer> indexOfExtreme(Object array, boolean isGreatest) {
        Values elements = Values.of(array, "array");
        int size = elements.length();
        boolean isFloating = array instanceof float[] || array instanceof double[];
        Comparison comparison = new Comparison(elements, isGreatest ? -1 : 0, isFloating && !isGreatest ? 1 : 0);
        return elements.isWide() ? Reduction.ofIndices(size, -1, new Index(), new Better(comparison, size - 1), false)
                : Reduction.ofIndices(size, -1, new ScoreAndIndex(comparison), new Least(), true);
    }

    /**
     * The score of an element: the lowest, unsigned, wins. A NaN has the highest rank, and wins either because the
     * ranks are flipped or because adding one takes it round to 0.
     */
    record Comparison(Values elements, long flip, long shift) implements Source {
        @Override
        public long get(int index) {
            return (elements.rank(elements.get(index)) ^ flip) + shift;
        }
    }

    record ScoreAndIndex(Source scores) implements Source {
        @Override
        public long get(int index) {
            return scores.get(index) << 32 | index & LOW_HALF;
        }
    }

    record Least() implements Operator {
        @Override
        public long apply(long left, long right) {
            return left + Long.MIN_VALUE <= right + Long.MIN_VALUE ? left : right;
        }

        @Override
        public Class<?> code() {
            return getClass();
        }
    }

    record Index() implements Source {
        @Override
        public long get(int index) {
            return index;
        }
    }

    /** A 64-bit score leaves no room for the index beside it, so only indices are combined. */
    record Better(Source scores, int last) implements Operator {
        @Override
        public long apply(long left, long right) {
            return left >= 0 && score(left) <= score(right) ? left : right;
        }

        /** The index is always in range; clamping it lets the translator see that. */
        private long score(long index) {
            return scores.get(Math.min(Math.max((int) index, 0), last)) + Long.MIN_VALUE;
        }

        @Override
        public Class<?> code() {
            return getClass();
        }
    }
}
