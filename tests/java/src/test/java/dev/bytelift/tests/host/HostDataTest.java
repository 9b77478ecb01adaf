package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.internal.host.Binding;
import dev.bytelift.internal.host.Entry;
import dev.bytelift.internal.host.Untranslatable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What goes to the device from the host's objects and classes, and what comes back. */
class HostDataTest {
    private static long staticTotal;

    private double outerTotal = 1;

    static final class Cell {
        boolean flag;
        byte small = -2;
        char letter = 'a';
        short medium = -300;
        int count;
        long big = 1L << 40;
        float ratio = -0.5f;
        double precise = 0.1;
        Cell next;

        void advance(int by) {
            flag = !flag;
            small -= (byte) by;
            letter += (char) by;
            medium *= (short) by;
            count += by + (next == null ? 0 : 1000);
            big += by;
            ratio *= by;
            precise /= by;
        }

        List<Object> values() {
            return List.of(flag, small, letter, medium, count, big, ratio, precise);
        }
    }

    /** So many are read in chunks on several threads, and after some launches by loops compiled for each field. */
    @Test
    void fieldsOfManyObjectsFollowBothSidesOverManyLaunches() {
        int count = 100_001;
        Cell[] actual = Stream.generate(Cell::new).limit(count).toArray(Cell[]::new);
        Cell[] expected = Stream.generate(Cell::new).limit(count).toArray(Cell[]::new);
        for (int launch = 0; launch < 6; launch++) {
            for (Cell[] cells : List.of(actual, expected)) {
                cells[count - 1 - launch].ratio = launch;
                cells[count - 1].next = launch == 4 ? cells[0] : null;
                cells[launch == 2 ? count - 1 : 0] = launch == 2 ? new Cell() : cells[0];
            }
            Parallel.forEach(count, i -> actual[i].advance(i % 7 + 1));
            IntStream.range(0, count).forEach(i -> expected[i].advance(i % 7 + 1));
        }
        assertEquals(Stream.of(expected).map(Cell::values).toList(), Stream.of(actual).map(Cell::values).toList());
    }

    @Test
    void aScopeSeesAChangeAmongManyObjects() {
        Cell[] cells = Stream.generate(Cell::new).limit(100_001).toArray(Cell[]::new);
        float[] ratios = new float[cells.length];
        try (DeviceScope scope = DeviceScope.keepAll((Object) cells)) {
            for (int launch = 0; launch < 12; launch++) {
                int changed = cells.length - 1 - launch * 9000;
                cells[changed].ratio = launch % 3 == 0 ? -0f : -0.5f;
                Parallel.forEach(cells.length, i -> ratios[i] = cells[i].ratio);
                scope.await();
                assertEquals(cells[changed].ratio, ratios[changed]);
            }
        }
    }

    @Test
    void outerStaticAndHeldFieldsComeBackButTheKernelsOwnDoNot() {
        Cell held = new Cell();
        class Writer extends Kernel {
            int own = 3;

            @Override
            public void run() {
                own += 4;
                outerTotal += own;
                staticTotal -= own;
                held.advance(own);
            }
        }
        staticTotal = 0;
        Writer kernel = OnDevice.execute(OnDevice.execute(new Writer(), 1), 1);
        Cell expected = new Cell();
        expected.advance(7);
        expected.advance(7);
        assertEquals(List.of(3, 15.0, -14L), List.of(kernel.own, outerTotal, staticTotal));
        assertEquals(expected.values(), held.values());
    }

