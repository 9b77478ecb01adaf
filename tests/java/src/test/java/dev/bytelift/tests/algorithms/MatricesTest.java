package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Matrices;
import dev.bytelift.Parallel;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MatricesTest {
    private static final int[][] SHAPES =
        {{0, 0}, {0, 5}, {5, 0}, {1, 1}, {1, 1000}, {1003, 3}, {16, 17}, {64, 128}, {65, 63}, {131, 517}};

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void aProductHasTheBitsOfThePlainLoop(Form form) {
        form.run(() -> {
            for (int[] shape : new int[][] {{67, 1031, 19}, {0, 3, 4}, {3, 0, 4}, {3, 4, 0}, {1, 1, 1}}) {
                int m = shape[0];
                int n = shape[1];
                int k = shape[2];
                float[] a = Data.floats(m * k);
                float[] b = Data.floats(k * n);
                float[] c = Data.floats(m * n);
                float[] expected = new float[m * n];
                for (int index = 0; index < m * n; index++) {
                    for (int step = 0; step < k; step++) {
                        expected[index] += a[index / n * k + step] * b[step * n + index % n];
                    }
                }
                Matrices.multiply(a, b, c, m, n, k);
                assertArrayEquals(expected, c, Arrays.toString(shape));
            }
            double[] square = {1, 2, 3, 4};
            double[] product = new double[4];
            Matrices.multiplyAsync(square, square, product, 2, 2, 2).join();
            assertArrayEquals(new double[] {7, 10, 15, 22}, product);
        });
    }

    @ParameterizedTest
    @EnumSource
    void transposes(Form form) {
        form.run(() -> Stream.of(SHAPES).forEach(shape -> {
            int rows = shape[0];
            int columns = shape[1];
            float[] a = Data.floats(rows * columns);
            float[] expected = new float[a.length];
            for (int index = 0; index < a.length; index++) {
                expected[index % columns * rows + index / columns] = a[index];
            }
            float[] out = new float[a.length];
            Matrices.transpose(a, out, rows, columns);
            assertArrayEquals(expected, out, Arrays.toString(shape));
        }));
    }

    @ParameterizedTest
    @EnumSource
    void aMatrixTimesAVectorHasTheBitsOfThePlainLoop(Form form) {
        form.run(() -> Stream.of(SHAPES).forEach(shape -> {
            int rows = shape[0];
            int columns = shape[1];
            double[] a = Data.doubles(rows * columns);
            double[] x = Data.doubles(columns);
            double[] expected = new double[rows];
            for (int index = 0; index < a.length; index++) {
                expected[index / columns] += a[index] * x[index % columns];
            }
            double[] y = Data.doubles(rows);
            Matrices.multiplyVector(a, x, y, rows, columns);
            assertArrayEquals(expected, y, Arrays.toString(shape));
        }));
    }

    @Test
    void aDotProductIsTheSumOfTheProducts() {
        float[] a = Data.floats(10_007);
        float[] squares = new float[a.length];
        for (int index = 0; index < a.length; index++) {
            squares[index] = a[index] * a[index];
        }
        assertEquals(Parallel.sum(squares), Matrices.dot(a, a.clone()));
        assertEquals(0, Matrices.dot(new float[0], new float[0]));
    }

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void elementWiseMaths(Form form) {
        form.run(() -> {
            double[] a = Data.doubles(1001);
            double[] roots = new double[a.length];
            Matrices.map(a, roots, Math::sqrt);
            assertArrayEquals(Arrays.stream(a).map(Math::sqrt).toArray(), roots);

            float[] floats = {1, 2, 3};
            float[] out = {10, 20, 30};
            Matrices.map(out, floats, out, (p, q) -> p - q);
            assertArrayEquals(new float[] {9, 18, 27}, out);
            Matrices.mapAsync(floats, 3, out, (p, q) -> p / q).join();
            assertArrayEquals(new float[] {1f / 3, 2f / 3, 1}, out);
        });
    }

    /** These share their kernels with the tests above. */
    @Test
    void theOtherType() {
        Form.JVM.run(() -> {
            double[] doubles = new double[6];
            Matrices.transpose(new double[] {1, 2, 3, 4, 5, 6}, doubles, 2, 3);
            assertArrayEquals(new double[] {1, 4, 2, 5, 3, 6}, doubles);
            assertEquals(91, Matrices.dot(doubles, doubles));
            Matrices.map(doubles, doubles, doubles, Double::sum);
            Matrices.map(doubles, 7, doubles, Math::min);
            assertArrayEquals(new double[] {2, 7, 4, 7, 6, 7}, doubles);
            float[] floats = new float[2];
            Matrices.multiplyVector(new float[] {1, 2, 3, 4}, new float[] {1, -2}, floats, 2, 2);
            Matrices.map(floats, floats, Math::abs);
            assertArrayEquals(new float[] {3, 5}, floats);
        });
    }
}
