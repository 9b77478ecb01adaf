package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Which device runs a kernel, and what happens when there is none. */
class DeviceChoiceTest {
    private static final String PROPERTY = "bytelift.device";

    private final String original = System.getProperty(PROPERTY);
    private final Increment kernel = new Increment(new int[1000]);

    @AfterEach
    void restoreTheProperty() {
        if (original == null) {
            System.clearProperty(PROPERTY);
        } else {
            System.setProperty(PROPERTY, original);
        }
    }

    private static Device selectedBy(String setting) {
        System.setProperty(PROPERTY, setting);
        return Device.getDefault();
    }

    @Test
    void thePropertyNamesADevice() {
        Device last = Device.all().get(Device.all().size() - 1);
        assertSame(last, selectedBy(String.valueOf(last.getIndex())));
        assertEquals(last.getName(), selectedBy(last.getName().substring(1).toUpperCase(Locale.ROOT)).getName());
        assertEquals(last.getType(), selectedBy(last.getType().name()).getType());
        assertSame(Device.best(), selectedBy("best"));
        assertSame(Device.jvm(), selectedBy("jvm"));
        assertSame(Device.jvm(), kernel.execute(1000).getLastDevice());
    }

    @Test
    void aSettingThatMatchesNothingListsTheDevices() {
        selectedBy("no such thing");
        assertContains(assertThrows(DeviceException.class, () -> kernel.execute(1000)).getMessage(), "no such thing",
                "[0] " + Device.all().get(0).getName());
    }

    @Test
    void theRangesDeviceBeatsTheKernelsWhichBeatsTheDefault() {
        assertNull(kernel.getLastDevice());
        assertSame(Device.getDefault(), kernel.execute(1000).getLastDevice());
        kernel.setDevice(Device.jvm());
        assertSame(Device.jvm(), kernel.execute(1000).getLastDevice());
        assertSame(Device.best(), kernel.execute(Range.create(1000).on(Device.best())).getLastDevice());
        assertFilled(3, kernel.data);
    }

    @Test
    void aKernelShowsItsSourceBeforeAndAfterALaunch(@TempDir Path folder) throws IOException {
        int[] data = new int[1000];
        Kernel fresh = new Kernel() {
            @Override
            public void run() {
                data[getGlobalId()] = 1;
            }
        };
        String checked = fresh.getOpenCLSource();
        assertContains(checked, "kernel void", "get_global_id");
        System.setProperty("bytelift.dump", folder.toString());
        try {
            fresh.execute(1000);
        } finally {
            System.clearProperty("bytelift.dump");
        }
        assertTrue(checked.contains("record_failure") && !fresh.getOpenCLSource().contains("record_failure"),
                "the launch proves the index check");
        try (Stream<Path> files = Files.list(folder)) {
            Path dumped = files.filter(file -> file.toString().endsWith(".cl")).findAny().orElseThrow();
            assertEquals(fresh.getOpenCLSource(), Files.readString(dumped));
        }
    }

    @Test
    @Tag("once")
    @EnabledOnOs(OS.LINUX)
    void withoutADriverThereIsOneWarning(@TempDir Path empty) {
        assertFallsBack(new ChildJvm(Anywhere.class).env("OCL_ICD_VENDORS", empty.toString())
                .env("OCL_ICD_FILENAMES", ""), "no OpenCL device");
    }

    @Test
    @Tag("once")
    @EnabledOnOs(OS.LINUX)
    void withoutALoaderThereIsOneWarning(@TempDir Path libraries) throws IOException {
        Files.createFile(libraries.resolve("libOpenCL.so.1"));
        assertFallsBack(new ChildJvm(Anywhere.class).env("LD_LIBRARY_PATH", libraries.toString()), "OpenCL loader");
    }

    @Test
    @Tag("once")
    @EnabledOnOs(OS.LINUX)
    void discoveryLeavesTheListOfDriversToChildProcesses() {
        String drivers = System.getenv().getOrDefault("OCL_ICD_FILENAMES", "libabsent.so") + ":libother.so";
        assertContains(new ChildJvm(Parent.class).env("OCL_ICD_FILENAMES", drivers).run(), drivers);
    }

    static final class Parent {
        public static void main(String[] arguments) throws IOException, InterruptedException {
            assertFalse(Device.all().isEmpty());
            new ProcessBuilder("printenv", "OCL_ICD_FILENAMES").inheritIO().start().waitFor();
        }
    }

    private static void assertFallsBack(ChildJvm child, String reason) {
        String output = child.with("-Dbytelift.fallback=true").run();
        assertContains(output, reason);
        assertEquals(1, ChildJvm.count(output, "[warning]"), output);
    }

    static final class Anywhere {
        @SuppressWarnings("try")
        public static void main(String[] arguments) {
            int[] data = new int[1000];
            Increment kernel = new Increment(data).explicit();
            try (DeviceScope scope = DeviceScope.keep(data); kernel) {
                kernel.put(data).execute(1000).get(data).executeAsync(1000).join();
                Parallel.forEach(1000, i -> data[i]++);
            }
            assertFilled(3, data);
            assertSame(Device.jvm(), kernel.getLastDevice());
            assertEquals(List.of(), Device.all());
        }
    }
}
