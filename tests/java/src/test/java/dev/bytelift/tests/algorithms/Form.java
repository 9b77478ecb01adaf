package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Device;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** The ways in which an algorithm runs. Falling back is an error in these tests, so the first two use the device. */
enum Form {
    DEVICE("bytelift.tiling", "true"),
    /** The kernels for GPUs, on any device. */
    GROUPS("bytelift.tiling", "gpu"),
    JVM("bytelift.device", "jvm");

    /** Around the edges of runs, blocks, tiles and chunks. */
    static final int[] SIZES = {0, 1, 2, 3, 15, 16, 17, 255, 257, 1792, 3840, 3841, 4095, 4096, 4097, 70_001, 300_007};

    private final String property;
    private final String value;

    Form(String property, String value) {
        this.property = property;
        this.value = value;
    }

    void run(Runnable test) {
        with(property, value, () -> {
            assertEquals(this == JVM, Device.getDefault() == Device.jvm());
            test.run();
        });
    }

    void forEachSize(IntConsumer test) {
        run(() -> Arrays.stream(SIZES).forEach(test));
    }

    static void with(String property, String value, Runnable test) {
        String before = System.setProperty(property, value);
        try {
            test.run();
        } finally {
            if (before == null) {
                System.clearProperty(property);
            } else {
                System.setProperty(property, before);
            }
        }
    }
}
