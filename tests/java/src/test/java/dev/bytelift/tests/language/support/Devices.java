package dev.bytelift.tests.language.support;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.bytelift.Device;
import dev.bytelift.Kernel;

/** Keeps a device test from passing on JVM threads. */
public final class Devices {
    private Devices() {
    }

    public static void assertRanOnDevice(Kernel kernel) {
        assertNotNull(kernel.getLastDevice());
        assertNotEquals(Device.jvm(), kernel.getLastDevice());
    }
}
