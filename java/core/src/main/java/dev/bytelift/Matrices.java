package dev.bytelift;

import dev.bytelift.internal.algorithms.Loop;
import dev.bytelift.internal.algorithms.MatrixProduct;
import dev.bytelift.internal.algorithms.MatrixVectorProduct;
import dev.bytelift.internal.algorithms.Operator;
import dev.bytelift.internal.algorithms.Summaries;
import dev.bytelift.internal.algorithms.Transposition;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/**
 * Products, transposition and element-wise maths on flat row-major arrays.
 *
 * <p>Calls behave like those of {@link Parallel}. Each array must have exactly the elements that its dimensions say,
 * and an output may be an input only for {@code map}. Otherwise an {@link IllegalArgumentException} is thrown before
 * anything runs.
 */
public final class Matrices {
    private Matrices() {
    }

    /**
     * Sets the m x n matrix {@code c} to the product of {@code a}, m x k, and {@code b}, k x n. The result has the bits
     * of the plain loop, unless the property {@code bytelift.fastMath} is set.
     */
    public static void multiply(float[] a, float[] b, float[] c, int m, int n, int k) {
        new MatrixProduct(a, b, c, m, n, k).run();
    }

    /** Starts {@link #multiply(float[], float[], float[], int, int, int)}. */
    public static CompletableFuture<Void> multiplyAsync(float[] a, float[] b, float[] c, int m, int n, int k) {
        return new MatrixProduct(a, b, c, m, n, k).start();
    }

    /**
     * Sets the m x n matrix {@code c} to the product of {@code a}, m x k, and {@code b}, k x n. The result has the bits
     * of the plain loop, unless the property {@code bytelift.fastMath} is set.
     */
    public static void multiply(double[] a, double[] b, double[] c, int m, int n, int k) {
        new MatrixProduct(a, b, c, m, n, k).run();
    }

    /** Starts {@link #multiply(double[], double[], double[], int, int, int)}. */
    public static CompletableFuture<Void> multiplyAsync(double[] a, double[] b, double[] c, int m, int n, int k) {
        return new MatrixProduct(a, b, c, m, n, k).start();
    }

    /** Sets {@code y} to the product of the matrix {@code a} and the vector {@code x}, as the plain loop does. */
    public static void multiplyVector(float[] a, float[] x, float[] y, int rows, int columns) {
        new MatrixVectorProduct(a, x, y, rows, columns).run();
    }

    /** Starts {@link #multiplyVector(float[], float[], float[], int, int)}. */
    public static CompletableFuture<Void> multiplyVectorAsync(float[] a, float[] x, float[] y, int rows, int columns) {
        return new MatrixVectorProduct(a, x, y, rows, columns).start();
    }

    /** Sets {@code y} to the product of the matrix {@code a} and the vector {@code x}, as the plain loop does. */
    public static void multiplyVector(double[] a, double[] x, double[] y, int rows, int columns) {
        new MatrixVectorProduct(a, x, y, rows, columns).run();
    }

    /** Starts {@link #multiplyVector(double[], double[], double[], int, int)}. */
    public static CompletableFuture<Void> multiplyVectorAsync(double[] a, double[] x, double[] y, int rows,
            int columns) {
        return new MatrixVectorProduct(a, x, y, rows, columns).start();
    }

    /** {@return the sum of the products of the elements, in the order of {@link Parallel#reduceFloat}} */
    public static float dot(float[] a, float[] b) {
        return Summaries.dot(a, b).run();
    }

    /** Starts {@link #dot(float[], float[])}. */
    public static CompletableFuture<Float> dotAsync(float[] a, float[] b) {
        return Summaries.dot(a, b).start();
    }

    /** {@return the sum of the products of the elements, in the order of {@link Parallel#reduceDouble}} */
    public static double dot(double[] a, double[] b) {
        return Summaries.dot(a, b).run();
    }

    /** Starts {@link #dot(double[], double[])}. */
    public static CompletableFuture<Double> dotAsync(double[] a, double[] b) {
        return Summaries.dot(a, b).start();
    }

    /** Sets {@code out}, columns x rows, to the transpose of {@code a}, rows x columns. */
    public static void transpose(float[] a, float[] out, int rows, int columns) {
        new Transposition(a, out, rows, columns).run();
    }

