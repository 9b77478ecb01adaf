package dev.bytelift.tests.tiling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.FastMath;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Devices;
import dev.bytelift.tests.language.support.Edges;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Operations that the optimiser spells differently. */
class ArithmeticRewritesTest {
    private static final int COUNT = 300;

    @RegisterExtension
    final Variants variants = new Variants();
    private final float[] out = new float[COUNT];

    @Test
    void divisionByASharedValue() {
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                int small = i < Edges.COUNT ? Edges.INTS[i % Edges.COUNT] : i * i * 0x9e3779b1 >> i;
                long large = i < Edges.COUNT ? Edges.LONGS[i % Edges.COUNT] : i * 0x9e3779b97f4a7c15L >> i;
                long hash = 0;
                for (int k = 0; k < 3 * Edges.COUNT; k++) {
                    if (small != 0 && large != 0) {
                        int a = Edges.INTS[k / 3] + k % 3 - 1;
                        long b = Edges.LONGS[k / 3] + k % 3 - 1;
                        hash = (((hash * 31 + a / small) * 31 + a % small) * 31 + b / large) * 31 + b % large;
                    }
                }
                out[i] = hash % 16_777_213;
            }
        }, Range.create(COUNT), out);
        variants.assertSomeSourceHas("mul_hi");
    }

    @Test
    void theInverseSquareRootRoundsTwice() {
        // Every significand with an odd and an even exponent on a GPU, and a sample of all floats.
        int significands = Variants.AS_ON_GPU ? 1 << 24 : 1 << 18;
        float[] roots = new float[significands + (1 << 18)];
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                int bits = i < significands ? 0x3f000000 + i : (i << 14) - (i & 1);
                roots[i] = 1 / (float) Math.sqrt(Float.intBitsToFloat(bits));
            }
        }, Range.create(roots.length), roots);
        variants.assertSomeSourceHas("inverse_sqrt");
    }

    @Test
    void roundingAValueThatOnlyTheDriverKnows() {
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                double half = (i - 150) * 0.5;
                out[i] = half >= Math.rint(1e300) ? 7 : (float) Math.rint(half);
                if (Float.isNaN((float) Math.floor(Float.NaN)) && half < Math.ceil(1e30)) {
                    out[i] += (float) (Math.floor(half) * Math.ceil(half / 3));
                }
            }
        }, Range.create(COUNT), out);
    }

    @Test
    void fastMathUsesNativeFunctionsAndStaysClose() {
        @FastMath
        class Fast extends Kernel {
            float value(int i) {
                float x = 0.5f + i * 0.01f;
                float product = x * (float) Math.exp(x);
                return product + (float) Math.log(x) / 3 + x / (float) Math.sqrt(x + 1) + (float) Math.sin(x) / x;
            }

            @Override
            public void run() {
                out[getGlobalId()] = value(getGlobalId());
            }
        }
        Fast kernel = new Fast();
        kernel.execute(COUNT);
        Devices.assertRanOnDevice(kernel);
        assertTrue(kernel.getOpenCLSource().contains("native_rsqrt"));
        assertTrue(kernel.getOpenCLSource().contains("native_exp"));
        for (int i = 0; i < COUNT; i++) {
            assertEquals(kernel.value(i), out[i], 1e-3 * kernel.value(i));
        }
    }
}
