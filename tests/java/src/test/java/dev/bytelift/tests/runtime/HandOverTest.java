package dev.bytelift.tests.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.DeviceScope;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Profiler;
import dev.bytelift.Range;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the items that reach untranslated code run on the JVM, and no effect happens twice. */
class HandOverTest {
    private static final String FALLBACK = "bytelift.fallback";
    private static final String TUNING = "bytelift.tuning";
    private static final int SIZE = 1000;

    /** Each pass reads the neighbours from the pass before, and updates a count in place. */
    private static class Diffusion extends Kernel {
        final int[] cells;
        final int[] turns;
        final int[] rarity = {97};

        Diffusion(int size, long seed) {
            cells = new Random(seed).ints(2L * size, 0, 1 << 20).toArray();
            turns = new int[size];
        }

        @Override
        public void run() {
            step(getGlobalId(0) + getGlobalSize(0) * (getGlobalId(1) + getGlobalSize(1) * getGlobalId(2)), getPassId());
        }

        boolean step(int i, int pass) {
            int from = pass % 2 * turns.length;
            int value = (cells[from + i] * 5 + cells[from + (i + 1) % turns.length] + pass) & 0xfffff;
            boolean isRare = value % rarity[0] == 0;
            cells[turns.length - from + i] = isRare ? value + digits(value) : value;
            turns[i] += pass + 1;
            return isRare;
        }

        /** Returns how many items take the rare path. */
        long inPlainJava(int passes) {
            long rare = 0;
            for (int pass = 0; pass < passes; pass++) {
                for (int i = 0; i < turns.length; i++) {
                    rare += step(i, pass) ? 1 : 0;
                }
            }
            return rare;
        }

        void assertEqualTo(Diffusion expected) {
            assertArrayEquals(expected.cells, cells);
            assertArrayEquals(expected.turns, turns);
            assertNotSame(Device.jvm(), getLastDevice());
        }
    }

    /** A device builds no strings. */
    private static int digits(int value) {
        return Integer.toString(value).length();
    }

    @BeforeEach
    void allowFallback() {
        System.setProperty(FALLBACK, "true");
    }