    /** Starts {@link #transpose(float[], float[], int, int)}. */
    public static CompletableFuture<Void> transposeAsync(float[] a, float[] out, int rows, int columns) {
        return new Transposition(a, out, rows, columns).start();
    }

    /** Sets {@code out}, columns x rows, to the transpose of {@code a}, rows x columns. */
    public static void transpose(double[] a, double[] out, int rows, int columns) {
        new Transposition(a, out, rows, columns).run();
    }

    /** Starts {@link #transpose(double[], double[], int, int)}. */
    public static CompletableFuture<Void> transposeAsync(double[] a, double[] out, int rows, int columns) {
        return new Transposition(a, out, rows, columns).start();
    }

    /** Sets each {@code out[i]} to the operator's result for {@code a[i]}. */
    public static void map(float[] a, float[] out, Parallel.FloatUnaryOperator operator) {
        Loop.map(a, out, Operator.ofFloat(operator)).run();
    }

    /** Starts {@link #map(float[], float[], Parallel.FloatUnaryOperator)}. */
    public static CompletableFuture<Void> mapAsync(float[] a, float[] out, Parallel.FloatUnaryOperator operator) {
        return Loop.map(a, out, Operator.ofFloat(operator)).start();
    }

    /** Sets each {@code out[i]} to the operator's result for {@code a[i]} and {@code b[i]}. */
    public static void map(float[] a, float[] b, float[] out, Parallel.FloatBinaryOperator operator) {
        Loop.mapPairs(a, b, out, Operator.ofFloats(operator)).run();
    }

    /** Starts {@link #map(float[], float[], float[], Parallel.FloatBinaryOperator)}. */
    public static CompletableFuture<Void> mapAsync(float[] a, float[] b, float[] out,
            Parallel.FloatBinaryOperator operator) {
        return Loop.mapPairs(a, b, out, Operator.ofFloats(operator)).start();
    }

    /** Sets each {@code out[i]} to the operator's result for {@code a[i]} and {@code b}. */
    public static void map(float[] a, float b, float[] out, Parallel.FloatBinaryOperator operator) {
        Loop.mapWith(a, b, out, Operator.ofFloats(operator)).run();
    }

    /** Starts {@link #map(float[], float, float[], Parallel.FloatBinaryOperator)}. */
    public static CompletableFuture<Void> mapAsync(float[] a, float b, float[] out,
            Parallel.FloatBinaryOperator operator) {
        return Loop.mapWith(a, b, out, Operator.ofFloats(operator)).start();
    }

    /** Sets each {@code out[i]} to the operator's result for {@code a[i]}. */
    public static void map(double[] a, double[] out, DoubleUnaryOperator operator) {
        Loop.map(a, out, Operator.ofDouble(operator)).run();
    }

    /** Starts {@link #map(double[], double[], DoubleUnaryOperator)}. */
    public static CompletableFuture<Void> mapAsync(double[] a, double[] out, DoubleUnaryOperator operator) {
        return Loop.map(a, out, Operator.ofDouble(operator)).start();
    }

    /** Sets each {@code out[i]} to the operator's result for {@code a[i]} and {@code b[i]}. */
    public static void map(double[] a, double[] b, double[] out, DoubleBinaryOperator operator) {
        Loop.mapPairs(a, b, out, Operator.ofDoubles(operator)).run();
    }

    /** Starts {@link #map(double[], double[], double[], DoubleBinaryOperator)}. */
    public static CompletableFuture<Void> mapAsync(double[] a, double[] b, double[] out,
            DoubleBinaryOperator operator) {
        return Loop.mapPairs(a, b, out, Operator.ofDoubles(operator)).start();
    }

    /** Sets each {@code out[i]} to the operator's result for {@code a[i]} and {@code b}. */
    public static void map(double[] a, double b, double[] out, DoubleBinaryOperator operator) {
        Loop.mapWith(a, b, out, Operator.ofDoubles(operator)).run();
    }

    /** Starts {@link #map(double[], double, double[], DoubleBinaryOperator)}. */
    public static CompletableFuture<Void> mapAsync(double[] a, double b, double[] out, DoubleBinaryOperator operator) {
        return Loop.mapWith(a, b, out, Operator.ofDoubles(operator)).start();
    }
}
