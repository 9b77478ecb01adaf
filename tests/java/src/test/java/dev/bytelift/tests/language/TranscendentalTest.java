package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.doubleY;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Kernel;
import dev.bytelift.tests.language.support.Devices;
import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Results lie within OpenCL's bounds, and the special cases are Java's where those differ from C's. */
class TranscendentalTest {
    private static final String[] NAMES = {"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
        "exp", "expm1", "log", "log10", "log1p", "pow", "hypot", "cbrt"};
    private static final int[] ULPS = {4, 4, 5, 4, 4, 5, 6, 4, 4, 5, 3, 3, 3, 3, 2, 16, 4, 2};
    /** The JVM's own result is not exact either. */
    private static final double JVM_ULPS = 2.5;

    private static void evaluate(int item, double[] results) {
        double x = doubleX(item);
        double y = doubleY(item);
        int at = item * ULPS.length;
        results[at++] = Math.sin(x);
        results[at++] = Math.cos(x);
        results[at++] = Math.tan(x);
        results[at++] = Math.asin(x);
        results[at++] = Math.acos(x);
        results[at++] = Math.atan(x);
        results[at++] = Math.atan2(x, y);
        results[at++] = Math.sinh(x);
        results[at++] = Math.cosh(x);
        results[at++] = Math.tanh(x);
        results[at++] = Math.exp(x);
        results[at++] = Math.expm1(x);
        results[at++] = Math.log(x);
        results[at++] = Math.log10(x);
        results[at++] = Math.log1p(x);
        results[at++] = Math.pow(x, y);
        results[at++] = Math.hypot(x, y);
        results[at] = Math.cbrt(x);
    }

    @Test
    void everyFunctionIsWithinItsBound() {
        double[] actual = new double[Edges.PAIRS * ULPS.length];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                evaluate(getGlobalId(), actual);
            }
        };
        kernel.execute(Edges.PAIRS);
        Devices.assertRanOnDevice(kernel);

        double[] expected = new double[actual.length];
        Map<String, String> faults = new LinkedHashMap<>();
        for (int item = 0; item < Edges.PAIRS; item++) {
            evaluate(item, expected);
            for (int function = 0; function < ULPS.length; function++) {
                int at = item * ULPS.length + function;
                if (!isClose(expected[at], actual[at], ULPS[function])) {
                    faults.putIfAbsent(NAMES[function], "(" + doubleX(item) + ", " + doubleY(item) + ") is "
                            + actual[at] + ", not " + expected[at]);
                }
            }
        }
        assertEquals(Collections.emptyMap(), faults);
    }

    private static void evaluate(int item, float[] results) {
        float x = Edges.floatX(item);
        float y = Edges.floatY(item);
        int at = item * ULPS.length;
        results[at++] = (float) Math.sin(x);
        results[at++] = (float) Math.cos(x);
        results[at++] = (float) Math.tan(x);
        results[at++] = (float) Math.asin(x);
        results[at++] = (float) Math.acos(x);
        results[at++] = (float) Math.atan(x);
        results[at++] = (float) Math.atan2(x, y);
        results[at++] = (float) Math.sinh(x);
        results[at++] = (float) Math.cosh(x);
        results[at++] = (float) Math.tanh(x);
        results[at++] = (float) Math.exp(x);
        results[at++] = (float) Math.expm1(x);
        results[at++] = (float) Math.log(x);
        results[at++] = (float) Math.log10(x);
        results[at++] = (float) Math.log1p(x);
        results[at++] = (float) Math.pow(x, y);
        results[at++] = (float) Math.hypot(x, y);
        results[at] = (float) Math.cbrt(x);
    }

    /** A device without doubles computes these in single precision. */
    @Test
    void everyFunctionOfFloatsIsWithinItsBound() {
        float[] actual = new float[Edges.PAIRS * ULPS.length];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                evaluate(getGlobalId(), actual);
            }
        };
        kernel.execute(Edges.PAIRS);
        Devices.assertRanOnDevice(kernel);

        float[] expected = new float[actual.length];
        Map<String, String> faults = new LinkedHashMap<>();
        for (int at = 0; at < actual.length; at++) {
            int item = at / ULPS.length;
            if (at % ULPS.length == 0) {
                evaluate(item, expected);
            }
            boolean isSpecial = !Float.isFinite(expected[at]) || expected[at] == 0 && actual[at] == 0;
            if (isSpecial ? Float.compare(expected[at], actual[at]) != 0
                    : !(Math.abs(expected[at] - actual[at]) <= ULPS[at % ULPS.length] * Math.ulp(expected[at]))) {
                faults.putIfAbsent(NAMES[at % ULPS.length], "(" + Edges.floatX(item) + ", " + Edges.floatY(item)
                        + ") is " + actual[at] + ", not " + expected[at]);
            }
        }
        assertEquals(Collections.emptyMap(), faults);
    }

    private static boolean isClose(double expected, double actual, int ulps) {
        if (Double.isNaN(expected) || Double.isInfinite(expected) || expected == 0 && actual == 0) {
            return Double.compare(expected, actual) == 0;
        }
        return Math.abs(expected - actual) <= (ulps + JVM_ULPS) * Math.ulp(expected);
    }

    /** Java promises these exactly, and programs truncate them. */
    @Test
    void powersOfIntegersAndLogarithmsOfPowersOfTenAreExact() {
        Twins.agree(23 * 12, () -> new Probe() {
            @Override
            protected void item(int i) {
                int base = i / 12 - 11;
                double powerOfTen = 1;
                for (int k = 0; k < i / 12; k++) {
                    powerOfTen *= 10;
                }
                out(Math.pow(base, i % 12));
                out(Math.pow(2, i));
                out(Math.pow(base, 2));
                out(Math.pow(doubleX(i), 1));
                out(Math.pow(doubleX(i), 0));
                out(Math.log10(powerOfTen));
            }
        });
    }
}