    @AfterEach
    void forbidFallback() {
        System.setProperty(FALLBACK, "false");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theJvmRunsTheItemsBeforeTheNextPass(int dimensions) {
        Range range = dimensions == 1 ? Range.create(SIZE) : dimensions == 2 ? Range.create2D(40, 25, 8, 5)
                : Range.create3D(10, 20, 5);
        // From some in each pass to none in most.
        for (int rarity : new int[] {97, 7001}) {
            Diffusion kernel = new Diffusion(SIZE, dimensions);
            Diffusion expected = new Diffusion(SIZE, dimensions);
            kernel.rarity[0] = rarity;
            expected.rarity[0] = rarity;
            long rare = expected.inPlainJava(30);
            kernel.execute(range, 30);
            kernel.assertEqualTo(expected);
            assertTrue(rare > 0);
            assertEquals(rare, kernel.getLastProfile().handedOverItems());
            assertEquals(30, kernel.getCompletedPasses());
        }
    }

    @Test
    void inScopesExplicitModeAndAsynchronousLaunches() {
        Diffusion kernel = new Diffusion(SIZE, 4);
        Diffusion expected = new Diffusion(SIZE, 4);
        try (DeviceScope scope = DeviceScope.keep(kernel.cells, kernel.turns)) {
            kernel.execute(Range.create(SIZE), 2).execute(Range.create(SIZE), 2);
            scope.await();
        }
        kernel.executeAsync(Range.create(SIZE), 2).join();
        kernel.setExplicit(true);
        kernel.execute(Range.create(SIZE), 2).execute(Range.create(SIZE), 2).get(kernel.cells).get(kernel.turns);
        IntStream.range(0, 5).forEach(launch -> assertTrue(expected.inPlainJava(2) > 0));
        kernel.assertEqualTo(expected);
    }

    @Test
    void aPointThatIsNotReachedCopiesNoMarks() {
        int[] values = new int[1 << 20];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                values[i] = values[i] < 0 ? digits(values[i]) : values[i] + 1;
            }
        };
        System.setProperty(FALLBACK, "false");
        try (DeviceScope scope = DeviceScope.keep(values)) {
            kernel.execute(values.length).execute(values.length);
            assertTrue(kernel.getLastProfile().transfers().uploadedBytes() < 100);
            assertTrue(kernel.getLastProfile().transfers().downloadedBytes() < 100);
            scope.await();
        }
        assertEquals(2L * values.length, Arrays.stream(values).sum());
    }

    /** Tiles skip a point's test in a loop, and start again if one of their items has to leave. */
    @Test
    void underEverySchedule() {
        int size = 1003;
        float[] rows = new float[size * 40];
        float[] sums = new float[size];
        class Rows extends Kernel {
            @Override
            public void run() {
                int i = getGlobalId();
                float sum = sumOf(i);
                sums[i] += sum;
            }

            float sumOf(int i) {
                float sum = 0;
                for (int k = 0; k < 40; k++) {
                    float value = rows[i * 40 + k];
                    sum += value < 0 ? digits(k) : value;
                }
                return i % 250 == 249 ? sum * digits(i) : sum;
            }
        }
        Rows kernel = new Rows();
        Random random = new Random(1);
        String tuning = System.setProperty(TUNING, "sample");
        try {
            for (int launch = 0; launch < 5; launch++) {
                for (int at = 0; at < rows.length; at++) {
                    rows[at] = random.nextInt(2000) == 0 || at == rows.length - 1 ? -1 : random.nextFloat();
                }
                Arrays.fill(sums, 1);
                kernel.execute(size);
                assertEquals(IntStream.range(0, size).filter(i -> i % 250 == 249
                        || IntStream.range(0, 40).anyMatch(k -> rows[i * 40 + k] < 0)).count(),
                        kernel.getLastProfile().handedOverItems());
                IntStream.range(0, size).forEach(i -> assertEquals(1 + kernel.sumOf(i), sums[i]));
            }
        } finally {
            System.getProperties().compute(TUNING, (name, now) -> tuning);
        }
    }

    @Test
    void itemsKeepTheirGroups() {
        int[] results = new int[96];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int place = getLocalSize() * 1000 + getLocalId();
                results[getGlobalId()] = getGlobalId() % 31 == 5 ? place * digits(getGlobalId()) / digits(getGlobalId())
                        : place;
            }
        };
        try (Profiler profiler = Profiler.start()) {
            kernel.execute(results.length);
            assertEquals(3, profiler.launches().get(0).profile().handedOverItems());
        }
        int size = kernel.getLastProfile().localSize(0);
        assertArrayEquals(IntStream.range(0, 96).map(i -> size * 1000 + i % size).toArray(), results);
        assertEquals(3, kernel.getLastProfile().handedOverItems());
    }

    @Test
    void exceptionsNameTheirPassOnEitherSide() {
        class Failing extends Kernel {
            final int[] values = new int[64];
            int failsOnDevice;

            @Override
            public void run() {
                int i = getGlobalId();
                int divisor = i == 9 ? digits(getPassId() * 3) - 2 + failsOnDevice * 5 : 1;
                values[i] = 1 / divisor + 1 / (i == 20 ? failsOnDevice * getPassId() - 3 : 1);
            }
        }
        for (int side = 0; side < 2; side++) {
            Failing kernel = new Failing();
            kernel.failsOnDevice = side;
            FailedWorkItem item = FailedWorkItem.of(
                    assertThrows(ArithmeticException.class, () -> kernel.execute(Range.create(64), 9))).orElseThrow();
            assertArrayEquals(side == 0 ? new int[] {9, 4} : new int[] {20, 3},
                    new int[] {item.getGlobalId(), item.getPassId()});
        }
    }

    @Test
    void withoutFallbackAnItemThatDoesNotThrowIsAnError() {
        System.setProperty(FALLBACK, "false");
        String message = assertThrows(DeviceException.class, () -> new Diffusion(SIZE, 5).execute(SIZE)).getMessage();
        assertTrue(message.matches("(?s)HandOverTest.java:\\d+: error: .*digits.*"), message);
    }

    @Test
    void afterManyItemsLaterLaunchesGoToJvmThreads() {
        Diffusion kernel = new Diffusion(SIZE, 6) {
        };
        Diffusion expected = new Diffusion(SIZE, 6);
        kernel.rarity[0] = 2;
        expected.rarity[0] = 2;
        kernel.execute(Range.create(SIZE), 3);
        expected.inPlainJava(3);
        kernel.assertEqualTo(expected);
        kernel.execute(SIZE);
        assertSame(Device.jvm(), kernel.getLastDevice());
    }

    @Test
    void afterAnEffectTheLaunchMustBeProvedNotToGetThere() {
        class Late extends Kernel {
            final int[] counts = new int[100];
            int firstOdd;

            @Override
            public void run() {
                int i = getGlobalId();
                counts[i]++;
                if (i >= firstOdd) {
                    counts[i] += digits(i);
                }
            }
        }
        Late kernel = new Late();
        kernel.firstOdd = 100;
        assertNotSame(Device.jvm(), kernel.execute(100).getLastDevice());
        kernel.firstOdd = 99;
        assertSame(Device.jvm(), kernel.execute(100).getLastDevice());
        assertArrayEquals(IntStream.range(0, 100).map(i -> i == 99 ? 4 : 2).toArray(), kernel.counts);
    }

    private static String describe(Object... parts) {
        StringBuilder text = new StringBuilder();
        for (Object part : parts) {
            text.append('<').append(part).append('>');
        }
        return text.toString();
    }

    @Test
    void theHostBuildsTheMessageOfAThrowThatFollowsAnEffect() {
        int[] counts = new int[64];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                if (++counts[getGlobalId()] > 7) {
                    throw new IllegalStateException(describe("count", counts[getGlobalId()], getGlobalId()));
                }
            }
        };
        System.setProperty(FALLBACK, "false");
        counts[5] = 7;
        assertEquals("<count><8><5>", assertThrows(IllegalStateException.class, () -> kernel.execute(64)).getMessage());
        assertEquals(8, counts[5]);
    }

    private static int depthOf(int n) {
        return n == 0 ? 0 : 1 + depthOf(n - 1);
    }

    @Test
    void aFullStackAndALongArrayHandTheirItemsOver() {
        int[] sizes = {3, 100, 2000, 40, 300};
        int[] results = new int[sizes.length];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int size = sizes[getGlobalId()];
                int depth = depthOf(size);
                int[] scratch = new int[size];
                scratch[size - 1] = depth;
                results[getGlobalId()] += scratch[depth - 1];
            }
        };
        kernel.execute(sizes.length);
        assertArrayEquals(sizes, results);
        assertEquals(2, kernel.getLastProfile().handedOverItems());
    }
}
