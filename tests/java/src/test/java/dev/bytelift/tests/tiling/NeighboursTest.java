package dev.bytelift.tests.tiling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.internal.FloatMath;
import dev.bytelift.tests.language.support.Devices;
import dev.bytelift.tests.language.support.Edges;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A driver's functions on vectors must not let an extreme value in one lane spoil the results of the others. */
class NeighboursTest {
    private static final int COUNT = 4096;
    private static final String[] NAMES = {"%", "IEEEremainder", "sin", "cos", "tan", "asin", "acos", "atan", "atan2",
        "sinh", "cosh", "tanh", "exp", "expm1", "log", "log10", "log1p", "pow", "hypot", "cbrt"};
    private static final int[] ULPS = {0, 0, 4, 4, 5, 4, 4, 5, 6, 4, 4, 5, 3, 3, 3, 3, 2, 16, 4, 2};
    /** The JVM's own result is not exact either. */
    private static final double JVM_ULPS = 2.5;

    @RegisterExtension
    final Variants variants = new Variants();

    private abstract static class Functions extends Kernel {
        final double[] xs = mixed(1);
        final double[] ys = mixed(2);
        final double[] out = new double[NAMES.length * COUNT];

        void put(int function, double value) {
            out[function * COUNT + getGlobalId()] = value;
        }
    }

    /** Ordinary values of many sizes, with an edge case in most vectors. */
    private static double[] mixed(int seed) {
        Random random = new Random(seed);
        double[] values = new double[COUNT];
        for (int i = 0; i < COUNT; i++) {
            values[i] = random.nextInt(5) == 0 ? Edges.DOUBLES[random.nextInt(Edges.COUNT)]
                    : Math.scalb(random.nextGaussian(), random.nextInt(56) - 28);
        }
        return values;
    }

    private static void assertWithinBounds(Functions kernel, String vectorType, DoubleUnaryOperator ulp) {
        kernel.execute(Range.create(COUNT).on(Device.jvm()));
        double[] expected = kernel.out.clone();
        Arrays.fill(kernel.out, -7);
        kernel.execute(COUNT);
        Devices.assertRanOnDevice(kernel);
        assertTrue(Variants.AS_ON_GPU || kernel.getOpenCLSource().matches("(?s).*" + vectorType + "(8|16)_.*"));

        Map<String, String> faults = new TreeMap<>();
        for (int at = 0; at < expected.length; at++) {
            double wanted = expected[at];
            double actual = kernel.out[at];
            int ulps = ULPS[at / COUNT];
            boolean isExact = ulps == 0 || !Double.isFinite(wanted) || wanted == 0 && actual == 0;
            boolean isRight = isExact ? Double.compare(wanted, actual) == 0
                    : Math.abs(wanted - actual) <= (ulps + JVM_ULPS) * ulp.applyAsDouble(wanted);
            if (!isRight) {
                faults.putIfAbsent(NAMES[at / COUNT], "(" + kernel.xs[at % COUNT] + ", " + kernel.ys[at % COUNT]
                        + ") is " + actual + ", not " + wanted);
            }
        }
        assertEquals(Map.of(), faults);
    }

    /** These are what the drop-in's {@code sin(float)} and the like call. */
    @Test
    void floats() {
        assertWithinBounds(new Functions() {
            @Override
            public void run() {
                float x = (float) xs[getGlobalId()];
                float y = (float) ys[getGlobalId()];
                put(0, x % y);
                put(1, FloatMath.IEEEremainder(x, y));
                put(2, FloatMath.sin(x));
                put(3, FloatMath.cos(x));
                put(4, FloatMath.tan(x));
                put(5, FloatMath.asin(x));
                put(6, FloatMath.acos(x));
                put(7, FloatMath.atan(x));
                put(8, FloatMath.atan2(x, y));
                put(9, FloatMath.sinh(x));
                put(10, FloatMath.cosh(x));
                put(11, FloatMath.tanh(x));
                put(12, FloatMath.exp(x));
                put(13, FloatMath.expm1(x));
                put(14, FloatMath.log(x));
                put(15, FloatMath.log10(x));
                put(16, FloatMath.log1p(x));
                put(17, FloatMath.pow(x, y));
                put(18, FloatMath.hypot(x, y));
                put(19, FloatMath.cbrt(x));
            }
        }, "float", value -> Math.ulp((float) value));
    }

    @Test
    void doubles() {
        Functions kernel = new Functions() {
            @Override
            public void run() {
                double x = xs[getGlobalId()];
                double y = ys[getGlobalId()];
                put(0, x % y);
                put(1, Math.IEEEremainder(x, y));
                put(2, Math.sin(x));
                put(3, Math.cos(x));
                put(4, Math.tan(x));
                put(5, Math.asin(x));
                put(6, Math.acos(x));
                put(7, Math.atan(x));
                put(8, Math.atan2(x, y));
                put(9, Math.sinh(x));
                put(10, Math.cosh(x));
                put(11, Math.tanh(x));
                put(12, Math.exp(x));
                put(13, Math.expm1(x));
                put(14, Math.log(x));
                put(15, Math.log10(x));
                put(16, Math.log1p(x));
                put(17, Math.pow(x, y));
                put(18, Math.hypot(x, y));
                put(19, Math.cbrt(x));
            }
        };
        assertWithinBounds(kernel, "double", Math::ulp);
        // Remainders go wrong only with AVX-512, so other processors check that they are taken lane by lane.
        String source = kernel.getOpenCLSource();
        assertTrue(Variants.AS_ON_GPU
                || source.contains("fmod(a.s7, b.s7)") && source.contains("remainder(a.s7, b.s7)"));
    }
}
