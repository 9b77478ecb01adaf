package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReductionTest {
    private static float pairwiseSum(float[] values, int first, int width) {
        int half = width / 2;
        if (width == 1) {
            return values[first];
        }
        float left = pairwiseSum(values, first, half);
        return first + half < values.length ? left + pairwiseSum(values, first + half, half) : left;
    }

    private static float pairwiseSum(float[] values) {
        return values.length == 0 ? 0 : pairwiseSum(values, 0, 1 << 30);
    }

    @ParameterizedTest
    @EnumSource
    void anOperatorNeedNotCommuteAndTheIdentityComesFirstOnce(Form form) {
        form.forEachSize(size -> {
            long[] maps = Data.maps(size);
            long start = 7L << 32 | 5;
            assertEquals(Arrays.stream(maps).reduce(start, Data::compose),
                    Parallel.reduceLong(size, start, i -> maps[i], Data::compose), "size " + size);
        });
    }

    @ParameterizedTest
    @EnumSource
    void floatsAreAddedPairwiseEverywhere(Form form) {
        IntConsumer check = size -> {
            float[] values = Data.floats(size);
            assertEquals(pairwiseSum(values), Parallel.sum(values), "size " + size);
        };
        form.forEachSize(check);
        form.run(() -> check.accept(3_000_017));
    }

    @ParameterizedTest
    @EnumSource
    void aLambdaThrowsTheJvmsException(Form form) {
        int[] values = new int[9000];
        form.run(() -> {
            ArrayIndexOutOfBoundsException thrown = assertThrows(ArrayIndexOutOfBoundsException.class,
                    () -> Parallel.reduceInt(9001, 0, i -> values[i], Integer::sum));
            assertEquals("Index 9000 out of bounds for length 9000", thrown.getMessage());
            assertEquals("ReductionTest.java", thrown.getStackTrace()[0].getFileName());
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void theLongestRangeHasEveryIndexOnce(Form form) {
        int size = Integer.MAX_VALUE;
        form.run(() -> assertEquals((size - 1L) * size / 2, Parallel.reduceLong(size, 0, i -> i, Long::sum)));
    }

    @Test
    void lambdasOfEachType() {
        float[] floats = Data.floats(10_007);
        assertEquals(pairwiseSum(floats), Parallel.reduceFloat(floats.length, 0, i -> floats[i], Float::sum));
        assertEquals(1 + 0.25 * 999 * 1000, Parallel.reduceDouble(1000, 1, i -> i * 0.5, Double::sum));
        assertEquals(IntStream.range(0, 777).map(i -> i * i).reduce(0, (a, b) -> a ^ b),
                Parallel.reduceInt(777, 0, i -> i * i, (a, b) -> a ^ b));
    }

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void theFirstExtremeWinsAndANaNBeatsAll(Form form) {
        form.forEachSize(size -> {
            double[] coarse = Arrays.stream(Data.doubles(size)).map(value -> Math.rint(value * 0.7)).toArray();
            for (double[] values : List.of(Data.doubles(size), coarse, Data.doublesWithSpecials(size))) {
                float[] floats = Data.toFloats(values);
                float least = (float) Arrays.stream(values).min().orElse(0);
                double greatest = Arrays.stream(values).max().orElse(0);
                assertEquals(firstWhere(size, i -> Float.compare(floats[i], least) == 0), Parallel.indexOfMin(floats));
                assertEquals(firstWhere(size, i -> Double.compare(values[i], greatest) == 0),
                        Parallel.indexOfMaxAsync(values).join());
            }
        });
    }

    /** These share their kernels with the tests above, so JVM threads do for all types. */
    @Test
    void summariesOfEachType() {
        Form.JVM.forEachSize(size -> {
            int[] ints = Data.ints(size);
            long[] longs = Data.longs(size);
            double[] doubles = Arrays.stream(Data.ints(size, 99)).mapToDouble(value -> value - 50).toArray();
            float[] floats = Data.toFloats(doubles);
            double least = Arrays.stream(doubles).min().orElse(Double.POSITIVE_INFINITY);
            double greatest = Arrays.stream(doubles).max().orElse(Double.NEGATIVE_INFINITY);
            int[] intBounds = {Parallel.min(ints), Parallel.max(ints)};
            long[] longBounds = {Parallel.min(longs), Parallel.max(longs)};
            assertEquals(Arrays.stream(ints).sum(), Parallel.sum(ints));
            assertEquals(Arrays.stream(longs).sum(), Parallel.sum(longs));
            assertEquals(Arrays.stream(doubles).sum(), Parallel.sum(doubles));
            assertEquals(Arrays.stream(ints).min().orElse(Integer.MAX_VALUE), intBounds[0]);
            assertEquals(Arrays.stream(ints).max().orElse(Integer.MIN_VALUE), intBounds[1]);
            assertEquals(Arrays.stream(longs).min().orElse(Long.MAX_VALUE), longBounds[0]);
            assertEquals(Arrays.stream(longs).max().orElse(Long.MIN_VALUE), longBounds[1]);
            assertArrayEquals(new double[] {least, least, greatest, greatest}, new double[] {Parallel.min(floats),
                Parallel.min(doubles), Parallel.max(floats), Parallel.max(doubles)});
            assertEquals(firstWhere(size, i -> ints[i] == intBounds[0]), Parallel.indexOfMin(ints));
            assertEquals(firstWhere(size, i -> ints[i] == intBounds[1]), Parallel.indexOfMax(ints));
            assertEquals(firstWhere(size, i -> longs[i] == longBounds[0]), Parallel.indexOfMin(longs));
            assertEquals(firstWhere(size, i -> longs[i] == longBounds[1]), Parallel.indexOfMax(longs));
            assertEquals(firstWhere(size, i -> doubles[i] == least), Parallel.indexOfMin(doubles));
            assertEquals(firstWhere(size, i -> floats[i] == greatest), Parallel.indexOfMax(floats));
        });
    }

    @Test
    void minAndMaxFollowMath() {
        assertEquals(-0.0f, Parallel.min(new float[] {0.0f, -0.0f, 3}));
        assertEquals(Float.NaN, Parallel.min(new float[] {1, Float.NaN, 0}));
        assertEquals(0.0, Parallel.max(new double[] {-0.0, 0.0, -3}));
    }

    private static int firstWhere(int size, IntPredicate test) {
        return IntStream.range(0, size).filter(test).findFirst().orElse(-1);
    }
}
