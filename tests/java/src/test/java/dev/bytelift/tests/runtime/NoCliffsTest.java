package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.DeviceScope;
import dev.bytelift.Parallel;
import dev.bytelift.internal.host.Entry;
import dev.bytelift.internal.host.Untranslatable;
import dev.bytelift.internal.threads.ForEach;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is costly is done once, however many lambdas, sizes, rows or objects there are. */
class NoCliffsTest {
    private static final int ROWS = 5000;

    private static ForEach loopOf(int[] data, IntUnaryOperator operator) {
        return new ForEach.Line(i -> data[i] = operator.applyAsInt(data[i]));
    }

    @Test
    void aHelperKeepsATranslationForEachLambda() throws Untranslatable {
        List<IntUnaryOperator> simple = List.of(
                v -> v + 1, v -> v + 2, v -> v + 3, v -> v + 4, v -> v + 5, v -> v + 6, v -> v + 7,
                v -> v + 8, v -> v + 9, v -> v + 10, v -> v + 11, v -> v + 12, v -> v + 13, v -> v + 14,
                v -> v + 15, v -> v + 16, v -> v + 17, v -> v + 18, v -> v + 19, v -> v + 20, v -> v + 21,
                v -> v + 22, v -> v + 23, v -> v + 24);
        int[] data = new int[10];
        List<ForEach> loops = new ArrayList<>();
        for (IntUnaryOperator first : simple) {
            loops.add(loopOf(data, first));
            for (IntUnaryOperator second : simple.subList(0, 4)) {
                loops.add(loopOf(data, v -> second.applyAsInt(first.applyAsInt(v))));
            }
        }
        Entry entry = Entry.of(ForEach.Line.class, "run");
        for (int round = 0; round < 3; round++) {
            for (ForEach loop : loops) {
                entry.bind(loop);
            }
            assertEquals(loops.size(), entry.translationCount(loops.get(0)));
        }
    }

    @Test
    @Tag("once")
    void sizesThatKeepChangingCauseFewBuilds() {
        String output = new ChildJvm(Sizes.class).layer("showLaunches=1").with("-Dbytelift.cache=off").run();
        assertTrue(ChildJvm.count(output, "program from source") <= 8, output);
        assertTrue(output.lines().filter(line -> line.contains("in groups of")).distinct().count() <= 10, output);
    }

    static final class Sizes {
        public static void main(String[] arguments) {
            for (int size = 1; size < 1500; size++) {
                int length = size;
                int[] data = new int[size];
                Parallel.forEach(size, i -> data[i] = length - i);
                assertEquals(1, data[size - 1]);
            }
        }
    }

    private static void bump(int[][] rows) {
        Parallel.forEach(rows.length, i -> rows[i][0] += i);
    }

    private static int[][] rows(boolean isJagged) {
        return IntStream.range(0, ROWS).mapToObj(row -> new int[isJagged ? 1 + row % 3 : 2]).toArray(int[][]::new);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsInAScopeMoveOnceAndKeepTheirMeaning(boolean isJagged) {
        int[][] rows = rows(isJagged);
        int[] fifth = rows[5];
        int[] sixth = rows[6];
        try (DeviceScope scope = DeviceScope.keep(rows)) {
            bump(rows);
            bump(rows);
            assertMoved(0, 0, () -> bump(rows));
            scope.get(fifth);
            scope.get(rows, 7, 2);
            assertEquals(List.of(15, 0, 21, 24), List.of(fifth[0], sixth[0], rows[7][0], rows[8][0]));
            fifth[0] = 100;
            scope.put(fifth);
            bump(rows);
            rows[5] = sixth;
            rows[6] = fifth;
            bump(rows);
            assertOnDevice(new Increment(fifth).execute(1));
            bump(rows);
        }
        assertEquals(List.of(118, 34, 6 * (ROWS - 1)), List.of(fifth[0], sixth[0], rows[ROWS - 1][0]));
    }

    @Test
    void scopesOverTheSameRowsMayOverlapInAnyWay() {
        int[][] rows = rows(false);
        int[][] half = Arrays.copyOf(rows, ROWS / 2);
        DeviceScope first = DeviceScope.keep(rows);
        bump(rows);
        DeviceScope same = DeviceScope.keep(rows);
        bump(rows);
        same.close();
        DeviceScope part = DeviceScope.keep(half);
        bump(half);
        first.close();
        bump(half);
        assertEquals(3, rows[1][0]);
        part.close();
        assertEquals(List.of(4, 2 * (ROWS - 1)), List.of(rows[1][0], rows[ROWS - 1][0]));
    }

    private static final class Body {
        final float mass;
        float speed;

        Body(float mass) {
            this.mass = mass;
        }
    }

    @Test
    void objectsInAScopeTravelOnlyWhenTheyChange() {
        Body[] bodies = IntStream.range(0, ROWS).mapToObj(Body::new).toArray(Body[]::new);
        float[] momenta = new float[ROWS];
        Runnable loop = () -> Parallel.forEach(ROWS, i -> momenta[i] = bodies[i].mass * bodies[i].speed);
        try (DeviceScope scope = DeviceScope.keepAll(bodies, momenta)) {
            loop.run();
            loop.run();
            assertMoved(0, 0, loop);
            bodies[3].speed = 2;
            loop.run();
            scope.get(momenta);
            assertEquals(6, momenta[3]);
            bodies[4] = bodies[3];
            loop.run();
            Parallel.forEach(3, i -> bodies[i].speed = 1);
            assertEquals(1, bodies[2].speed);
            loop.run();
        }
        assertArrayEquals(new float[] {0, 1, 2, 6, 6, 0}, Arrays.copyOf(momenta, 6));
    }
}
