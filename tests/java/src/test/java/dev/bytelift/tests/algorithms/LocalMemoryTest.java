package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;

import dev.bytelift.Device;
import dev.bytelift.Parallel;
import dev.bytelift.Profile;
import dev.bytelift.Profiler;
import dev.bytelift.tests.runtime.ChildJvm;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The algorithms on played GPUs that have little local memory. */
@Tag("once")
class LocalMemoryTest {
    /** Several chunks, of which the last has a whole half tile and a part of one. */
    private static final int SIZE = 5 * 4096 + 2048 + 77;

    @Test
    void eachRunsInGroupsWithin32KiB() {
        new ChildJvm(Fitting.class).layer("playGpu=1,localMemory=32768").with("-XX:TieredStopAtLevel=1").run();
    }

    @Test
    void aFormThatDoesNotFitGivesWayToTheSerialOne() {
        new ChildJvm(Serial.class).layer("playGpu=1,localMemory=8192").with("-XX:TieredStopAtLevel=1").run();
    }

    /** Compares with JVM threads, which take the serial form. */
    private static void assertRunsInGroupsOf(int items, Supplier<Object> algorithm) {
        Object[] results = new Object[2];
        Form.JVM.run(() -> results[0] = algorithm.get());
        try (Profiler profiler = Profiler.start()) {
            results[1] = algorithm.get();
            List<Profile> launches = profiler.launches().stream().map(Profiler.Launch::profile).toList();
            assertEquals(List.of(items), launches.stream().map(launch -> launch.localSize(0)).toList());
            assertNotSame(Device.jvm(), launches.get(0).device());
        }
        assertArrayEquals(new Object[] {results[0]}, new Object[] {results[1]});
    }

    static final class Fitting {
        public static void main(String[] arguments) {
            assertRunsInGroupsOf(128, () -> {
                // Sums of doubles show any change of order.
                double[] values = Data.doubles(SIZE);
                Parallel.prefix(values, Double::sum);
                return values;
            });
            assertRunsInGroupsOf(128, () -> Parallel.filter(Data.longs(SIZE), value -> value % 3 != 0));
            assertRunsInGroupsOf(128, () -> {
                int[] keys = Arrays.stream(Data.ints(SIZE)).map(key -> key & 0xf0f0f00f).toArray();
                int[] places = IntStream.range(0, SIZE).toArray();
                Parallel.sortByKey(keys, places);
                return new int[][] {keys, places};
            });
            assertRunsInGroupsOf(256, () -> Parallel.histogram(Data.ints(SIZE, 9000), 9000));
        }
    }

    static final class Serial {
        public static void main(String[] arguments) {
            assertRunsInGroupsOf(1, () -> Parallel.sumAsync(Data.doubles(SIZE)).join());
        }
    }
}
