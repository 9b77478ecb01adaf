package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.ProfileReport;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.exception.QueryFailedException;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelManagers;
import com.aparapi.internal.kernel.ProfilingEvent;
import com.aparapi.internal.opencl.OpenCLPlatform;
import dev.bytelift.DeviceException;
import dev.bytelift.tests.host.Console;
import dev.bytelift.tests.host.Jvm;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Where launches run, and what the program is told about it. */
class DevicesTest {
    private final KernelManager manager = KernelManager.instance();

    static class HostOnly extends Count {
        @Override
        public void run() {
            visits[getGlobalId()] += Thread.currentThread().isAlive() ? 1 : 0;
        }
    }

    @AfterEach
    void restoreManager() {
        KernelManager.setKernelManager(manager);
    }

    @Test
    void eachModeRunsWhereItSays() {
        Count kernel = new Count() {
        };
        EXECUTION_MODE openCl = EXECUTION_MODE.valueOf(OpenCl.device().getType().name());
        List<EXECUTION_MODE> modes = List.of(EXECUTION_MODE.JTP, openCl, EXECUTION_MODE.SEQ, EXECUTION_MODE.AUTO);
        List<Device> devices = List.of(JavaDevice.THREAD_POOL, OpenCl.device(), JavaDevice.SEQUENTIAL, OpenCl.device());
        for (int i = 0; i < modes.size(); i++) {
            kernel.setExecutionMode(modes.get(i));
            assertEquals(devices.get(i), kernel.getTargetDevice());
            kernel.execute(64);
            kernel.assertVisits(i + 1);
            assertEquals(modes.get(i), kernel.getExecutionMode());
            assertEquals(devices.get(i) instanceof OpenCLDevice, kernel.isRunningCL());
            assertTrue(kernel.getAccumulatedExecutionTimeAllThreads(devices.get(i)) > 0);
        }
    }

