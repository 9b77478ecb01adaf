package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Parallel;
import dev.bytelift.internal.host.Entry;
import dev.bytelift.internal.host.Untranslatable;
import dev.bytelift.internal.threads.ForEach;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
    private final int[] field = new int[3];

    private void store(int i) {
        field[i] = 10 + i;
    }

    @Test
    void loopsRunOverALineAndARectangle() {
        int[] line = new int[101];
        Parallel.forEach(line.length, i -> line[i] += i * i);
        assertArrayEquals(IntStream.range(0, 101).map(i -> i * i).toArray(), line);
        int[][] image = new int[2][3];
        Parallel.forEach(3, 2, (x, y) -> image[y][x] += 10 * y + x);
        assertArrayEquals(new int[][] {{0, 1, 2}, {10, 11, 12}}, image);
    }

    @Test
    void aBodyMayBeAMethodReferenceASerialisableLambdaOrAClass() {
        Parallel.forEach(3, this::store);
        int[] data = field;
        IntUnaryOperator twice = x -> 2 * x;
        Parallel.forEach(3, (IntConsumer & Serializable) i -> data[i] = twice.applyAsInt(data[i]));
        Parallel.forEach(3, new IntConsumer() {
            @Override
            public void accept(int i) {
                data[i]++;
            }
        });
        assertArrayEquals(new int[] {21, 23, 25}, field);
    }

    @Test
    void twoLambdasWithOneTargetStayApart() {
        int[] out = new int[1];
        IntUnaryOperator one = Integer::bitCount;
        IntUnaryOperator other = Integer::bitCount;
        Parallel.forEach(1, i -> out[i] = one.applyAsInt(i + 7) + other.applyAsInt(i + 3));
        assertEquals(5, out[0]);
    }

    @Test
    void eachLambdaKeepsTranslationsOfItsOwn() throws Untranslatable {
        List<IntConsumer> bodies = List.of(i -> field[i] = 1, i -> field[i] = 2, i -> field[i] = 3);
        Entry entry = Entry.of(ForEach.Line.class, "run");
        for (int round = 0; round < 3; round++) {
            for (IntConsumer body : bodies) {
                Object loop = new ForEach.Line(body);
                entry.bind(loop);
                assertEquals(1, entry.translationCount(loop));
            }
        }
    }

    @Test
    void emptyAndBadLoopsRunNothing() {
        Parallel.forEach(0, this::store);
        Parallel.forEach(4, 0, (x, y) -> store(x));
        assertThrows(IllegalArgumentException.class, () -> Parallel.forEach(-1, this::store));
        assertThrows(NullPointerException.class, () -> Parallel.forEach(1, null));
        assertArrayEquals(new int[3], field);
    }

    @Test
    void aRefusedLoopWarnsOnceAndRunsOnJvmThreads() {
        Set<String> visited = ConcurrentHashMap.newKeySet();
        String log = Console.withFallback(() -> {
            for (int round = 0; round < 3; round++) {
                Parallel.forEach(7, 5, (x, y) -> visited.add(Thread.currentThread().isAlive() + " " + x + " " + y));
            }
        });
        assertEquals(35, visited.size());
        assertTrue(visited.contains("true 6 4"));
        assertEquals(1, Console.warnings(log), log);
        assertTrue(log.contains("ParallelTest.java:"), log);
    }
}
