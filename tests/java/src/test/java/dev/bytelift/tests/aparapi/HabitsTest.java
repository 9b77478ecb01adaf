package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.exception.QueryFailedException;
import com.aparapi.internal.kernel.KernelRunner;
import com.aparapi.natives.NativeLoader;
import com.aparapi.util.swing.MultiPassKernelSwingWorker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.swing.SwingUtilities;
import org.junit.jupiter.api.Test;

/** Small habits of Aparapi that its programs rely on. */
class HabitsTest {
    @Test
    void mad24KeepsTheSignOnBothKindsOfDevice() throws IOException {
        NativeLoader.load();
        int[] factors = {-3, 0, (1 << 23) - 1, -(1 << 23)};
        int[] expected = Arrays.stream(factors).map(factor -> factor * 200 + 7).toArray();
        int[] out = new int[factors.length];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                out[getGlobalId()] = mad24(factors[getGlobalId()], 200, 7);
            }
        };
        OpenCl.execute(kernel, out.length);
        assertArrayEquals(expected, out);
        Arrays.fill(out, 0);
        kernel.setExecutionMode(Kernel.EXECUTION_MODE.SEQ);
        kernel.execute(out.length);
        assertArrayEquals(expected, out);
    }

    @Test
    void anInstancesFirstCompileIsTimedAndNeedsADevice() throws CompileFailedException {
        Kernel kernel = new Count() { };
        assertThrows(CompileFailedException.class, () -> kernel.compile(null));
        assertThrows(QueryFailedException.class, () -> kernel.getKernelMaxWorkGroupSize(null));
        List<Long> reports = new ArrayList<>();
        kernel.registerProfileReportObserver((type, device, report) -> reports.add(report.get().getReportId()));
        kernel.compile(OpenCl.device()).compile(OpenCl.device());
        assertEquals(List.of(1L), reports);
        assertTrue(kernel.getConversionTime() > 0);
        double total = kernel.getAccumulatedExecutionTimeCurrentThread(OpenCl.device());
        assertEquals(kernel.getConversionTime(), total, 1e-6);
    }

    @Test
    void aConfiguratorMayCallConfigure() {
        OpenCLDevice device = OpenCl.device();
        List<OpenCLDevice> entered = new ArrayList<>();
        OpenCLDevice.setConfigurator(given -> {
            entered.add(given);
            given.configure();
        });
        try {
            device.configure();
            device.configure();
        } finally {
            OpenCLDevice.setConfigurator(null);
        }
        assertEquals(List.of(device, device), entered);
    }

    @Test
    void aSwingWorkerReportsPassesAndCancels() throws Exception {
        CompletableFuture<Boolean> endedOnEventThread = new CompletableFuture<>();
        Kernel kernel = new Count();
        MultiPassKernelSwingWorker worker = new MultiPassKernelSwingWorker(kernel) {
            @Override
            protected void executeKernel(Kernel given) {
                given.execute(1, Integer.MAX_VALUE);
            }

            @Override
            protected void updatePassId(int passId) {
                if (passId > 0) {
                    cancelExecution();
                } else if (passId == KernelRunner.PASS_ID_COMPLETED_EXECUTION) {
                    endedOnEventThread.complete(SwingUtilities.isEventDispatchThread());
                }
            }
        };
        worker.execute();
        worker.get();
        assertTrue(endedOnEventThread.get());
        assertTrue(kernel.isRunningCL());
    }
}
