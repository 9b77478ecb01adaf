package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;

/** The device under test, and launches that must stay on it. */
final class OpenCl {
    private OpenCl() {
    }

    static OpenCLDevice device() {
        return assertInstanceOf(OpenCLDevice.class, Device.best());
    }

    static <K extends Kernel> K execute(K kernel, int size) {
        return execute(kernel, device().createRange(size));
    }

    static <K extends Kernel> K execute(K kernel, Range range) {
        kernel.execute(range);
        assertTrue(kernel.isRunningCL());
        return kernel;
    }
}