    @Test
    void sequentialModeRunsInOrderOnTheCallersThread() {
        List<Object> trace = new ArrayList<>();
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                trace.add(List.of(getGlobalId(), Thread.currentThread()));
            }
        };
        kernel.setExecutionMode(EXECUTION_MODE.SEQ);
        kernel.execute(500);
        assertEquals(IntStream.range(0, 500).mapToObj(i -> List.of(i, Thread.currentThread())).toList(), trace);
    }

    @Test
    void aRangeForAJavaDeviceRunsOnTheJvmWhateverTheMode() {
        Count kernel = new Count() {
        };
        kernel.setExecutionMode(EXECUTION_MODE.GPU);
        kernel.execute(JavaDevice.THREAD_POOL.createRange(64));
        kernel.assertVisits(1);
        assertFalse(kernel.isRunningCL());
        assertEquals(Double.NaN, kernel.getAccumulatedExecutionTimeAllThreads(OpenCl.device()));
    }

    @Test
    void aModeWithoutADeviceFallsBackWithOneWarning() {
        assumeTrue(OpenCLDevice.listDevices(Device.TYPE.ACC).isEmpty());
        Count kernel = new Count() {
        };
        kernel.setExecutionMode(EXECUTION_MODE.ACC);
        String log = Console.withFallback(() -> kernel.execute(64).execute(64));
        kernel.assertVisits(2);
        assertEquals(1, Console.warnings(log), log);
        assertEquals(OpenCl.device().getType().name(), kernel.getExecutionMode().name());

        kernel.addExecutionModes(EXECUTION_MODE.SEQ);
        Console.withFallback(() -> kernel.execute(64));
        assertEquals(EXECUTION_MODE.SEQ, kernel.getExecutionMode());
    }

    @Test
    void addedModesAreTriedInOrder() {
        Count kernel = new Count();
        kernel.addExecutionModes(EXECUTION_MODE.GPU, EXECUTION_MODE.JTP);
        List<EXECUTION_MODE> seen = new ArrayList<>(List.of(kernel.getExecutionMode()));
        while (kernel.hasNextExecutionMode()) {
            kernel.tryNextExecutionMode();
            seen.add(kernel.getExecutionMode());
        }
        assertEquals(List.of(EXECUTION_MODE.AUTO, EXECUTION_MODE.GPU, EXECUTION_MODE.JTP), seen);
    }

    @Test
    void anUntranslatableKernelCoversOddSizesOnThePoolAfterOneWarning() {
        HostOnly kernel = new HostOnly() {
        };
        assertThrows(DeviceException.class, () -> kernel.execute(64));
        kernel.assertVisits(0);
        String log = Console.withFallback(() -> {
            for (int size : new int[] {7, 1, 90, 257}) {
                kernel.visits = new int[size];
                kernel.execute(OpenCl.device().createRange(size));
                kernel.assertVisits(1);
            }
        });
        assertEquals(1, Console.warnings(log), log);
        assertTrue(log.contains("DevicesTest.java:"), log);
        assertFalse(kernel.isRunningCL());
        assertEquals(JavaDevice.THREAD_POOL, kernel.getTargetDevice());
        assertTrue(manager.getPreferences(kernel).getFailedDevices().contains(OpenCl.device()));
        StringBuilder usage = new StringBuilder();
        manager.reportDeviceUsage(usage, true);
        assertTrue(usage.toString().contains(kernel.getClass().getName() + ":\n\tusing Java Thread Pool, failed"));
    }

    @Test
    void aFallbackAlgorithmReplacesThePoolAndMayDriveRun() {
        HostOnly kernel = new HostOnly() {
            @Override
            public boolean hasFallbackAlgorithm() {
                return true;
            }

            @Override
            public void executeFallbackAlgorithm(Range range, int passId) {
                for (int i = 0; i < range.getGlobalSize(0); i++) {
                    getKernelState().setGlobalId(0, i);
                    run();
                    visits[i] += 10 * passId;
                }
            }
        };
        Console.withFallback(() -> kernel.execute(64, 3));
        kernel.assertVisits(33);
        assertEquals(JavaDevice.ALTERNATIVE_ALGORITHM, kernel.getTargetDevice());
    }

    @Test
    void managersPreferencesAndVetoesChooseTheDevice() {
        Count vetoing = new Count() {
            @Override
            public boolean isAllowDevice(Device device) {
                return device instanceof JavaDevice;
            }
        };
        assertFalse(vetoing.execute(64).isRunningCL());

        Count preferring = new Count() {
        };
        manager.setPreferredDevices(preferring, new LinkedHashSet<>(List.of(JavaDevice.SEQUENTIAL)));
        assertNotNull(preferring.execute(64).getProfileReportLastThread(JavaDevice.SEQUENTIAL));

        KernelManager.setKernelManager(KernelManagers.JTP_ONLY);
        assertEquals(JavaDevice.THREAD_POOL, Device.best());
        assertFalse(new Count().execute(64).isRunningCL());

        KernelManager.setKernelManager(new KernelManager() {
            @Override
            protected List<Device.TYPE> getPreferredDeviceTypes() {
                return List.of(Device.TYPE.SEQ, Device.TYPE.JTP);
            }
        });
        assertEquals(JavaDevice.SEQUENTIAL, new Count().getTargetDevice());
    }

    @Test
    void devicesShowTheDriversFactsAndCanBeConfigured() {
        OpenCLDevice device = OpenCl.device();
        dev.bytelift.Device real = dev.bytelift.Device.getDefault();
        assertEquals(List.of(real.getName(), real.getMaxWorkGroupSize(), real.getLocalMemSize()),
                List.of(device.getName(), device.getMaxWorkGroupSize(), device.getLocalMemSize()));
        assertTrue(device.getOpenCLPlatform().getOpenCLDevices().contains(device));
        assertSame(device, OpenCLDevice.select(offered -> offered.equals(device) ? offered : null));
        OpenCLDevice.setConfigurator(found -> found.setName("configured"));
        try {
            assertEquals("configured",
                    OpenCLPlatform.getUncachedOpenCLPlatforms().get(0).getOpenCLDevices().get(0).getName());
        } finally {
            OpenCLDevice.setConfigurator(null);
        }
    }

    @Test
    void kernelsCompileAndReportTheirLimitsWithoutRunning() throws Exception {
        Count kernel = new Count() {
            @Local
            final int[] tile = new int[100];

            @Override
            public void run() {
                tile[getLocalId()] = 1;
                localBarrier();
                visits[getGlobalId()] += tile[0];
            }
        };
        OpenCLDevice device = OpenCl.device();
        kernel.compile(device);
        int limit = kernel.getKernelMaxWorkGroupSize(device);
        assertTrue(limit >= 1 && limit <= device.getMaxWorkGroupSize());
        assertTrue(kernel.getKernelLocalMemSizeInUse(device) >= 400);
        assertTrue(kernel.getKernelPreferredWorkGroupSizeMultiple(device) >= 1);
        assertArrayEquals(new int[3], kernel.getKernelCompileWorkGroupSize(device));
        kernel.assertVisits(0);
        assertThrows(CompileFailedException.class, () -> new HostOnly().compile(device));
        assertThrows(QueryFailedException.class, () -> new HostOnly().getKernelMaxWorkGroupSize(device));
    }

    @Test
    void observersGetAReportForEachLaunch() {
        Count kernel = new Count() {
        };
        assertEquals(Double.NaN, kernel.getExecutionTime());
        List<ProfileReport> reports = new ArrayList<>();
        kernel.registerProfileReportObserver((type, device, report) -> reports.add(report.get().clone()));
        OpenCl.execute(OpenCl.execute(kernel, 64), 64);
        assertEquals(List.of(1L, 2L), reports.stream().map(ProfileReport::getReportId).toList());
        ProfileReport first = reports.get(0);
        assertEquals(List.of(kernel.getClass(), OpenCl.device()), List.of(first.getKernelClass(), first.getDevice()));
        assertTrue(first.getElapsedTime(ProfilingEvent.OPENCL_GENERATED.ordinal()) > 0);
        assertTrue(first.getConversionTime() < first.getExecutionTime());
        assertEquals(reports.get(1).getExecutionTime(), kernel.getExecutionTime());
        assertEquals(first.getExecutionTime() + kernel.getExecutionTime(), kernel.getAccumulatedExecutionTime(), 1e-6);
        assertEquals(kernel.getAccumulatedExecutionTime(),
                kernel.getAccumulatedExecutionTimeCurrentThread(OpenCl.device()));
    }

    /** The child of the test below. */
    static final class Program {
        private Program() {
        }

        public static void main(String[] args) {
            Kernel kernel = new Count().execute(64).execute(64);
            System.out.println("mode " + kernel.getExecutionMode() + " " + kernel.isRunningCL());
            System.out.println(kernel.getProfileInfo());
        }
    }

    @Test
    @Tag("once")
    void propertiesAreHonoured() {
        assertEquals("mode SEQ false\nnull", Jvm.run(Program.class, "-Dcom.aparapi.executionMode=SEQ").out());
        Jvm onJvm = Jvm.run(Program.class, "-Dbytelift.device=jvm", "-Dbytelift.fallback=false");
        assertEquals(new Jvm(0, "mode AUTO false\nnull", ""), onJvm);
        assertEquals(1, Jvm.run(Program.class, "-Dbytelift.device=no such name").warnings());
        String out = Jvm.run(Program.class, "-Dcom.aparapi.enableProfiling=true",
                "-Dcom.aparapi.enableShowGeneratedOpenCL=true").out();
        assertEquals(1, out.lines().filter(line -> line.contains("kernel void")).count(), out);
        assertTrue(out.contains("mode AUTO true\n[ProfileInfo[W") && out.contains("ProfileInfo[X 'run'"), out);
    }
}
