package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertNotSame;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.internal.host.Entry;

/** Launches that must not end up on JVM threads. */
final class OnDevice {
    private OnDevice() {
    }

    static <K extends Kernel> K execute(K kernel, int size) {
        kernel.execute(size);
        assertNotSame(Device.jvm(), kernel.getLastDevice());
        return kernel;
    }

    static int translations(Kernel kernel) {
        return Entry.of(kernel.getClass(), "run").translationCount(kernel);
    }
}
