package dev.bytelift.tests.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.samples.BadIndex;
import dev.bytelift.samples.Demo;
import dev.bytelift.samples.HandWritten;
import dev.bytelift.samples.Histogram;
import dev.bytelift.samples.ImageFilter;
import dev.bytelift.samples.Mandelbrot;
import dev.bytelift.samples.MonteCarlo;
import dev.bytelift.samples.NBody;
import dev.bytelift.samples.RayTracer;
import dev.bytelift.samples.SharedArrays;
import dev.bytelift.samples.VectorAdd;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SamplesTest {
    private interface Sample {
        void main(String[] arguments) throws IOException;
    }

    @TempDir
    private Path folder;

    private static List<String> printedBy(Sample sample, String... arguments) {
        PrintStream original = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true));
        try {
            sample.main(arguments);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            System.setOut(original);
        }
        return bytes.toString().lines().toList();
    }

    private static List<String> printedOnJvmThreads(Sample sample, String... arguments) {
        String device = System.setProperty("bytelift.device", "jvm");
        try {
            return printedBy(sample, arguments);
        } finally {
            System.setProperty("bytelift.device", device == null ? "" : device);
        }
    }

    /** Checks that the device draws what JVM threads do, and returns it. */
    private BufferedImage drawnBy(Sample sample, int width) throws IOException {
        Path onDevice = folder.resolve("device.png");
        Path onJvm = folder.resolve("jvm.png");
        assertNotEquals(Device.jvm(), Device.getDefault());
        assertEquals(List.of("Wrote " + onDevice), printedBy(sample, String.valueOf(width), onDevice.toString()));
        printedOnJvmThreads(sample, String.valueOf(width), onJvm.toString());
        assertEquals(-1, Files.mismatch(onDevice, onJvm));
        BufferedImage image = ImageIO.read(onDevice.toFile());
        assertEquals(width, image.getWidth());
        assertTrue(IntStream.of(image.getRGB(0, 0, width, image.getHeight(), null, 0, width)).distinct().count() > 20);
        return image;
    }

    private static double numberIn(String line) {
        return Double.parseDouble(line.substring(line.lastIndexOf(' ')));
    }

    @Test
    void sharedArrays() {
        String zeroCopy = System.setProperty("bytelift.zeroCopy", "false");
        try {
            // 1000 times the chance of 100 heads in 200 tosses. No array goes up twice.
            List<String> lines = printedBy(SharedArrays::main);
            assertEquals("The hottest cell is down to 56", lines.get(0));
            assertTrue(lines.get(1).matches("200 launches sent (256|512) KiB to the device"), lines.get(1));
        } finally {
            System.setProperty("bytelift.zeroCopy", zeroCopy == null ? "" : zeroCopy);
        }
    }

    @Test
    void mandelbrot() throws IOException {
        assertEquals(0xff000000, drawnBy(Mandelbrot::main, 160).getRGB(115, 60), "zero is in the set");
    }

    @Test
    void imageFilter() throws IOException {
        assertEquals(0xffffffff, drawnBy(ImageFilter::main, 160).getRGB(110, 60), "the inside has no edges");
    }

    @Test
    void rayTracer() throws IOException {
        drawnBy(RayTracer::main, 101);
    }

    @Test
    void nbody() {
        List<String> lines = printedBy(NBody::main, "200");
        assertEquals(printedOnJvmThreads(NBody::main, "200"), lines);
        assertTrue(numberIn(lines.get(1)) < 0.8 * numberIn(lines.get(0)), lines::toString);
    }

    @Test
    void monteCarlo() {
        // The standard error of a million paths is 0.015.
        assertEquals(10.4506, numberIn(printedBy(MonteCarlo::main, "1000000").get(0)), 0.06);
    }

    @Test
    void handWritten() {
        assertEquals(List.of("[100, 130, 160, 90, 220, 250, 255, 210]"), printedBy(HandWritten::main));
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
