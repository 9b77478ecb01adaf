package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Device;
import dev.bytelift.Half;
import dev.bytelift.Matrices;
import dev.bytelift.Parallel;
import dev.bytelift.Transfers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ArgumentsTest {
    private static void assertRefused(String message, Executable call) {
        Transfers before = Device.getDefault().getTransfers();
        assertEquals(message, assertThrows(IllegalArgumentException.class, call).getMessage());
        assertEquals(before, Device.getDefault().getTransfers());
    }

    @Test
    void dimensionsMustMatch() {
        float[] six = new float[6];
        float[] four = new float[4];
        assertRefused("a has 6 elements, but 2 x 2 needs 4", () -> Matrices.multiply(six, four, four, 2, 2, 2));
        assertRefused("b has 4 elements, but 3 x 2 needs 6", () -> Matrices.multiply(six, four, four, 2, 2, 3));
        assertRefused("c has 5 elements, but 2 x 2 needs 4",
                () -> Matrices.multiplyAsync(six, six, new float[5], 2, 2, 3));
        assertRefused("m must be 0 or more, not -2", () -> Matrices.multiply(six, six, four, -2, -2, -3));
        assertRefused("a has 0 elements, but 65536 x 65536 needs 4294967296",
                () -> Matrices.transpose(new double[0], new double[0], 65_536, 65_536));
        assertRefused("out has 4 elements, but 3 x 2 needs 6", () -> Matrices.transpose(six, four, 2, 3));
        assertRefused("x has 4 elements, but 3 x 1 needs 3",
                () -> Matrices.multiplyVector(six, four, new float[2], 2, 3));
        assertRefused("a has 6 elements and b has 4", () -> Matrices.dot(six, four));
        assertRefused("a has 6 elements and b has 4", () -> Matrices.map(six, four, six, Float::sum));
        assertRefused("a has 6 elements and out has 4", () -> Matrices.map(six, four, Math::abs));
        assertRefused("keys has 6 elements and values has 4", () -> Parallel.sortByKey(six, four));
        assertRefused("values has 6 elements and halves has 2", () -> Half.fromFloats(six, new short[2]));
        assertRefused("out has 4 elements, but must have room for all 6 of the array",
                () -> Parallel.filter(six, four, value -> true));
        assertRefused("the size must be 0 or more, not -1", () -> Parallel.reduceInt(-1, 0, i -> i, Integer::sum));
        assertRefused("the number of bins must be 0 or more, not -1", () -> Parallel.histogram(new int[1], -1));
    }

    @Test
    void anOutputIsNoInput() {
        float[] a = new float[4];
        assertRefused("c and b must be different arrays", () -> Matrices.multiply(new float[4], a, a, 2, 2, 2));
        assertRefused("a and out must be different arrays", () -> Matrices.transpose(a, a, 2, 2));
        assertRefused("y and x must be different arrays", () -> Matrices.multiplyVector(new float[16], a, a, 4, 4));
        assertRefused("array and out must be different arrays", () -> Parallel.filter(a, a, value -> true));
    }

    @Test
    void typesAndNulls() {
        assertRefused("values must be an int[], long[], float[] or double[], not a String[]",
                () -> Parallel.sortByKey(new int[1], new String[1]));
        assertEquals("array", assertThrows(NullPointerException.class, () -> Parallel.sort((int[]) null)).getMessage());
        assertEquals("operator",
                assertThrows(NullPointerException.class, () -> Parallel.prefix(new int[0], null)).getMessage());
    }
}
