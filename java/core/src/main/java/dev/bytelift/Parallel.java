package dev.bytelift;

import dev.bytelift.internal.algorithms.Condition;
import dev.bytelift.internal.algorithms.Filter;
import dev.bytelift.internal.algorithms.Histogram;
import dev.bytelift.internal.algorithms.Operator;
import dev.bytelift.internal.algorithms.Prefix;
import dev.bytelift.internal.algorithms.Reduction;
import dev.bytelift.internal.algorithms.Sort;
import dev.bytelift.internal.algorithms.Source;
import dev.bytelift.internal.algorithms.Summaries;
import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.threads.ForEach;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;

/**
 * Parallel loops and algorithms on the default device.
 *
 * <pre>{@code
 * Parallel.forEach(n, i -> c[i] = a[i] + b[i]);
 * long total = Parallel.reduceLong(n, 0, i -> (long) a[i] * a[i], Long::sum);
 * Parallel.sort(a);
 * }</pre>
 *
 * <p>Each call is one launch of a {@link Kernel} in implicit mode, with the same transfers, exceptions and fallback.
 * Arrays in a {@link DeviceScope} stay on the device. Any length will do, zero included. Lambdas run in no fixed order.
 *
 * <p>A method that ends in {@code Async} behaves like {@link Kernel#executeAsync(Range, int)}. Bad arguments are
 * thrown at once, and any other exception completes the future.
 */
public final class Parallel {
    /** The body of a loop over a rectangle. */
    @FunctionalInterface
    public interface Body2D {
        /**
         * Runs one iteration.
         *
         * @param x the column
         * @param y the row
         */
        void accept(int x, int y);
    }

    /** The body of a loop over a box. */
    @FunctionalInterface
    public interface Body3D {
        /**
         * Runs one iteration.
         *
         * @param x the column
         * @param y the row
         * @param z the layer
         */
        void accept(int x, int y, int z);
    }

    /** Gives a float for an index. */
    @FunctionalInterface
    public interface IntToFloatFunction {
        /** {@return the value at the index} */
        float applyAsFloat(int index);
    }

    /** An operation on one float. */
    @FunctionalInterface
    public interface FloatUnaryOperator {
        /** {@return the result} */
        float applyAsFloat(float operand);
    }

    /** An operation on two floats. */
    @FunctionalInterface
    public interface FloatBinaryOperator {
        /** {@return the result} */
        float applyAsFloat(float left, float right);
    }

    /** A test of a float. */
    @FunctionalInterface
    public interface FloatPredicate {
        /** {@return whether the value passes} */
        boolean test(float value);
    }

    private Parallel() {
    }

    /**
     * Runs {@code body} for each index from 0 up to {@code size}.
     *
     * @param size the number of iterations, 0 or more
     * @param body takes the index
     */
    public static void forEach(int size, IntConsumer body) {
        launch(new ForEach.Line(Objects.requireNonNull(body, "body")), Range.create(size));
    }

    /** Starts {@link #forEach(int, IntConsumer)}. */
    public static CompletableFuture<Void> forEachAsync(int size, IntConsumer body) {
        return start(new ForEach.Line(Objects.requireNonNull(body, "body")), Range.create(size));
    }

    /**
     * Runs {@code body} for each point of a rectangle. Memory is fastest when neighbours in x touch neighbouring
     * elements.
     *
     * @param width the number of columns, 0 or more
     * @param height the number of rows, 0 or more
     * @param body takes the column and the row
     */
    public static void forEach(int width, int height, Body2D body) {
        launch(new ForEach.Rectangle(Objects.requireNonNull(body, "body")), Range.create2D(width, height));
    }

    /** Starts {@link #forEach(int, int, Body2D)}. */
    public static CompletableFuture<Void> forEachAsync(int width, int height, Body2D body) {
        return start(new ForEach.Rectangle(Objects.requireNonNull(body, "body")), Range.create2D(width, height));
    }

