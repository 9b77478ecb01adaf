package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.DeviceScope;
import dev.bytelift.tests.runtime.ChildJvm;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two worlds get the same random changes, between launches and during them. One runs its loops on the device, and the
 * other in plain Java. {@code bytelift.test.seeds} sets how many pairs, and {@code bytelift.test.seed} the first.
 */
class HostModelTest {
    private static final int STEPS = 150;

    @TempDir
    private Path folder;

    private enum Way { IMPLICIT, EXPLICIT, IN_SCOPE, CHANGED_MEANWHILE }

    static LongStream seeds() {
        long first = Long.getLong("bytelift.test.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("bytelift.test.seeds", ChildJvm.LONG ? 50 : 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theDeviceAgreesWithPlainJava(long seed) {
        Random random = new Random(~seed);
        World plain = new World(seed, folder);
        World launched = new World(seed, folder);
        for (int step = 0; step < STEPS; step++) {
            World.Loop loop = World.Loop.values()[random.nextInt(World.Loop.values().length)];
            Way way = Way.values()[random.nextInt(Way.values().length)];
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                plain.change();
                launched.change();
            }
            String expected = outcome(() -> IntStream.range(0, World.SIZE).forEach(plain.body(loop)));
            if (way == Way.CHANGED_MEANWHILE) {
                plain.change();
            }
            String where = "seed " + seed + ", step " + step + ": " + loop + ", " + way;
            assertEquals(expected, outcome(() -> launch(launched, loop, way)), where);
            assertEquals(plain.state(), launched.state(), where);
        }
    }

    private static void launch(World world, World.Loop loop, Way way) {
        try (Items kernel = new Items(world.body(loop))) {
            switch (way) {
                case IMPLICIT -> kernel.onDevice(World.SIZE);
                case EXPLICIT -> {
                    try {
                        kernel.explicit().put(world.arrays());
                        kernel.onDevice(World.SIZE);
                    } finally {
                        kernel.get(world.arrays());
                    }
                }
                case IN_SCOPE -> {
                    DeviceScope scope = DeviceScope.keep(world.arrays());
                    try (scope) {
                        kernel.onDevice(World.SIZE);
                    }
                }
                default -> Held.during(kernel, World.SIZE, world.out, world::change);
            }
        }
    }

    /** A null operator fails every item before it writes. */
    private static String outcome(Runnable loop) {
        try {
            loop.run();
            return "done";
        } catch (NullPointerException e) {
            return e.getMessage();
        }
    }
}
