package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.internal.host.Binding;
import dev.bytelift.internal.host.Entry;
import dev.bytelift.internal.host.Untranslatable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever a translation relied on may change before the next launch. */
class AssumptionsTest {
    @Test
    void everyAliasingOfThreeArraysGivesTheJvmsAnswer() {
        class Shuffle extends Kernel {
            int[] first;
            int[] second;
            int[] third;

            @Override
            public void run() {
                step(getGlobalId());
            }

            void step(int i) {
                first[i] += 1;
                second[i] *= 3;
                third[i] = first[i] + second[i] + third[i];
            }

            Shuffle over(int[][] arrays, int[] choice) {
                first = arrays[choice[0]];
                second = arrays[choice[1]];
                third = arrays[choice[2]];
                return this;
            }
        }
        Shuffle kernel = new Shuffle();
        int[][] patterns = {{0, 1, 2}, {0, 0, 2}, {0, 1, 0}, {0, 1, 1}, {1, 1, 1}, {2, 0, 1}, {2, 2, 0}, {0, 1, 2}};
        for (int[] pattern : patterns) {
            int[][] expected = {{1, 2}, {30, 40}, {500, 600}};
            int[][] actual = {{1, 2}, {30, 40}, {500, 600}};
            IntStream.range(0, 2).forEach(new Shuffle().over(expected, pattern)::step);
            OnDevice.execute(kernel.over(actual, pattern), 2);
            assertArrayEquals(expected, actual, Arrays.toString(pattern));
        }
        assertEquals(5, OnDevice.translations(kernel));
    }

    @Test
    void aFieldMayBecomeNullAndComeBack() {
        class Biased extends Kernel {
            final int[] out = new int[2];
            int[] bias;

            @Override
            public void run() {
                out[getGlobalId()] = bias == null ? -1 : bias[getGlobalId()];
            }
        }
        Biased kernel = new Biased();
        for (int round = 0; round < 3; round++) {
            kernel.bias = new int[] {round, 7};
            assertArrayEquals(new int[] {round, 7}, OnDevice.execute(kernel, 2).out);
            kernel.bias = null;
            assertArrayEquals(new int[] {-1, -1}, OnDevice.execute(kernel, 2).out);
        }
        assertEquals(2, OnDevice.translations(kernel));
    }

    @Test
    void aGridMayBecomeJaggedSharedOrHeldByRow() {
        class Bump extends Kernel {
            int[][] rows;
            int[] extra = {0};

            @Override
            public void run() {
                for (int[] row : rows) {
                    for (int i = 0; row != null && i < row.length; i++) {
                        row[i]++;
                    }
                }
                extra[0] *= 10;
            }
        }
        Bump kernel = new Bump();
        kernel.rows = new int[][] {{1, 2}, {3, 4}};
        assertArrayEquals(new int[][] {{2, 3}, {4, 5}}, OnDevice.execute(kernel, 1).rows);
        kernel.rows[1] = kernel.rows[0];
        assertArrayEquals(new int[][] {{4, 5}, {4, 5}}, OnDevice.execute(kernel, 1).rows);
        kernel.rows = new int[][] {{1}, null, {}, {2, 3, 4}};
        assertArrayEquals(new int[][] {{2}, null, {}, {3, 4, 5}}, OnDevice.execute(kernel, 1).rows);
        kernel.rows = new int[][] {{1, 2}, {3, 4}};
        kernel.extra = kernel.rows[1];
        assertArrayEquals(new int[][] {{2, 3}, {40, 5}}, OnDevice.execute(kernel, 1).rows);
    }