    /**
     * Runs {@code body} for each point of a box. Memory is fastest when neighbours in x touch neighbouring elements.
     *
     * @param width the number of columns, 0 or more
     * @param height the number of rows, 0 or more
     * @param depth the number of layers, 0 or more
     * @param body takes the column, the row and the layer
     */
    public static void forEach(int width, int height, int depth, Body3D body) {
        launch(new ForEach.Box(Objects.requireNonNull(body, "body")), Range.create3D(width, height, depth));
    }

    /** Starts {@link #forEach(int, int, int, Body3D)}. */
    public static CompletableFuture<Void> forEachAsync(int width, int height, int depth, Body3D body) {
        return start(new ForEach.Box(Objects.requireNonNull(body, "body")), Range.create3D(width, height, depth));
    }

    /**
     * Combines the values for the indices from 0 up to {@code size}. The operator must be associative, and need not be
     * commutative. Values are combined pairwise in an order that depends on {@code size} alone, so the result has the
     * same bits on every run and device. {@code identity} comes first, once, and is the result for no values.
     */
    public static int reduceInt(int size, int identity, IntUnaryOperator value, IntBinaryOperator operator) {
        return Reduction.ofInts(size, identity, Source.ofInts(value), operator).run();
    }

    /** Starts {@link #reduceInt}. */
    public static CompletableFuture<Integer> reduceIntAsync(int size, int identity, IntUnaryOperator value,
            IntBinaryOperator operator) {
        return Reduction.ofInts(size, identity, Source.ofInts(value), operator).start();
    }

    /** Like {@link #reduceInt}. */
    public static long reduceLong(int size, long identity, IntToLongFunction value, LongBinaryOperator operator) {
        return Reduction.ofLongs(size, identity, Source.ofLongs(value), operator).run();
    }

    /** Starts {@link #reduceLong}. */
    public static CompletableFuture<Long> reduceLongAsync(int size, long identity, IntToLongFunction value,
            LongBinaryOperator operator) {
        return Reduction.ofLongs(size, identity, Source.ofLongs(value), operator).start();
    }

    /** Like {@link #reduceInt}. */
    public static float reduceFloat(int size, float identity, IntToFloatFunction value, FloatBinaryOperator operator) {
        return Reduction.ofFloats(size, identity, Source.ofFloats(value), operator).run();
    }

    /** Starts {@link #reduceFloat}. */
    public static CompletableFuture<Float> reduceFloatAsync(int size, float identity, IntToFloatFunction value,
            FloatBinaryOperator operator) {
        return Reduction.ofFloats(size, identity, Source.ofFloats(value), operator).start();
    }

    /** Like {@link #reduceInt}. */
    public static double reduceDouble(int size, double identity, IntToDoubleFunction value,
            DoubleBinaryOperator operator) {
        return Reduction.ofDoubles(size, identity, Source.ofDoubles(value), operator).run();
    }

    /** Starts {@link #reduceDouble}. */
    public static CompletableFuture<Double> reduceDoubleAsync(int size, double identity, IntToDoubleFunction value,
            DoubleBinaryOperator operator) {
        return Reduction.ofDoubles(size, identity, Source.ofDoubles(value), operator).start();
    }

    /** {@return the sum, which wraps round like that of {@code +}} */
    public static int sum(int[] array) {
        return Summaries.sum(array).run();
    }

    /** Starts {@link #sum(int[])}. */
    public static CompletableFuture<Integer> sumAsync(int[] array) {
        return Summaries.sum(array).start();
    }

    /** {@return the sum, which wraps round like that of {@code +}} */
    public static long sum(long[] array) {
        return Summaries.sum(array).run();
    }

    /** Starts {@link #sum(long[])}. */
    public static CompletableFuture<Long> sumAsync(long[] array) {
        return Summaries.sum(array).start();
    }

    /** {@return the sum, added pairwise} */
    public static float sum(float[] array) {
        return Summaries.sum(array).run();
    }

    /** Starts {@link #sum(float[])}. */
    public static CompletableFuture<Float> sumAsync(float[] array) {
        return Summaries.sum(array).start();
    }

    /** {@return the sum, added pairwise} */
    public static double sum(double[] array) {
        return Summaries.sum(array).run();
    }

