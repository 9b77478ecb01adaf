package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Threads mix queued, waiting, asynchronous, explicit and fallback launches on all devices, with scopes that come and
 * go. Each thread's own arrays must follow plain Java step by step, and the shared ones must lose nothing.
 * {@code bytelift.test.seeds} sets how many rounds, and {@code bytelift.test.seed} the first.
 */
@Tag("once")
class LaunchModelTest {
    private static final int THREADS = 4;
    private static final int STEPS = 400;
    private static final int SIZE = 64;
    private static final int ROWS = 20;

    private enum Way { LAMBDA, CHECKED, ASYNC, EXPLICIT, ON_JVM, REFUSED }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void allWaysAgreeWithPlainJava(boolean zeroCopy) {
        String output = new ChildJvm(Model.class).env("POCL_DEVICES", "pthread pthread")
                .with("-Dbytelift.fallback=true", "-Dbytelift.zeroCopy=" + zeroCopy)
                .run(System.getProperty("bytelift.test.seed", zeroCopy ? "1" : "1001"),
                        System.getProperty("bytelift.test.seeds", ChildJvm.LONG ? "200" : "4"));
        assertEquals(1, ChildJvm.count(output, "instead."), "only the refused lambda may fall back: " + output);
    }

    private static int mixed(int old, int other, int salt) {
        return old * 31 + other + salt;
    }

    private static final class Mix extends Kernel {
        int[] to;
        int[] from;
        int salt;

        @Override
        public void run() {
            int i = getGlobalId();
            to[i] = mixed(to[i], from[SIZE - 1 - i], salt);
        }
    }

    private static final class Counter {
        int launches;
    }

    /** What all threads change, in ways whose order does not matter. */
    private record Shared(int[] cells, Counter counter, AtomicInteger expectedCells, AtomicInteger expectedLaunches) {
    }

    static final class Model {
        private final Random random;
        private final Shared shared;
        private final List<Device> devices =
                Device.all().stream().filter(device -> !device.getName().contains("Oclgrind")).toList();
        private final int[][] rows = new int[ROWS][SIZE];
        private final int[][] plainRows = new int[ROWS][SIZE];
        private final int[][] arrays = {new int[SIZE], new int[SIZE], new int[SIZE], rows[3]};
        private final int[][] plain = {new int[SIZE], new int[SIZE], new int[SIZE], plainRows[3]};
        private final List<DeviceScope> scopes = new ArrayList<>();
        private final List<CompletableFuture<Void>> futures = new ArrayList<>();
        private final Mix explicit = new Mix();

        Model(long seed, Shared shared) {
            random = new Random(seed);
            this.shared = shared;
            explicit.setExplicit(true);
        }

        public static void main(String[] arguments) throws Exception {
            long first = Long.parseLong(arguments[0]);
            for (long seed : LongStream.range(first, first + Long.parseLong(arguments[1])).toArray()) {
                System.out.println("seed " + seed);
                Shared shared = new Shared(new int[SIZE], new Counter(), new AtomicInteger(), new AtomicInteger());
                onThreads(THREADS, thread -> new Model(seed * THREADS + thread, shared).run());
                new Mix().get(shared.cells());
                assertFilled(shared.expectedCells().get(), shared.cells());
                assertEquals(shared.expectedLaunches().get(), shared.counter().launches);
            }
        }

        private void run() {
            for (int step = 0; step < STEPS; step++) {
                Device.Selection selection = devices.get(random.nextInt(4) == 0 ? devices.size() - 1 : 0).select();
                try (selection) {
                    step();
                }
            }
            scopes.forEach(DeviceScope::close);
            IntStream.range(0, arrays.length).forEach(this::compare);
            explicit.get(rows).close();
            assertArrayEquals(plainRows, rows);
        }

        private void step() {
            // A row alone takes the rows apart, so that is rare.
            int to = random.nextInt(40) == 0 ? 3 : random.nextInt(3);
            int from = (to + 1 + random.nextInt(2)) % 3;
            int salt = random.nextInt(100);
            Way way = random.nextBoolean() ? Way.LAMBDA : Way.values()[random.nextInt(Way.values().length)];
            switch (random.nextInt(16)) {
                case 0 -> openOrClose();
                case 1 -> compare(to);
                case 2 -> {
                    compare(to);
                    arrays[to][salt % SIZE] = salt;
                    plain[to][salt % SIZE] = salt;
                    explicit.put(arrays[to], salt % SIZE, 1);
                }
                case 3 -> assertEquals(Arrays.stream(plain[to]).sum(), Parallel.sum(arrays[to]));
                case 4, 5 -> {
                    mixRows(arrays[from], way);
                    for (int[] row : plainRows) {
                        Arrays.setAll(row, i -> mixed(row[i], plain[from][i], 0));
                    }
                }
                case 6, 7 -> addToShared(way);
                default -> {
                    mix(arrays[to], arrays[from], salt, way);
                    Arrays.setAll(plain[to], i -> mixed(plain[to][i], plain[from][SIZE - 1 - i], salt));
                }
            }
        }

        private void openOrClose() {
            if (scopes.size() > random.nextInt(4)) {
                scopes.remove(random.nextInt(scopes.size())).close();
            } else {
                scopes.add(random.nextBoolean() ? DeviceScope.keep(arrays[0], arrays[1], arrays[2], rows)
                        : DeviceScope.keep(arrays[random.nextInt(3)], shared.cells()));
            }
        }

        private void compare(int array) {
            futures.forEach(CompletableFuture::join);
            futures.clear();
            explicit.get(arrays[array]);
            assertArrayEquals(plain[array], arrays[array]);
        }

        private void mix(int[] to, int[] from, int salt, Way way) {
            IntConsumer body = i -> to[i] = mixed(to[i], from[SIZE - 1 - i], salt);
            switch (way) {
                case CHECKED -> Parallel.forEach(SIZE,
                        i -> to[i] = mixed(to[i], from[SIZE - 1 - i + to[i] % (1 + salt / 100)], salt));
                case EXPLICIT -> {
                    explicit.to = to;
                    explicit.from = from;
                    explicit.salt = salt;
                    assertOnDevice(explicit.execute(SIZE));
                }
                case REFUSED -> Parallel.forEach(SIZE, i -> {
                    synchronized (to) {
                        body.accept(i);
                    }
                });
                default -> launch(SIZE, body, way);
            }
        }

        private void mixRows(int[] from, Way way) {
            int[][] grid = rows;
            launch(ROWS * SIZE,
                    i -> grid[i / SIZE][i % SIZE] = mixed(grid[i / SIZE][i % SIZE], from[i % SIZE], 0), way);
        }

        private void addToShared(Way way) {
            int[] cells = shared.cells();
            Counter counter = shared.counter();
            launch(SIZE, i -> cells[i]++, way);
            shared.expectedCells().incrementAndGet();
            // Two launches on JVM threads that write one field race, as any two threads would.
            launch(1, i -> counter.launches++, way == Way.ON_JVM ? Way.LAMBDA : way);
            shared.expectedLaunches().incrementAndGet();
        }

        private void launch(int size, IntConsumer body, Way way) {
            Device.Selection selection = (way == Way.ON_JVM ? Device.jvm() : Device.getDefault()).select();
            try (selection) {
                if (way == Way.ASYNC) {
                    futures.add(Parallel.forEachAsync(size, body));
                } else {
                    Parallel.forEach(size, body);
                }
            }
        }
    }
}
