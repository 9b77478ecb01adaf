package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Parallel;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Filters and histograms. */
class SelectionTest {
    @ParameterizedTest
    @EnumSource
    void aFilterKeepsTheOrderAndTheRestOfTheOutput(Form form) {
        form.forEachSize(size -> {
            int[] values = Data.ints(size, 100);
            for (int limit : new int[] {0, 1, 50, 100}) {
                IntPredicate isBelow = value -> value < limit;
                int[] expected = Arrays.stream(values).filter(isBelow).toArray();
                assertArrayEquals(expected, Parallel.filter(values, isBelow), "size " + size);
                int[] out = new int[size + 1];
                Arrays.fill(out, -1);
                assertEquals(expected.length, Parallel.filterAsync(values, out, isBelow).join());
                assertArrayEquals(expected, Arrays.copyOf(out, expected.length));
                assertTrue(Arrays.stream(out, expected.length, out.length).allMatch(value -> value == -1));
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aFilterOfDoubles(Form form) {
        double[] values = Data.doublesWithSpecials(200_003);
        form.run(() -> assertArrayEquals(Arrays.stream(values).filter(value -> !(value < 0)).toArray(),
                Parallel.filter(values, value -> !(value < 0))));
    }

    @Test
    void filtersOfLongsAndFloats() {
        Form.JVM.run(() -> {
            assertArrayEquals(new long[] {1L << 40}, Parallel.filter(new long[] {1, 1L << 40}, value -> value > 1));
            assertArrayEquals(new float[] {-0.5f}, Parallel.filter(new float[] {-0.5f, 2}, value -> value < 0));
        });
    }

    @ParameterizedTest
    @EnumSource
    void aHistogramAgreesWithThePlainLoop(Form form) {
        form.forEachSize(size -> {
            for (int bins : new int[] {1, 200, 20_011}) {
                int[] values = Data.ints(size, bins);
                int[] expected = new int[bins];
                Arrays.stream(values).forEach(value -> expected[value]++);
                assertArrayEquals(expected, Parallel.histogram(values, bins), size + " values in " + bins);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aHistogramReplacesTheCountsAndChecksItsBins(Form form) {
        int[] counts = {9, 9, 9};
        IntConsumer count = size -> Parallel.histogram(size, i -> i / 5000, counts);
        form.run(() -> {
            count.accept(10_001);
            assertArrayEquals(new int[] {5000, 5000, 1}, counts);
            count.accept(0);
            assertArrayEquals(new int[3], counts);
            assertEquals("Index 3 out of bounds for length 3",
                    assertThrows(ArrayIndexOutOfBoundsException.class, () -> count.accept(15_001)).getMessage());
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> Parallel.histogram(new int[] {0, -1}, 4));
            assertArrayEquals(new int[0], Parallel.histogram(new int[0], 0));
        });
    }
}