    /** Starts {@link #sum(double[])}. */
    public static CompletableFuture<Double> sumAsync(double[] array) {
        return Summaries.sum(array).start();
    }

    /** {@return the least element by {@code Math.min}; {@code Integer.MAX_VALUE} if there is none} */
    public static int min(int[] array) {
        return Summaries.min(array).run();
    }

    /** Starts {@link #min(int[])}. */
    public static CompletableFuture<Integer> minAsync(int[] array) {
        return Summaries.min(array).start();
    }

    /** {@return the least element by {@code Math.min}; {@code Long.MAX_VALUE} if there is none} */
    public static long min(long[] array) {
        return Summaries.min(array).run();
    }

    /** Starts {@link #min(long[])}. */
    public static CompletableFuture<Long> minAsync(long[] array) {
        return Summaries.min(array).start();
    }

    /** {@return the least element by {@code Math.min}; {@code Float.POSITIVE_INFINITY} if there is none} */
    public static float min(float[] array) {
        return Summaries.min(array).run();
    }

    /** Starts {@link #min(float[])}. */
    public static CompletableFuture<Float> minAsync(float[] array) {
        return Summaries.min(array).start();
    }

    /** {@return the least element by {@code Math.min}; {@code Double.POSITIVE_INFINITY} if there is none} */
    public static double min(double[] array) {
        return Summaries.min(array).run();
    }

    /** Starts {@link #min(double[])}. */
    public static CompletableFuture<Double> minAsync(double[] array) {
        return Summaries.min(array).start();
    }

    /** {@return the greatest element by {@code Math.max}; {@code Integer.MIN_VALUE} if there is none} */
    public static int max(int[] array) {
        return Summaries.max(array).run();
    }

    /** Starts {@link #max(int[])}. */
    public static CompletableFuture<Integer> maxAsync(int[] array) {
        return Summaries.max(array).start();
    }

    /** {@return the greatest element by {@code Math.max}; {@code Long.MIN_VALUE} if there is none} */
    public static long max(long[] array) {
        return Summaries.max(array).run();
    }

    /** Starts {@link #max(long[])}. */
    public static CompletableFuture<Long> maxAsync(long[] array) {
        return Summaries.max(array).start();
    }

    /** {@return the greatest element by {@code Math.max}; {@code Float.NEGATIVE_INFINITY} if there is none} */
    public static float max(float[] array) {
        return Summaries.max(array).run();
    }

    /** Starts {@link #max(float[])}. */
    public static CompletableFuture<Float> maxAsync(float[] array) {
        return Summaries.max(array).start();
    }

    /** {@return the greatest element by {@code Math.max}; {@code Double.NEGATIVE_INFINITY} if there is none} */
    public static double max(double[] array) {
        return Summaries.max(array).run();
    }

    /** Starts {@link #max(double[])}. */
    public static CompletableFuture<Double> maxAsync(double[] array) {
        return Summaries.max(array).start();
    }

    /** {@return the first index of {@link #min(int[])}; -1 for an empty array} */
    public static int indexOfMin(int[] array) {
        return Summaries.indexOfExtreme(array, false).run();
    }

    /** Starts {@link #indexOfMin(int[])}. */
    public static CompletableFuture<Integer> indexOfMinAsync(int[] array) {
        return Summaries.indexOfExtreme(array, false).start();
    }

    /** {@return the first index of {@link #min(long[])}; -1 for an empty array} */
    public static int indexOfMin(long[] array) {
        return Summaries.indexOfExtreme(array, false).run();
    }

    /** Starts {@link #indexOfMin(long[])}. */
    public static CompletableFuture<Integer> indexOfMinAsync(long[] array) {
        return Summaries.indexOfExtreme(array, false).start();
    }

    /** {@return the first index of {@link #min(float[])}; -1 for an empty array} */
    public static int indexOfMin(float[] array) {
        return Summaries.indexOfExtreme(array, false).run();
    }

    /** Starts {@link #indexOfMin(float[])}. */
    public static CompletableFuture<Integer> indexOfMinAsync(float[] array) {
        return Summaries.indexOfExtreme(array, false).start();
    }

