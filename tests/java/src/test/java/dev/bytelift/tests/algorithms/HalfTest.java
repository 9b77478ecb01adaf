package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Half;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HalfTest {
    private static final int INFINITY = 0x7c00;

    /** By the standard's formula. The pattern of infinity gives 2^16, which is where rounding would go next. */
    private static float valueOf(int magnitude) {
        int exponent = magnitude >> 10;
        int fraction = magnitude & 0x3ff;
        return Math.scalb((float) (exponent == 0 ? fraction : 1024 + fraction), Math.max(exponent, 1) - 25);
    }

    @Test
    void everyHalfHasItsValueAndComesBack() {
        for (int magnitude = 0; magnitude <= Short.MAX_VALUE; magnitude++) {
            float special = magnitude == INFINITY ? Float.POSITIVE_INFINITY : Float.NaN;
            float expected = magnitude < INFINITY ? valueOf(magnitude) : special;
            short negative = (short) (magnitude | 0x8000);
            assertEquals(expected, Half.toFloat((short) magnitude));
            assertEquals(-expected, Half.toFloat(negative));
            assertEquals(negative, Half.fromFloat(Half.toFloat(negative)));
        }
    }

    @Test
    void everyTieGoesToEvenAndItsNeighboursToTheNearest() {
        for (int below = 0; below < INFINITY; below++) {
            float tie = (valueOf(below) + valueOf(below + 1)) / 2;
            assertEquals(below, Half.fromFloat(Math.nextDown(tie)));
            assertEquals(below + 1 & ~1, Half.fromFloat(tie));
            assertEquals(below + 1, Half.fromFloat(Math.nextUp(tie)));
        }
        assertEquals(INFINITY, Half.fromFloat(Float.MAX_VALUE));
        assertEquals((short) 0x8000, Half.fromFloat(-Float.MIN_VALUE));
        assertEquals(0x7e00, Half.fromFloat(Float.intBitsToFloat(0x7f800001)));
    }

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void arraysHaveTheHostsBits(Form form) {
        short[] halves = new short[1 << 20];
        float[] values = new float[halves.length];
        for (int index = 0; index < halves.length; index++) {
            halves[index] = (short) index;
        }
        form.run(() -> Half.toFloats(halves, values));
        for (int index = 0; index < halves.length; index++) {
            assertEquals(Float.floatToRawIntBits(Half.toFloat(halves[index])), Float.floatToRawIntBits(values[index]));
            // Every tie between normal halves, and some floats just beside them.
            values[index] = Float.intBitsToFloat((index << 12) + index % 3 - 1);
        }
        form.run(() -> Half.fromFloatsAsync(values, halves).join());
        for (int index = 0; index < halves.length; index++) {
            assertEquals(Half.fromFloat(values[index]), halves[index]);
        }
    }
}
