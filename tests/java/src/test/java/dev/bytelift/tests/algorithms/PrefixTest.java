package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PrefixTest {
    @ParameterizedTest
    @EnumSource
    void agreesWithTheJdkForAnOperatorThatDoesNotCommute(Form form) {
        form.forEachSize(size -> {
            long[] maps = Data.maps(size);
            long[] expected = maps.clone();
            Arrays.parallelPrefix(expected, Data::compose);
            Parallel.prefix(maps, Data::compose);
            assertArrayEquals(expected, maps, "size " + size);
        });
    }

    /** The last size is the first with several tiles in a chunk. */
    @Test
    void floatsHaveTheSameBitsEverywhere() {
        IntStream.concat(Arrays.stream(Form.SIZES), IntStream.of((1 << 24) + 4099)).forEach(size -> {
            float[] values = Data.floats(size);
            List<float[]> results = Stream.of(Form.values()).map(form -> {
                float[] sums = values.clone();
                form.run(() -> Parallel.prefix(sums, Float::sum));
                return sums;
            }).toList();
            assertArrayEquals(results.get(0), results.get(1), "size " + size);
            assertArrayEquals(results.get(0), results.get(2), "size " + size);
            double exact = 0;
            for (int index = 0; index < size; index++) {
                exact += values[index];
                assertEquals(exact, results.get(0)[index], 0.01);
            }
        });
    }

    @Test
    void doubles() {
        double[] values = Data.doubles(10_001);
        double[] expected = values.clone();
        Arrays.parallelPrefix(expected, Math::max);
        Parallel.prefixAsync(values, Math::max).join();
        assertArrayEquals(expected, values);
    }

    @ParameterizedTest
    @EnumSource
    void theOperatorSeesOnlyRealValuesAndMayThrow(Form form) {
        IntBinaryOperator positiveSum = (a, b) -> {
            if (a <= 0 || b <= 0) {
                throw new IllegalArgumentException("not positive");
            }
            return a + b;
        };
        int[] ones = new int[9001];
        Arrays.fill(ones, 1);
        form.run(() -> {
            Parallel.prefix(ones, positiveSum);
            assertArrayEquals(IntStream.rangeClosed(1, ones.length).toArray(), ones);
            ones[5000] = 0;
            int[] before = ones.clone();
            assertEquals("not positive",
                    assertThrows(IllegalArgumentException.class, () -> Parallel.prefix(ones, positiveSum))
                            .getMessage());
            assertArrayEquals(before, ones);
        });
    }
}