    /** {@return the first index of {@link #min(double[])}; -1 for an empty array} */
    public static int indexOfMin(double[] array) {
        return Summaries.indexOfExtreme(array, false).run();
    }

    /** Starts {@link #indexOfMin(double[])}. */
    public static CompletableFuture<Integer> indexOfMinAsync(double[] array) {
        return Summaries.indexOfExtreme(array, false).start();
    }

    /** {@return the first index of {@link #max(int[])}; -1 for an empty array} */
    public static int indexOfMax(int[] array) {
        return Summaries.indexOfExtreme(array, true).run();
    }

    /** Starts {@link #indexOfMax(int[])}. */
    public static CompletableFuture<Integer> indexOfMaxAsync(int[] array) {
        return Summaries.indexOfExtreme(array, true).start();
    }

    /** {@return the first index of {@link #max(long[])}; -1 for an empty array} */
    public static int indexOfMax(long[] array) {
        return Summaries.indexOfExtreme(array, true).run();
    }

    /** Starts {@link #indexOfMax(long[])}. */
    public static CompletableFuture<Integer> indexOfMaxAsync(long[] array) {
        return Summaries.indexOfExtreme(array, true).start();
    }

    /** {@return the first index of {@link #max(float[])}; -1 for an empty array} */
    public static int indexOfMax(float[] array) {
        return Summaries.indexOfExtreme(array, true).run();
    }

    /** Starts {@link #indexOfMax(float[])}. */
    public static CompletableFuture<Integer> indexOfMaxAsync(float[] array) {
        return Summaries.indexOfExtreme(array, true).start();
    }

    /** {@return the first index of {@link #max(double[])}; -1 for an empty array} */
    public static int indexOfMax(double[] array) {
        return Summaries.indexOfExtreme(array, true).run();
    }

    /** Starts {@link #indexOfMax(double[])}. */
    public static CompletableFuture<Integer> indexOfMaxAsync(double[] array) {
        return Summaries.indexOfExtreme(array, true).start();
    }

    /**
     * Replaces each element by the combination of all up to it, like {@code Arrays.parallelPrefix}. The operator must
     * be associative. The order of the operations depends on the length alone.
     */
    public static void prefix(int[] array, IntBinaryOperator operator) {
        new Prefix(array, Operator.ofInts(operator)).run();
    }

    /** Starts {@link #prefix(int[], IntBinaryOperator)}. */
    public static CompletableFuture<Void> prefixAsync(int[] array, IntBinaryOperator operator) {
        return new Prefix(array, Operator.ofInts(operator)).start();
    }

    /** Like {@link #prefix(int[], IntBinaryOperator)}. */
    public static void prefix(long[] array, LongBinaryOperator operator) {
        new Prefix(array, Operator.ofLongs(operator)).run();
    }

    /** Starts {@link #prefix(long[], LongBinaryOperator)}. */
    public static CompletableFuture<Void> prefixAsync(long[] array, LongBinaryOperator operator) {
        return new Prefix(array, Operator.ofLongs(operator)).start();
    }

    /** Like {@link #prefix(int[], IntBinaryOperator)}. */
    public static void prefix(float[] array, FloatBinaryOperator operator) {
        new Prefix(array, Operator.ofFloats(operator)).run();
    }

    /** Starts {@link #prefix(float[], FloatBinaryOperator)}. */
    public static CompletableFuture<Void> prefixAsync(float[] array, FloatBinaryOperator operator) {
        return new Prefix(array, Operator.ofFloats(operator)).start();
    }

    /** Like {@link #prefix(int[], IntBinaryOperator)}. */
    public static void prefix(double[] array, DoubleBinaryOperator operator) {
        new Prefix(array, Operator.ofDoubles(operator)).run();
    }

    /** Starts {@link #prefix(double[], DoubleBinaryOperator)}. */
    public static CompletableFuture<Void> prefixAsync(double[] array, DoubleBinaryOperator operator) {
        return new Prefix(array, Operator.ofDoubles(operator)).start();
    }

