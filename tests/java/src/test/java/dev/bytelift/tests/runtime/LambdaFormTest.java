package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.FastMath;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Profiler;
import dev.bytelift.Unchecked;
import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.threads.ForEach;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops written as lambdas have all that kernels have. */
class LambdaFormTest {
    private static final int SIZE = 100;

    private final float[] a = new float[SIZE];
    private final int[] indices = new int[SIZE];

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void loopsHaveUpToThreeDimensionsAndMayBeAsynchronous(boolean onJvm) {
        int[] box = new int[7 * 5 * 3];
        Device.Selection selection = (onJvm ? Device.jvm() : Device.getDefault()).select();
        try (selection; Profiler profiler = Profiler.start()) {
            Parallel.forEach(7, 5, 3, (x, y, z) -> box[(z * 5 + y) * 7 + x] = x + 10 * y + 100 * z);
            Parallel.forEachAsync(box.length, i -> box[i] *= 2);
            Parallel.forEachAsync(7, 15, (x, y) -> box[y * 7 + x] += 1);
            Parallel.forEachAsync(7, 5, 3, (x, y, z) -> box[(z * 5 + y) * 7 + x] *= 3).join();
            profiler.launches().forEach(launch -> assertEquals(onJvm, launch.profile().device() == Device.jvm()));
        }
        assertArrayEquals(IntStream.range(0, box.length)
                .map(i -> 3 * (2 * (i % 7 + i / 7 % 5 * 10 + i / 35 * 100) + 1)).toArray(), box);
    }

    @Test
    void badArgumentsAreThrownAndFailuresCompleteTheFuture() {
        assertThrows(IllegalArgumentException.class, () -> Parallel.forEachAsync(-1, i -> a[i]++));
        assertThrows(NullPointerException.class, () -> Parallel.forEachAsync(1, 1, 1, null));
        CompletableFuture<Void> overrun = Parallel.forEachAsync(SIZE + 1, i -> a[i]++);
        assertInstanceOf(ArrayIndexOutOfBoundsException.class,
                assertThrows(CompletionException.class, overrun::join).getCause());
    }

    @Test
    void aSelectionHoldsForItsThreadAndNests() {
        Device usual = Device.getDefault();
        Device.Selection outer = Device.jvm().select();
        try (outer) {
            assertSame(Device.jvm(), new Increment(indices).execute(SIZE).getLastDevice());
            assertSame(usual, CompletableFuture.supplyAsync(Device::getDefault, task -> new Thread(task).start())
                    .join());
            Device.Selection inner = usual.select();
            try (inner) {
                assertOnDevice(new Increment(indices).execute(SIZE));
            }
            assertSame(Device.jvm(), Device.getDefault());
            assertThrows(CompletionException.class,
                    CompletableFuture.runAsync(outer::close, task -> new Thread(task).start())::join);
        }
        assertSame(usual, Device.getDefault());
    }

    private record Layer(float[] weights, Map<String, int[][]> tables) {
    }

    @Test
    void keepAllFindsTheArraysBehindObjects() {
        int[][] table = new int[40][2];
        List<Layer> model = List.of(new Layer(new float[SIZE], Map.of("table", table)));
        float[] weights = model.get(0).weights();
        Runnable loop = () -> Parallel.forEach(SIZE, i -> a[i] += weights[i] + table[i % 40][1] + 1);
        try (DeviceScope scope = DeviceScope.keepAll(model, this)) {
            loop.run();
            assertMoved(0, 0, loop);
            Arrays.fill(weights, 5);
            scope.put(model.get(0));
            loop.run();
            scope.get(this);
            assertEquals(8, a[SIZE - 1]);
        }
    }

    private static String modeOf(IntConsumer body) {
        ForEach loop = new ForEach.Line(body);
        String source = Engine.CALLS.openClSource(loop, "run");
        return (source.contains("FP_CONTRACT OFF") ? "exact" : "fast")
                + (source.contains("record_failure(failure_record") ? ", checked" : "");
    }

    @FastMath
    private IntConsumer body() {
        return i -> a[indices[i]] *= a[i] + 1;
    }

    private IntConsumer body(int overload) {
        return i -> a[indices[i]] *= a[i] + overload;
    }

    @Unchecked
    private IntConsumer nestedBody() {
        Supplier<IntConsumer> outer = () -> i -> a[indices[i]] *= a[i] + 1;
        return outer.get();
    }

    @FastMath
    @Unchecked
    private final class Annotated {
        final class Inner {
            IntConsumer body() {
                return i -> a[indices[i]] *= a[i] + 1;
            }
        }
    }

    @FastMath
    private final class FastKernel extends Kernel {
        @Override
        public void run() {
        }

        IntConsumer body() {
            return i -> a[indices[i]] *= a[i] + 1;
        }
    }

    @Test
    void annotationsHoldForTheLambdasWrittenUnderThem() {
        assertEquals("fast, checked", modeOf(body()));
        assertEquals("exact, checked", modeOf(body(1)));
        assertEquals("exact", modeOf(nestedBody()));
        assertEquals("fast", modeOf(new Annotated().new Inner().body()));
        assertEquals("exact, checked", modeOf(new FastKernel().body()));
    }

    private static void pass(IntConsumer body) {
        Parallel.forEach(SIZE, body);
    }

    private void wrap(IntUnaryOperator operator) {
        Parallel.forEach(SIZE, i -> indices[i] = operator.applyAsInt(i));
    }

    private static String here(int linesBack) {
        return "LambdaFormTest.java:" + (new Throwable().getStackTrace()[1].getLineNumber() - linesBack);
    }

    @Test
    void aLambdaIsNamedByItsOwnLine() {
        try (Profiler profiler = Profiler.start()) {
            pass(i -> a[i] = 1);
            String expression = here(1);
            pass(i -> {
                a[i] = 2;
            });
            String block = here(3);
            wrap(i -> i + 1);
            String wrapped = here(1);
            List<String> names = profiler.launches().stream().map(Profiler.Launch::kernel).toList();
            assertEquals(List.of("LambdaFormTest lambda at " + expression, "LambdaFormTest lambda at " + block),
                    names.subList(0, 2));
            assertTrue(names.get(2).endsWith(" with " + wrapped), names.get(2));
        }
    }
}
