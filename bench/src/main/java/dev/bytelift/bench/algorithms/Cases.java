package dev.bytelift.bench.algorithms;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Matrices;
import dev.bytelift.Parallel;
import dev.bytelift.Philox;
import dev.bytelift.Profiler;
import dev.bytelift.bench.Stopwatch;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The rows of the benchmark. Each times whole calls on arrays in a scope, and checks the result in plain Java. */
final class Cases {
    /**
     * One row.
     *
     * @param bytesPerElement the least that must be read and written; 0 where bandwidth says little
     */
    record Case(int bytesPerElement, Function<Cases, Double> millis) {
    }

    static final Map<String, Case> ALL = new LinkedHashMap<>();

    private static final Stopwatch STOPWATCH = new Stopwatch(0.3);
    private static final long LONGEST_TUNING_NANOS = 10_000_000_000L;
    private static final long LONGEST_COMPILING_NANOS = 1_000_000_000L;
    private static final int COMPILED_RUNS = 10_000;
    private static final int BINS = 256;
    private static final int SORTS = 7;

    static {
        ALL.put("reduce", new Case(4, Cases::reduce));
        ALL.put("reduce-long", new Case(4, Cases::reduceLong));
        ALL.put("index-of-min", new Case(4, Cases::indexOfMin));
        ALL.put("dot", new Case(8, Cases::dot));
        ALL.put("prefix", new Case(8, Cases::prefix));
        ALL.put("transpose", new Case(8, Cases::transpose));
        ALL.put("filter", new Case(6, Cases::filter));
        ALL.put("histogram", new Case(4, Cases::histogram));
        ALL.put("map", new Case(8, Cases::map));
        ALL.put("random", new Case(4, Cases::random));
        ALL.put("multiply-vector", new Case(4, Cases::multiplyVector));
        ALL.put("sort", new Case(0, Cases::sort));
        ALL.put("multiply", new Case(0, cases -> cases.multiply(false)));
        ALL.put("multiply-fast", new Case(0, cases -> cases.multiply(true)));
    }

    private final int size;
    private final int side;
    private final int productSide;
    private final int[] ints;
    /** Small integers, so that their sums are exact in any order. */
    private final float[] floats;

    Cases(int bits, Device device) {
        size = 1 << bits;
        side = 1 << bits / 2;
        productSide = device.getType() == Device.Type.GPU ? side : side / 2;
        ints = new SplittableRandom(1).ints(size).toArray();
        floats = new float[size];
        for (int index = 0; index < size; index++) {
            floats[index] = ints[index] % 3;
        }
    }

    int size() {
        return size;
    }

    int productSide() {
        return productSide;
    }

    private static double time(Runnable start, Object array, Object... more) {
        try (DeviceScope scope = DeviceScope.keep(array, more)) {
            Runnable call = () -> {
                start.run();
                scope.await();
            };
            long deadline = System.nanoTime() + LONGEST_TUNING_NANOS;
            while (isStillTuning(call) && System.nanoTime() < deadline) {
                call.run();
            }
            // A call this short is partly Java, which the JVM compiles only after many runs.
            deadline = System.nanoTime() + LONGEST_COMPILING_NANOS;
            for (int run = 0; run < COMPILED_RUNS && System.nanoTime() < deadline; run++) {
                call.run();
            }
            return STOPWATCH.measure(call);
        }
    }

    private static boolean isStillTuning(Runnable call) {
        try (Profiler profiler = Profiler.start()) {
            call.run();
            return profiler.launches().stream().anyMatch(launch -> launch.profile().isTuning());
        }
    }

    private static double checked(double millis, boolean isRight) {
        if (!isRight) {
            throw new IllegalStateException("a result is wrong");
        }
        return millis;
    }

    private boolean everywhere(IntPredicate holds) {
        return IntStream.range(0, size).parallel().allMatch(holds);
    }

    private double reduce() {
        int[] values = ints;
        int[] sum = new int[1];
        return checked(time(() -> sum[0] = Parallel.reduceInt(size, 0, i -> values[i], Integer::sum), values),
                sum[0] == Arrays.stream(values).sum());
    }

    private double reduceLong() {
        int[] values = ints;
        IntToLongFunction square = i -> (long) values[i] * values[i];
        long[] sum = new long[1];
        return checked(time(() -> sum[0] = Parallel.reduceLong(size, 0, square, Long::sum), values),
                sum[0] == IntStream.range(0, size).mapToLong(square).sum());
    }