    /** {@return the elements that pass, in their order} The predicate may be asked twice about an element. */
    public static int[] filter(int[] array, IntPredicate predicate) {
        return Filter.toArray(array, Condition.ofInts(predicate), int[]::new).run();
    }

    /** Starts {@link #filter(int[], IntPredicate)}. */
    public static CompletableFuture<int[]> filterAsync(int[] array, IntPredicate predicate) {
        return Filter.toArray(array, Condition.ofInts(predicate), int[]::new).start();
    }

    /**
     * Copies the elements that pass to the start of {@code out}, which may stay on the device, and returns their
     * number. {@code out} is another array, at least as long; the rest of it is left as it is.
     */
    public static int filter(int[] array, int[] out, IntPredicate predicate) {
        return Filter.into(array, out, Condition.ofInts(predicate)).run();
    }

    /** Starts {@link #filter(int[], int[], IntPredicate)}. */
    public static CompletableFuture<Integer> filterAsync(int[] array, int[] out, IntPredicate predicate) {
        return Filter.into(array, out, Condition.ofInts(predicate)).start();
    }

    /** Like {@link #filter(int[], IntPredicate)}. */
    public static long[] filter(long[] array, LongPredicate predicate) {
        return Filter.toArray(array, Condition.ofLongs(predicate), long[]::new).run();
    }

    /** Starts {@link #filter(long[], LongPredicate)}. */
    public static CompletableFuture<long[]> filterAsync(long[] array, LongPredicate predicate) {
        return Filter.toArray(array, Condition.ofLongs(predicate), long[]::new).start();
    }

    /** Like {@link #filter(int[], int[], IntPredicate)}. */
    public static int filter(long[] array, long[] out, LongPredicate predicate) {
        return Filter.into(array, out, Condition.ofLongs(predicate)).run();
    }

    /** Starts {@link #filter(long[], long[], LongPredicate)}. */
    public static CompletableFuture<Integer> filterAsync(long[] array, long[] out, LongPredicate predicate) {
        return Filter.into(array, out, Condition.ofLongs(predicate)).start();
    }

    /** Like {@link #filter(int[], IntPredicate)}. */
    public static float[] filter(float[] array, FloatPredicate predicate) {
        return Filter.toArray(array, Condition.ofFloats(predicate), float[]::new).run();
    }

    /** Starts {@link #filter(float[], FloatPredicate)}. */
    public static CompletableFuture<float[]> filterAsync(float[] array, FloatPredicate predicate) {
        return Filter.toArray(array, Condition.ofFloats(predicate), float[]::new).start();
    }

    /** Like {@link #filter(int[], int[], IntPredicate)}. */
    public static int filter(float[] array, float[] out, FloatPredicate predicate) {
        return Filter.into(array, out, Condition.ofFloats(predicate)).run();
    }

    /** Starts {@link #filter(float[], float[], FloatPredicate)}. */
    public static CompletableFuture<Integer> filterAsync(float[] array, float[] out, FloatPredicate predicate) {
        return Filter.into(array, out, Condition.ofFloats(predicate)).start();
    }

    /** Like {@link #filter(int[], IntPredicate)}. */
    public static double[] filter(double[] array, DoublePredicate predicate) {
        return Filter.toArray(array, Condition.ofDoubles(predicate), double[]::new).run();
    }

    /** Starts {@link #filter(double[], DoublePredicate)}. */
    public static CompletableFuture<double[]> filterAsync(double[] array, DoublePredicate predicate) {
        return Filter.toArray(array, Condition.ofDoubles(predicate), double[]::new).start();
    }

    /** Like {@link #filter(int[], int[], IntPredicate)}. */
    public static int filter(double[] array, double[] out, DoublePredicate predicate) {
        return Filter.into(array, out, Condition.ofDoubles(predicate)).run();
    }

    /** Starts {@link #filter(double[], double[], DoublePredicate)}. */
    public static CompletableFuture<Integer> filterAsync(double[] array, double[] out, DoublePredicate predicate) {
        return Filter.into(array, out, Condition.ofDoubles(predicate)).start();
    }

