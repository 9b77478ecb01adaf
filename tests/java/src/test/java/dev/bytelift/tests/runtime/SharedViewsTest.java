package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The views of one region are one memory, for sharing, ordering and scopes. */
class SharedViewsTest {
    private static final int SIZE = 1000;

    /** Its steps do not commute, so their order shows. */
    private static final class Step extends Kernel {
        private final IntBuffer data;
        private final int factor;

        Step(IntBuffer data, int factor) {
            this.data = data;
            this.factor = factor;
        }

        @Override
        public void run() {
            data.put(getGlobalId(), data.get(getGlobalId()) * factor + 1);
        }

        Kernel executeAll() {
            return execute(data.limit());
        }
    }

    /** Its address is odd, as a tensor's may be. */
    private static ByteBuffer region(boolean isDirect) {
        ByteBuffer bytes = isDirect ? ByteBuffer.allocateDirect(4 * SIZE + 1).slice(1, 4 * SIZE)
                : ByteBuffer.allocate(4 * SIZE);
        return bytes.order(ByteOrder.nativeOrder());
    }

    private static IntBuffer part(ByteBuffer region, int first, int count) {
        return region.asIntBuffer().slice(first, count);
    }

    private static int[] contents(ByteBuffer region) {
        int[] values = new int[SIZE];
        region.asIntBuffer().get(values);
        return values;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepingARegionKeepsItsViews(boolean isDirect) {
        ByteBuffer region = region(isDirect);
        try (DeviceScope scope = DeviceScope.keep(region)) {
            assertMoved(400, 0, () -> assertOnDevice(new Step(part(region, 100, 100), 1).executeAll()));
            assertMoved(200, 0, () -> new Step(part(region, 150, 100), 1).executeAll());
            assertMoved(4 * SIZE - 600, 0, () -> new Step(region.asIntBuffer(), 1).executeAll());
            assertMoved(0, 8, () -> scope.get(part(region, 140, 20), 9, 2));
            assertArrayEquals(new int[] {0, 2, 3, 0}, Arrays.copyOfRange(contents(region), 148, 152));
            region.putInt(4 * 150, 10);
            assertMoved(4, 0, () -> scope.put(region.slice(4 * 150, 4)));
            assertMoved(0, 0, () -> new Step(part(region, 149, 3), 1).executeAll());
        }
        assertArrayEquals(new int[] {2, 3, 11, 4, 3}, Arrays.copyOfRange(contents(region), 148, 153));
    }

    @Test
    void anExplicitKernelsResultsShowThroughOtherViews() {
        ByteBuffer region = region(true);
        Step whole = new Step(region.asIntBuffer(), 1);
        whole.setExplicit(true);
        whole.executeAll();
        assertMoved(0, 40, () -> new Step(part(region, 5, 10), 2).executeAll());
        assertEquals(3, contents(region)[5]);
        // Its first use is not repeated for the parts.
        assertMoved(0, 0, whole::executeAll);
        whole.get(region.duplicate());
        assertArrayEquals(new int[] {2, 4}, Arrays.copyOfRange(contents(region), 4, 6));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void launchesOfEveryKindOnRandomViewsRunInOrder(boolean isDirect) {
        ByteBuffer region = region(isDirect);
        int[] expected = new int[SIZE];
        Random random = new Random(1);
        for (int round = 0; round < 12; round++) {
            List<CompletableFuture<Void>> pending = new ArrayList<>();
            try (DeviceScope scope = DeviceScope.keep(part(region, random.nextInt(300), random.nextInt(700)))) {
                for (int launch = 0; launch < 15; launch++) {
                    int first = random.nextInt(SIZE);
                    int count = 1 + random.nextInt(SIZE - first);
                    int factor = 2 * random.nextInt(50) + 1;
                    IntStream.range(first, first + count).forEach(i -> expected[i] = expected[i] * factor + 1);
                    Step step = new Step(part(region, first, count), factor);
                    int way = random.nextInt(5);
                    step.setExplicit(way == 0);
                    step.setDevice(way == 1 ? Device.jvm() : Device.all().get(launch % Device.all().size()));
                    if (way == 2) {
                        pending.add(step.executeAsync(count));
                    } else {
                        step.executeAll();
                    }
                }
                scope.get(region);
                pending.forEach(CompletableFuture::join);
            }
            assertArrayEquals(expected, contents(region), "round " + round);
        }
    }

    @Test
    void threadsOnOverlappingViewsLoseNothing() throws Exception {
        ByteBuffer region = region(true);
        int[] expected = new int[SIZE];
        try (DeviceScope scope = DeviceScope.keep(part(region, 0, SIZE / 2))) {
            onThreads(4, thread -> {
                Random random = new Random(thread);
                for (int launch = 0; launch < 40; launch++) {
                    int first = random.nextInt(SIZE - 400);
                    Step step = new Step(part(region, first, 400), 1);
                    step.setDevice(thread == 0 ? Device.jvm() : Device.getDefault());
                    step.executeAll();
                    synchronized (expected) {
                        IntStream.range(first, first + 400).forEach(i -> expected[i]++);
                    }
                }
            });
            scope.await();
        }
        assertArrayEquals(expected, contents(region));
    }

    @Test
    void onlyNeededBytesMove() {
        ByteBuffer region = region(true);
        IntBuffer[] layers = {part(region, 0, 100), part(region, 100, 100), part(region, 200, 100)};
        for (int index = 0; index < 2; index++) {
            int layer = index;
            assertMoved(40, 40, () -> Parallel.forEach(10, i -> layers[layer + 1].put(i, layers[layer].get(i) + 1)));
        }
        assertMoved(0, 80, () -> Parallel.forEach(20, i -> region.putFloat(4 * i + 2000, i)));
        assertEquals(List.of(2, 19f), List.of(layers[2].get(9), region.getFloat(2076)));
    }

    @Test
    @Tag("once")
    void launchesOnViewsAreProvedAndSoOnlyQueued() {
        String output = new ChildJvm(Queued.class).layer("playGpu=1,showWaits=1").with("-Dbytelift.tuning=false").run();
        String watched = output.substring(output.indexOf("begin"), output.indexOf("end."));
        assertEquals(0, ChildJvm.count(watched, "layer: wait"));
    }

    static final class Queued {
        public static void main(String[] arguments) {
            ByteBuffer region = region(true);
            ByteBuffer head = region.slice(0, 400);
            IntBuffer[] layers = {part(region, 100, 100), part(region, 200, 100)};
            try (DeviceScope scope = DeviceScope.keep(region)) {
                for (int round = 0; round < 10; round++) {
                    if (round == 2) {
                        scope.await();
                        System.err.println("begin");
                    }
                    int layer = round % 2;
                    Parallel.forEach(100, i -> head.putInt(4 * i, head.getInt(4 * i) + 1));
                    Parallel.forEach(100, i -> layers[layer].put(i, head.getInt(4 * i)));
                }
                System.err.println("end.");
            }
            assertEquals(List.of(9, 10), List.of(layers[0].get(99), layers[1].get(0)));
        }
    }
}
