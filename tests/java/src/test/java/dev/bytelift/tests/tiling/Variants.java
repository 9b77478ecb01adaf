package dev.bytelift.tests.tiling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Devices;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a kernel in each variant that tuning may choose, and compares all of them with the JVM. */
final class Variants implements BeforeEachCallback, AfterEachCallback {
    static final boolean AS_ON_GPU =
            "gpu".equals(System.getProperty("bytelift.tiling")) || Device.getDefault().getType() == Device.Type.GPU;
    private static final int MOST_CANDIDATES = 6;

    private final Set<String> sources = new LinkedHashSet<>();
    private String tuning;
    private String tiling;

    static float[] reals(int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (i * 0x9e3779b1 >> 12) * 1e-5f;
        }
        return values;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        tuning = System.setProperty("bytelift.tuning", "each");
        // A real GPU would leave launches as small as these untiled.
        tiling = System.setProperty("bytelift.tiling", AS_ON_GPU ? "gpu" : "true");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        restore("bytelift.tuning", tuning);
        restore("bytelift.tiling", tiling);
    }

    private static void restore(String property, String value) {
        if (value == null) {
            System.clearProperty(property);
        } else {
            System.setProperty(property, value);
        }
    }

    /** {@code output} is all that the kernel writes. It starts each launch as it is now. */
    void assertAgree(Kernel kernel, Range range, float[] output) {
        float[] before = output.clone();
        kernel.execute(range.on(Device.jvm()));
        float[] expected = output.clone();
        for (int launch = 0; launch < MOST_CANDIDATES; launch++) {
            System.arraycopy(before, 0, output, 0, before.length);
            kernel.execute(range);
            Devices.assertRanOnDevice(kernel);
            sources.add(kernel.getOpenCLSource());
            assertEquals(-1, Arrays.mismatch(expected, output), () -> range + " with\n" + kernel.getOpenCLSource());
        }
        System.arraycopy(before, 0, output, 0, before.length);
    }

    /** Exactly one work item must fail. */
    void assertFailAlike(Kernel kernel, Range range) {
        RuntimeException expected = assertThrows(RuntimeException.class, () -> kernel.execute(range.on(Device.jvm())));
        for (int launch = 0; launch < MOST_CANDIDATES; launch++) {
            RuntimeException thrown = assertThrows(expected.getClass(), () -> kernel.execute(range));
            Devices.assertRanOnDevice(kernel);
            sources.add(kernel.getOpenCLSource());
            assertEquals(expected.getMessage(), thrown.getMessage());
            assertEquals(expected.getStackTrace()[0].getLineNumber(), thrown.getStackTrace()[0].getLineNumber());
            assertEquals(FailedWorkItem.of(expected).orElseThrow().getMessage(),
                    FailedWorkItem.of(thrown).orElseThrow().getMessage());
        }
    }

    void assertNoSourceHas(String regex) {
        assertTrue(sources.stream().noneMatch(Pattern.compile(regex).asPredicate()), () -> regex + " in " + sources);
    }

    /** Keeps a test from passing without the transformation that it is about. */
    void assertSomeSourceHas(String regex) {
        assertTrue(sources.stream().anyMatch(Pattern.compile(regex).asPredicate()), () -> regex + " in " + sources);
    }
}