    /**
     * {@return how often each value from 0 up to {@code bins} occurs} Any other value gives an {@link
     * ArrayIndexOutOfBoundsException}.
     */
    public static int[] histogram(int[] values, int bins) {
        return Histogram.of(values, bins).run();
    }

    /** Starts {@link #histogram(int[], int)}. */
    public static CompletableFuture<int[]> histogramAsync(int[] values, int bins) {
        return Histogram.of(values, bins).start();
    }

    /** Clears {@code counts}, then does {@code counts[bin.applyAsInt(i)]++} for each i from 0 up to {@code size}. */
    public static void histogram(int size, IntUnaryOperator bin, int[] counts) {
        Histogram.into(size, bin, counts).run();
    }

    /** Starts {@link #histogram(int, IntUnaryOperator, int[])}. */
    public static CompletableFuture<Void> histogramAsync(int size, IntUnaryOperator bin, int[] counts) {
        return Histogram.into(size, bin, counts).start();
    }

    /** Sorts in ascending order. */
    public static void sort(int[] array) {
        Sort.of(array).run();
    }

    /** Starts {@link #sort(int[])}. */
    public static CompletableFuture<Void> sortAsync(int[] array) {
        return Sort.of(array).start();
    }

    /** Sorts in ascending order. */
    public static void sort(long[] array) {
        Sort.of(array).run();
    }

    /** Starts {@link #sort(long[])}. */
    public static CompletableFuture<Void> sortAsync(long[] array) {
        return Sort.of(array).start();
    }

    /** Sorts like {@code Arrays.sort}: -0.0 comes before 0.0, and NaNs come last. */
    public static void sort(float[] array) {
        Sort.of(array).run();
    }

    /** Starts {@link #sort(float[])}. */
    public static CompletableFuture<Void> sortAsync(float[] array) {
        return Sort.of(array).start();
    }

    /** Sorts like {@code Arrays.sort}: -0.0 comes before 0.0, and NaNs come last. */
    public static void sort(double[] array) {
        Sort.of(array).run();
    }

    /** Starts {@link #sort(double[])}. */
    public static CompletableFuture<Void> sortAsync(double[] array) {
        return Sort.of(array).start();
    }

    /**
     * Sorts the keys, and moves each value with its key. Equal keys keep their order. {@code values} is an {@code
     * int[]}, {@code long[]}, {@code float[]} or {@code double[]} of the same length.
     */
    public static void sortByKey(int[] keys, Object values) {
        Sort.byKey(keys, values).run();
    }

    /** Starts {@link #sortByKey(int[], Object)}. */
    public static CompletableFuture<Void> sortByKeyAsync(int[] keys, Object values) {
        return Sort.byKey(keys, values).start();
    }

    /** Like {@link #sortByKey(int[], Object)}. */
    public static void sortByKey(long[] keys, Object values) {
        Sort.byKey(keys, values).run();
    }

    /** Starts {@link #sortByKey(long[], Object)}. */
    public static CompletableFuture<Void> sortByKeyAsync(long[] keys, Object values) {
        return Sort.byKey(keys, values).start();
    }

    /** Like {@link #sortByKey(int[], Object)}. */
    public static void sortByKey(float[] keys, Object values) {
        Sort.byKey(keys, values).run();
    }

    /** Starts {@link #sortByKey(float[], Object)}. */
    public static CompletableFuture<Void> sortByKeyAsync(float[] keys, Object values) {
        return Sort.byKey(keys, values).start();
    }

    /** Like {@link #sortByKey(int[], Object)}. */
    public static void sortByKey(double[] keys, Object values) {
        Sort.byKey(keys, values).run();
    }

    /** Starts {@link #sortByKey(double[], Object)}. */
    public static CompletableFuture<Void> sortByKeyAsync(double[] keys, Object values) {
        return Sort.byKey(keys, values).start();
    }

    private static void launch(ForEach loop, Range range) {
        Engine.CALLS.execute(loop, "run", range, 1);
    }

    private static CompletableFuture<Void> start(ForEach loop, Range range) {
        return Engine.CALLS.executeAsync(loop, "run", range, 1);
    }
}