    private double indexOfMin() {
        int[] index = new int[1];
        return checked(time(() -> index[0] = Parallel.indexOfMin(ints), ints),
                everywhere(i -> ints[i] >= ints[index[0]]));
    }

    private double dot() {
        float[] other = new float[size];
        System.arraycopy(floats, 1, other, 0, size - 1);
        float[] dot = new float[1];
        return checked(time(() -> dot[0] = Matrices.dot(floats, other), floats, other),
                dot[0] == IntStream.range(0, size).mapToDouble(i -> floats[i] * other[i]).sum());
    }

    private double prefix() {
        int[] sums = ints.clone();
        IntBinaryOperator plus = Integer::sum;
        Parallel.prefix(sums, plus);
        boolean isRight = everywhere(i -> sums[i] == (i == 0 ? 0 : sums[i - 1]) + ints[i]);
        return checked(time(() -> Parallel.prefix(sums, plus), sums), isRight);
    }

    private double transpose() {
        float[] out = new float[size];
        return checked(time(() -> Matrices.transpose(floats, out, side, side), floats, out),
                everywhere(i -> out[i] == floats[i % side * side + i / side]));
    }

    private double filter() {
        int[] out = new int[size];
        IntPredicate isNegative = value -> value < 0;
        int[] expected = Arrays.stream(ints).parallel().filter(isNegative).toArray();
        int[] kept = new int[1];
        return checked(time(() -> kept[0] = Parallel.filter(ints, out, isNegative), ints, out),
                Arrays.equals(out, 0, kept[0], expected, 0, expected.length));
    }

    private double histogram() {
        int[] values = ints;
        int[] counts = new int[BINS];
        int[] expected = new int[BINS];
        Arrays.stream(values).forEach(value -> expected[value >>> 24]++);
        return checked(time(() -> Parallel.histogram(size, i -> values[i] >>> 24, counts), values, counts),
                Arrays.equals(expected, counts));
    }

    private double map() {
        float[] out = new float[size];
        return checked(time(() -> Matrices.map(floats, 3, out, (a, b) -> a * b), floats, out),
                everywhere(i -> out[i] == floats[i] * 3));
    }

    private double random() {
        float[] out = new float[size];
        Philox expected = new Philox(1);
        return checked(time(() -> new Philox(1).fill(out), out),
                IntStream.range(0, size).allMatch(i -> out[i] == expected.nextFloat()));
    }

    private double multiplyVector() {
        float[] x = Arrays.copyOf(floats, side);
        float[] y = new float[side];
        return checked(time(() -> Matrices.multiplyVector(floats, x, y, side, side), floats, x, y),
                IntStream.range(0, side).allMatch(row -> y[row]
                        == IntStream.range(0, side).mapToDouble(i -> floats[row * side + i] * x[i]).sum()));
    }

    /** Each run sorts the same random keys; putting them back is not timed. */
    private double sort() {
        int[] values = ints;
        int[] keys = new int[size];
        double[] millis = new double[SORTS];
        try (DeviceScope scope = DeviceScope.keep(values, keys)) {
            for (int run = 0; run < SORTS; run++) {
                Parallel.forEach(size, i -> keys[i] = values[i]);
                scope.await();
                long start = System.nanoTime();
                Parallel.sort(keys);
                scope.await();
                millis[run] = (System.nanoTime() - start) / 1e6;
            }
        }
        int[] expected = values.clone();
        Arrays.parallelSort(expected);
        Arrays.sort(millis);
        return checked(millis[SORTS / 2], Arrays.equals(expected, keys));
    }

    private double multiply(boolean isFast) {
        int n = productSide;
        float[] a = Arrays.copyOf(floats, n * n);
        float[] b = Arrays.copyOfRange(floats, 1, n * n + 1);
        float[] c = new float[n * n];
        System.setProperty("bytelift.fastMath", String.valueOf(isFast));
        double millis = time(() -> Matrices.multiply(a, b, c, n, n, n), a, b, c);
        System.clearProperty("bytelift.fastMath");
        return checked(millis, new SplittableRandom(2).ints(1000, 0, n * n).allMatch(at -> c[at]
                == IntStream.range(0, n).mapToDouble(i -> a[at / n * n + i] * b[i * n + at % n]).sum()));
    }
}
