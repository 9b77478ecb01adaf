package dev.bytelift.tests.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.samples.BadIndex;
import dev.bytelift.samples.Demo;
import dev.bytelift.samples.Histogram;
import dev.bytelift.samples.VectorAdd;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplesTest {
    private static List<String> printedBy(Consumer<String[]> main, String... arguments) {
        PrintStream original = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true));
        try {
            main.accept(arguments);
        } finally {
            System.setOut(original);
        }
        return bytes.toString().lines().toList();
    }

    @Test
    void vectorAdd() {
        assertNotEquals(Device.jvm(), Device.getDefault());
        assertEquals(List.of("[11.0, 22.0, 33.0, 44.0] on " + Device.getDefault().getName(),
                "[21.0, 62.0, 123.0, 204.0]"), printedBy(VectorAdd::main));
    }

    @Test
    void badIndex() {
        List<String> lines = printedBy(BadIndex::main);
        assertEquals("Index 4 out of bounds for length 4", lines.get(0));
        assertTrue(lines.get(1).matches("at .*\\(BadIndex.java:\\d+\\)"), lines.get(1));
        assertEquals("in work item 2", lines.get(2));
    }

    @Test
    void histogram() {
        int[] expected = IntStream.range(0, 16).map(bin -> 256 * (2 * bin + 1)).toArray();
        assertEquals(List.of(Arrays.toString(expected)), printedBy(Histogram::main));
    }

    @Test
    void demo() {
        List<String> lines = printedBy(Demo::main, "300");
        assertTrue(lines.get(1).endsWith("ms  Bytelift on " + Device.getDefault().getName()), lines.get(1));
        assertEquals("The results are identical, bit for bit.", lines.get(3));
    }
}