    @Test
    void aDeepGridMayRegroupItsRowsUnevenly() {
        class Measure extends Kernel {
            final int[][][][][] grid = new int[2][1][1][20][1];
            final int[] lengths = new int[2];

            @Override
            public void run() {
                int[][] rows = grid[getGlobalId()][0][0];
                lengths[getGlobalId()] = rows.length + rows[0][0];
            }
        }
        Measure kernel = new Measure();
        assertArrayEquals(new int[] {20, 20}, OnDevice.execute(kernel, 2).lengths);
        int[][] all = Arrays.copyOf(kernel.grid[0][0][0], 40);
        System.arraycopy(kernel.grid[1][0][0], 0, all, 20, 20);
        kernel.grid[0][0][0] = Arrays.copyOfRange(all, 0, 10);
        kernel.grid[1][0][0] = Arrays.copyOfRange(all, 10, 40);
        assertArrayEquals(new int[] {10, 30}, OnDevice.execute(kernel, 2).lengths);
    }

    @Test
    void aLoopOverSizesAndSeedsSettles() {
        class Fill extends Kernel {
            int[] out;
            int steps;
            long seed;
            float scale = 1;
            boolean negate;

            @Override
            public void run() {
                out[getGlobalId()] = value(getGlobalId());
            }

            int value(int i) {
                long x = seed + i;
                for (int step = 0; step < steps; step++) {
                    x = x * 31 + out.length;
                }
                return (int) (x % 1000 * scale) * (negate ? -1 : 1);
            }
        }
        Fill kernel = new Fill();
        for (int round = 0; round < 40; round++) {
            // Each value starts changing in a different round.
            kernel.out = new int[1 + round];
            kernel.seed = round / 3;
            kernel.steps = 2 + round / 6;
            kernel.scale = 1 + round / 9;
            kernel.negate = round / 13 % 2 == 1;
            OnDevice.execute(kernel, kernel.out.length);
            assertArrayEquals(IntStream.rangeClosed(0, round).map(kernel::value).toArray(), kernel.out);
        }
        assertTrue(OnDevice.translations(kernel) <= 3, OnDevice.translations(kernel) + " translations");
    }

    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        @Override
        public int area() {
            return side * side;
        }
    }

    record Box(int width, int height) implements Shape {
        @Override
        public int area() {
            return width * height;
        }
    }

    record HostOnly(int size) implements Shape {
        @Override
        public int area() {
            return Thread.currentThread().isAlive() ? size : 0;
        }
    }

    abstract static class Areas extends Kernel {
        final int[] out = new int[2];
        Shape[] shapes;

        @Override
        public void run() {
            Shape shape = shapes[getGlobalId()];
            out[getGlobalId()] = shape == null ? -1 : shape.area();
        }

        int[] of(Shape... two) {
            shapes = two;
            return OnDevice.execute(this, 2).out;
        }
    }

    @Test
    void classesInAnArrayAccumulate() {
        Areas kernel = new Areas() {
        };
        assertArrayEquals(new int[] {4, 9}, kernel.of(new Square(2), new Square(3)));
        assertArrayEquals(new int[] {6, -1}, kernel.of(new Box(2, 3), null));
        assertArrayEquals(new int[] {25, 8}, kernel.of(new Square(5), new Box(2, 4)));
        assertArrayEquals(new int[] {-1, 1}, kernel.of(null, new Square(1)));
        int translations = OnDevice.translations(kernel);
        assertTrue(translations <= 3, translations + " translations");
        assertArrayEquals(new int[] {6, 4}, kernel.of(new Box(2, 3), new Square(2)));
        assertArrayEquals(new int[] {9, -1}, kernel.of(new Square(3), null));
        assertEquals(translations, OnDevice.translations(kernel));
    }

    @Test
    void aRefusalForOneInstancesDataSparesTheOthers() {
        Areas kernel = new Areas() {
        };
        assertThrows(DeviceException.class, () -> kernel.of(new HostOnly(1), new Square(2)));
        assertArrayEquals(new int[] {4, 9}, kernel.of(new Square(2), new Square(3)));
        int translations = OnDevice.translations(kernel);
        assertThrows(DeviceException.class, () -> kernel.of(new Square(7), new HostOnly(5)));
        assertEquals(translations, OnDevice.translations(kernel));
        assertArrayEquals(new int[] {6, 1}, kernel.of(new Box(2, 3), new Square(1)));
    }

    @Test
    void codeThatAFlagTurnsOffIsRefusedOnlyWhileItIsOn() {
        class Tracing extends Kernel {
            int[] out = new int[1];
            boolean trace;

            @Override
            public void run() {
                for (int i = 0; i < out.length; i++) {
                    out[i] = trace && Thread.currentThread().isAlive() ? 1 : 2;
                }
            }
        }
        Tracing kernel = new Tracing();
        for (int size = 1; size <= 4; size++) {
            kernel.out = new int[size];
            kernel.trace = false;
            assertEquals(2, OnDevice.execute(kernel, 1).out[size - 1]);
            kernel.trace = true;
            assertThrows(DeviceException.class, () -> kernel.execute(1));
        }
    }

    @Test
    void aRefusedKernelWithAChangingSeedIsNotTranslatedForEver() {
        class Seeded extends Kernel {
            final int[] out = new int[1];
            int seed;

            @Override
            public void run() {
                for (int i = 0; i < seed; i++) {
                    out[0] += Thread.currentThread().isAlive() ? 1 : 0;
                }
            }
        }
        Seeded kernel = new Seeded();
        String log = Console.withFallback(() -> {
            for (kernel.seed = 1; kernel.seed <= 30; kernel.seed++) {
                kernel.execute(1);
            }
        });
        assertEquals(465, kernel.out[0]);
        assertEquals(1, Console.warnings(log), log);
        assertTrue(OnDevice.translations(kernel) <= 3, OnDevice.translations(kernel) + " translations");
    }

    private static final class Pair {
        int[] left;
        int[] right;

        int sum() {
            return (left == null ? 0 : left[0]) + (right == null ? 0 : right[0]);
        }
    }

    @Test
    void onlyABoundedSetOfTranslationsIsKept() throws Untranslatable {
        class Optionals extends Kernel {
            final int[] out = new int[1];
            final Pair first = new Pair();
            final Pair second = new Pair();
            final Pair third = new Pair();
            final Pair fourth = new Pair();
            final Pair fifth = new Pair();
            final Pair sixth = new Pair();

            @Override
            public void run() {
                out[0] = first.sum() + second.sum() + third.sum() + fourth.sum() + fifth.sum() + sixth.sum();
            }

            Binding bind(int present) throws Untranslatable {
                int bits = present;
                for (Pair pair : List.of(first, second, third, fourth, fifth, sixth)) {
                    pair.left = (bits & 1) == 0 ? null : new int[1];
                    pair.right = (bits & 2) == 0 ? null : new int[1];
                    bits >>= 2;
                }
                return Entry.of(getClass(), "run").bind(this);
            }
        }
        Optionals kernel = new Optionals();
        Binding oldest = kernel.bind(0);
        Binding busy = kernel.bind(1);
        for (int present = 2; present < 1100; present++) {
            kernel.bind(present);
            assertSame(busy.program(), kernel.bind(1).program());
        }
        assertNotSame(oldest.program(), kernel.bind(0).program());
    }

    @Test
    void aHelperMayPointAtTheKernelOrAtAnother() {
        class Peer extends Kernel {
            final int[] out = new int[1];
            Peer peer;
            int value;

            @Override
            public void run() {
                value += 5;
                out[0] = peer.value;
            }
        }
        Peer kernel = new Peer();
        kernel.value = 1;
        kernel.peer = new Peer();
        kernel.peer.value = 100;
        assertEquals(100, OnDevice.execute(kernel, 1).out[0]);
        kernel.peer = kernel;
        assertEquals(6, OnDevice.execute(kernel, 1).out[0]);
        assertEquals(1, kernel.value);
    }

    @Test
    void eachSettingOfFastMathHasItsOwnTranslation() throws Untranslatable {
        float[] data = {1};
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                data[0] = data[0] * 3 + 1;
            }
        };
        Entry entry = Entry.of(kernel.getClass(), "run");
        Binding exact = entry.bind(kernel);
        System.setProperty("bytelift.fastMath", "true");
        try {
            assertNotSame(exact.program(), entry.bind(kernel).program());
        } finally {
            System.clearProperty("bytelift.fastMath");
        }
        assertSame(exact.program(), entry.bind(kernel).program());
    }
}
