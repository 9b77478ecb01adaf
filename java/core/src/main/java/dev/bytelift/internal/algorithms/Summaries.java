package dev.bytelift.internal.algorithms;

/** The built-in reductions of arrays. */
public final class Summaries {
    private static final long LOW_HALF = 0xffffffffL;

    private Summaries() {
    }

    public static Job<Integer> sum(int[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofInts(array.length, 0, column, Integer::sum);
    }

    public static Job<Long> sum(long[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofLongs(array.length, 0, column, Long::sum);
    }

    public static Job<Float> sum(float[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofFloats(array.length, 0, column, Float::sum);
    }

    public static Job<Double> sum(double[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofDoubles(array.length, 0, column, Double::sum);
    }

    public static Job<Integer> min(int[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofInts(array.length, Integer.MAX_VALUE, column, Integer::min);
    }

    public static Job<Long> min(long[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofLongs(array.length, Long.MAX_VALUE, column, Long::min);
    }

    public static Job<Float> min(float[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofFloats(array.length, Float.POSITIVE_INFINITY, column, Float::min);
    }

    public static Job<Double> min(double[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofDoubles(array.length, Double.POSITIVE_INFINITY, column, Double::min);
    }

    public static Job<Integer> max(int[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofInts(array.length, Integer.MIN_VALUE, column, Integer::max);
    }

    public static Job<Long> max(long[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofLongs(array.length, Long.MIN_VALUE, column, Long::max);
    }

    public static Job<Float> max(float[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofFloats(array.length, Float.NEGATIVE_INFINITY, column, Float::max);
    }

    public static Job<Double> max(double[] array) {
        Column column = Column.of(array, "array");
        return Reduction.ofDoubles(array.length, Double.NEGATIVE_INFINITY, column, Double::max);
    }

    public static Job<Float> dot(float[] a, float[] b) {
        Sizes.requireSameLength("a", Column.of(a, "a").length(), "b", Column.of(b, "b").length());
        return Reduction.ofFloats(a.length, 0, Source.ofFloats(index -> a[index] * b[index]), Float::sum);
    }

    public static Job<Double> dot(double[] a, double[] b) {
        Sizes.requireSameLength("a", Column.of(a, "a").length(), "b", Column.of(b, "b").length());
        return Reduction.ofDoubles(a.length, 0, Source.ofDoubles(index -> a[index] * b[index]), Double::sum);
    }

    /** The first index of the least or the greatest element, or of a NaN if there is one; -1 for no elements. */
    public static Job<Integer> indexOfExtreme(Object array, boolean isGreatest) {
        Column column = Column.of(array, "array");
        int size = column.length();
        boolean isFloating = array instanceof float[] || array instanceof double[];
        Comparison contest = new Comparison(column, isGreatest ? -1 : 0, isFloating && !isGreatest ? 1 : 0);
        return column.isWide() ? Reduction.ofIndices(size, -1, new Index(), new Better(contest, size - 1), false)
                : Reduction.ofIndices(size, -1, new ScoreAndIndex(contest), new Least(), true);
    }

    /**
     * The score of an element: the lowest, unsigned, wins. A NaN has the highest rank, and wins either because the
     * ranks are flipped or because adding one takes it round to 0.
     */
    record Comparison(Column column, long flip, long shift) implements Source {
        @Override
        public long get(int index) {
            return (column.rank(column.get(index)) ^ flip) + shift;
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
