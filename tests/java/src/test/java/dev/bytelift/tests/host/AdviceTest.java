package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.DeviceException;
import dev.bytelift.Parallel;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A refusal names the user's line and the library call, and code that follows its advice runs. */
class AdviceTest {
    private static final int ITEMS = 8;

    private final long[] results = new long[ITEMS];

    private static void assertRefused(String call, String advice, IntConsumer body) {
        String message = assertThrows(DeviceException.class, () -> Parallel.forEach(ITEMS, body)).getMessage();
        assertTrue(message.matches("(?s)AdviceTest.java:\\d+: error: [^\n]*" + call + ".*help: .*" + advice + ".*"),
                message);
    }

    private void assertRuns(IntToLongFunction function) {
        Parallel.forEach(ITEMS, i -> results[i] = function.applyAsLong(i));
        assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(function).toArray(), results);
    }

    @Test
    void randomNumbers() {
        ThreadLocalRandom fromHost = ThreadLocalRandom.current();
        assertRefused("ThreadLocalRandom", "SplittableRandom", i -> results[i] = ThreadLocalRandom.current().nextInt());
        assertRefused("ThreadLocalRandom", "SplittableRandom", i -> results[i] = fromHost.nextInt());
        assertRefused("Math.random", "SplittableRandom", i -> results[i] = (long) Math.random());
        assertRuns(i -> new SplittableRandom(42 + i).nextInt());
    }

    @Test
    void exactNumbers() {
        assertRefused("BigDecimal", "multiplyExact",
                i -> results[i] = new BigDecimal(i * 0.1).multiply(BigDecimal.TEN).longValue());
        assertRuns(i -> Math.multiplyExact(i, 10L));
    }

    @Test
    void sharedCounters() {
        LongAdder adder = new LongAdder();
        assertRefused("LongAdder", "AtomicLong", i -> adder.add(i));
        AtomicLong total = new AtomicLong();
        Parallel.forEach(ITEMS, i -> total.addAndGet(i));
        assertEquals(28, total.get());
    }

    private static int withOwnArrays(int n) {
        int[] own = {n};
        return n < 2 ? n : withOwnArrays(n - 1) + own[0];
    }

    private static int withOneArray(int n, int[] shared) {
        shared[n] = n;
        return n < 2 ? n : withOneArray(n - 1, shared) + shared[n];
    }

    @Test
    void arraysInARecursion() {
        assertRefused("recursive", "pass it down", i -> results[i] = withOwnArrays(i));
        assertRuns(i -> withOneArray(i, new int[ITEMS]));
    }

    @Test
    void codeOnARarePathIsNotRefusedHoweverLarge() {
        assertRuns(i -> results[i] < 0 ? new BigDecimal(i * 0.1).sqrt(MathContext.DECIMAL64).longValue()
                : results[i] == -5 ? String.format("%d", i).split("-").length : i);
    }
}
