package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** For each piece of advice, kernels that are given it and one that follows it. {@link AdviceTest} runs them. */
abstract class AdviceExamples {
    static final int ITEMS = 8;

    final long[] results = new long[ITEMS];
    final int[] values = {3, 1, 4, 1, 5, 9, 2, 6};
    private final List<Pair> pairs = new ArrayList<>();

    /** Each of {@code refused} has its cause, which is a pattern for the first line. */
    record Pair(String advice, Map<String, Executable> refused, Executable followed) {
    }

    record Point(int x, int y) {
    }

    static final class Box {
        int value;
        Box next;
    }

    /** Calls {@link #advice} for each piece. */
    abstract void addAll();

    final List<Pair> pairs() {
        addAll();
        return pairs;
    }

    void advice(String advice, String cause, Executable refused, Executable followed) {
        advice(advice, Map.of(cause, refused), followed);
    }

    void advice(String advice, Map<String, Executable> refused, Executable followed) {
        pairs.add(new Pair(advice, refused, followed));
    }

    /** Falling back is an error in these tests, and so is handing an item over. */
    Executable computes(IntToLongFunction function) {
        return () -> {
            Arrays.fill(results, -1);
            Parallel.forEach(ITEMS, i -> results[i] = function.applyAsLong(i));
            assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(function).toArray(), results);
        };
    }

    /** An effect comes first, so that the launch is refused before anything is built. */
    Executable tries(IntToLongFunction function) {
        return () -> Parallel.forEach(ITEMS, i -> {
            results[i]++;
            results[i] += function.applyAsLong(i);
        });
    }

    static Executable does(IntConsumer body) {
        return () -> Parallel.forEach(ITEMS, body);
    }

    static Executable gives(Object expected, IntConsumer body, Supplier<Object> actual) {
        return () -> {
            Parallel.forEach(ITEMS, body);
            assertEquals(expected, actual.get());
        };
    }
}
