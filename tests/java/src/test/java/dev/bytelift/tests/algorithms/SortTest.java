package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Parallel;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SortTest {
    @ParameterizedTest
    @EnumSource
    void ints(Form form) {
        form.forEachSize(size -> {
            for (int[] values : List.of(Data.ints(size), Data.ints(size, 3),
                    IntStream.range(0, size).map(i -> Integer.MIN_VALUE + 2 - i).toArray())) {
                int[] expected = values.clone();
                Arrays.sort(expected);
                Parallel.sort(values);
                assertArrayEquals(expected, values, "size " + size);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void doublesWithNaNsAndSignedZeros(Form form) {
        form.forEachSize(size -> {
            double[] values = Data.doublesWithSpecials(size);
            double[] expected = values.clone();
            Arrays.sort(expected);
            long payloads = Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).sum();
            Parallel.sortAsync(values).join();
            assertArrayEquals(expected, values, "size " + size);
            assertEquals(payloads, Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).sum());
        });
    }

    @Test
    void longsAndFloats() {
        long[] longs = Data.longs(100_003);
        float[] floats = Data.toFloats(Data.doublesWithSpecials(100_003));
        long[] sortedLongs = longs.clone();
        float[] sortedFloats = floats.clone();
        Arrays.sort(sortedLongs);
        Arrays.sort(sortedFloats);
        Parallel.sort(longs);
        Parallel.sort(floats);
        assertArrayEquals(sortedLongs, longs);
        assertArrayEquals(sortedFloats, floats);
    }

    @ParameterizedTest
    @EnumSource
    void equalKeysKeepTheirOrder(Form form) {
        form.forEachSize(size -> {
            float[] keys = Data.toFloats(
                    Arrays.stream(Data.doublesWithSpecials(size)).map(key -> Math.rint(key * 50) / 7).toArray());
            float[] original = keys.clone();
            long[] values = LongStream.range(0, size).toArray();
            long[] expected = IntStream.range(0, size).boxed().sorted(Comparator.comparing(i -> original[i]))
                    .mapToLong(i -> i).toArray();
            Parallel.sortByKey(keys, values);
            assertArrayEquals(expected, values, "size " + size);
            Arrays.sort(original);
            assertArrayEquals(original, keys);
        });
    }

    @Test
    void keysMayBeTheirOwnValues() {
        int[] keys = {3, 1, 2};
        Parallel.sortByKey(keys, keys);
        assertArrayEquals(new int[] {1, 2, 3}, keys);
    }
}
