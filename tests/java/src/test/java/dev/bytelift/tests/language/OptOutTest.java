package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.FastMath;
import dev.bytelift.Kernel;
import dev.bytelift.Unchecked;
import dev.bytelift.tests.language.support.Devices;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The annotations that give up a promise give up no more than that. */
class OptOutTest {
    @Unchecked
    private static final class Gather extends Probe {
        final int[] data = sample(16);
        final int[] indices = IntStream.range(0, 16).map(i -> i * 7 % 16).toArray();

        @Override
        protected void item(int i) {
            out(data[indices[i]]);
            out(Integer.MIN_VALUE / (indices[i] - 16));
            out(data[i] * 0.1f + 0.3f);
        }
    }

    @Test
    void uncheckedCodeGivesTheSameAnswers() {
        Twins.agree(16, Gather::new);
    }

    @Unchecked
    private static final class Divide extends Kernel {
        final int[] values = {0, 1, 2, 3};

        @Override
        public void run() {
            values[getGlobalId()] = 6 / values[getGlobalId()];
        }
    }

    @Test
    void anUncheckedZeroDivisorDoesNotKillTheProcess() {
        Divide kernel = new Divide();
        try {
            kernel.execute(4);
        } catch (ArithmeticException allowed) {
            kernel.values[0] = 6;
            kernel.values[3] = 3;
            kernel.execute(4);
        }
        Devices.assertRanOnDevice(kernel);
        assertEquals(2, kernel.values[3]);
    }

    @FastMath
    private static final class Approximate extends Kernel {
        final float[] reals = new float[100];
        final int[] wholes = new int[100];

        static float formula(int i) {
            float x = 0.5f + i * 0.03f;
            return (float) (Math.exp(-x) + Math.sin(x) / Math.sqrt(x)) * x + 3 / x + (float) Math.log(x + 1);
        }

        @Override
        public void run() {
            int i = getGlobalId();
            reals[i] = formula(i);
            wholes[i] = (i + Integer.MAX_VALUE) / 3;
        }
    }

    @Test
    void fastMathStaysCloseAndLeavesIntegersExact() {
        Approximate kernel = new Approximate();
        kernel.execute(100);
        Devices.assertRanOnDevice(kernel);
        for (int i = 0; i < 100; i++) {
            assertEquals(Approximate.formula(i), kernel.reals[i], 0.01f);
            assertEquals((i + Integer.MAX_VALUE) / 3, kernel.wholes[i]);
        }
    }
}