    @Test
    void fieldsOfEveryTypeComeBackToManyObjectsInExplicitModeToo() {
        Cell[] cells = Stream.generate(Cell::new).limit(5000).toArray(Cell[]::new);
        cells[7].next = cells[7];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                cells[getGlobalId()].advance(getGlobalId() + 1);
            }
        };
        kernel.setExplicit(true);
        OnDevice.execute(kernel, cells.length);
        for (int i = 0; i < cells.length; i++) {
            Cell expected = new Cell();
            expected.next = cells[i].next;
            expected.advance(i + 1);
            assertEquals(expected.values(), cells[i].values());
        }
    }

    @Test
    void fieldsThatTheKernelLeftAloneKeepWhatTheHostWroteMeanwhile() throws Untranslatable {
        Cell[] cells = {new Cell(), new Cell()};
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                cells[getGlobalId()].count++;
            }
        };
        Binding binding = Entry.of(kernel.getClass(), "run").bind(kernel);
        cells[1].count = 99;
        binding.finish();
        assertEquals(99, cells[1].count);
    }

    @Test
    void elementsOfAnArrayLieSideBySideInTheirColumns() throws Untranslatable {
        Cell[] cells = Stream.generate(Cell::new).limit(3).toArray(Cell[]::new);
        for (int i = 0; i < cells.length; i++) {
            cells[i].big = 11 * (i + 1);
            cells[i].next = new Cell();
        }
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                cells[getGlobalId()].big += cells[getGlobalId()].next.count;
            }
        };
        Object[] buffers = Entry.of(kernel.getClass(), "run").bind(kernel).buffers();
        assertTrue(Arrays.stream(buffers)
                .anyMatch(buffer -> buffer instanceof long[] column && Arrays.toString(column).contains("11, 22, 33")));
    }

    @Test
    void objectsMayBeRelinkedBetweenLaunches() {
        class Follow extends Kernel {
            final int[] out = new int[2];
            Cell[] cells = {new Cell(), new Cell()};

            @Override
            public void run() {
                Cell cell = cells[getGlobalId()];
                out[getGlobalId()] = 10 * cell.count + (cell.next == null ? -1 : cell.next.count);
            }
        }
        Follow kernel = new Follow();
        Cell one = kernel.cells[0];
        Cell other = kernel.cells[1];
        one.next = other;
        other.count = 2;
        assertArrayEquals(new int[] {2, 19}, OnDevice.execute(kernel, 2).out);
        one.count = 1;
        assertArrayEquals(new int[] {12, 19}, OnDevice.execute(kernel, 2).out);
        one.next = one;
        assertArrayEquals(new int[] {11, 19}, OnDevice.execute(kernel, 2).out);
        other.next = new Cell();
        assertArrayEquals(new int[] {11, 20}, OnDevice.execute(kernel, 2).out);
        kernel.cells[0] = other;
        assertArrayEquals(new int[] {20, 20}, OnDevice.execute(kernel, 2).out);
        kernel.cells = new Cell[] {other, one};
        assertArrayEquals(new int[] {20, 11}, OnDevice.execute(kernel, 2).out);
    }

    @Test
    void aLongListIsWalkedWithoutRecursion() {
        Cell head = new Cell();
        for (int i = 0; i < 200_000; i++) {
            Cell cell = new Cell();
            cell.next = head.next;
            cell.count = i % 7;
            head.next = cell;
        }
        int[] sum = new int[1];
        OnDevice.execute(new Kernel() {
            @Override
            public void run() {
                for (Cell cell = head; cell != null; cell = cell.next) {
                    sum[0] += cell.count;
                }
            }
        }, 1);
        assertEquals(IntStream.range(0, 200_000).map(i -> i % 7).sum(), sum[0]);
    }

    @Test
    void launchesFromSeveralThreadsLoseNoUpdateOfASharedCounter() {
        AtomicInteger counter = new AtomicInteger();
        IntStream.range(0, 40).parallel().forEach(launch -> OnDevice.execute(new Kernel() {
            @Override
            public void run() {
                counter.incrementAndGet();
            }
        }, 100));
        assertEquals(4000, counter.get());
    }

    static final class Lazy {
        static final int[] TABLE = {5, 6};
        static int scale = 3;

        private Lazy() {
        }
    }

    static final class Announced {
        static {
            staticTotal = 42;
        }

        private Announced() {
        }

        static int twice(int value) {
            return 2 * value;
        }
    }

    @Test
    void classesAreInitialisedAsTheJvmWould() {
        int[] out = new int[2];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                out[getGlobalId()] = Announced.twice(Lazy.TABLE[getGlobalId()] * Lazy.scale);
            }
        };
        staticTotal = 0;
        OnDevice.execute(kernel, 2);
        assertArrayEquals(new int[] {30, 36}, out);
        assertEquals(42, staticTotal);
        Lazy.scale = 1;
        Lazy.TABLE[0] = 50;
        OnDevice.execute(kernel, 2);
        assertArrayEquals(new int[] {100, 12}, out);
    }

    static final class Broken {
        static final int[] TABLE = {Integer.parseInt("not a number")};

        private Broken() {
        }
    }

    @Test
    void aFailingInitialiserMattersOnlyToItemsThatReachIt() {
        int[] out = {1};
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                out[0] = out[0] > 0 ? 0 : Broken.TABLE[0];
            }
        };
        String log = Console.withFallback(() -> {
            kernel.execute(1);
            assertEquals(0, out[0]);
            assertThrows(LinkageError.class, () -> kernel.execute(1));
        });
        assertEquals(1, Console.warnings(log), log);
        assertTrue(log.contains("Broken") && log.contains("not a number"), log);
    }

    static final class Initialising {
        static final int[] SQUARES = new int[4];

        static {
            Parallel.forEach(SQUARES.length, i -> SQUARES[i] = i * i);
        }

        private Initialising() {
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aStaticInitialiserMayLaunch() {
        assertArrayEquals(new int[] {0, 1, 4, 9}, Initialising.SQUARES);
    }

    static final class Copy extends Kernel {
        private final FloatBuffer from;
        private final FloatBuffer to;

        Copy(FloatBuffer from, FloatBuffer to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public void run() {
            to.put(getGlobalId(), from.get(getGlobalId()) + from.limit());
        }
    }

    @Test
    void eachLaunchGetsAProgramThatFitsItsBuffers() {
        FloatBuffer whole = floats(ByteOrder.LITTLE_ENDIAN).put(1, 0.5f);
        OnDevice.execute(new Copy(whole.slice(0, 4).asReadOnlyBuffer(), whole.slice(4, 4)), 2);
        assertEquals(4.5f, whole.get(5));
        OnDevice.execute(new Copy(whole.slice(0, 6), whole.slice(5, 3)), 2);
        assertEquals(6.5f, whole.get(6));
        OnDevice.execute(new Copy(floats(ByteOrder.BIG_ENDIAN).put(1, 0.25f), whole), 2);
        assertEquals(8.25f, whole.get(1));
        assertThrows(ReadOnlyBufferException.class, () -> new Copy(whole, whole.asReadOnlyBuffer()).execute(2));
    }

    private static FloatBuffer floats(ByteOrder order) {
        return ByteBuffer.allocateDirect(8 * Float.BYTES).order(order).asFloatBuffer();
    }
}
