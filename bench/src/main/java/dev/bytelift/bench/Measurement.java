package dev.bytelift.bench;

import com.aparapi.device.OpenCLDevice;
import dev.bytelift.Kernel;
import dev.bytelift.bench.Result.Figure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers one contender's figures for one workload.
 *
 * @param seconds how long to take samples
 * @param warmUpLimit the most seconds to warm up and tune
 */
record Measurement(Contender contender, String deviceName, double seconds, double warmUpLimit,
        Map<Figure, Double> figures) {
    Measurement(Contender contender, String deviceName, double seconds, double warmUpLimit) {
        this(contender, deviceName, seconds, warmUpLimit, new EnumMap<>(Figure.class));
    }

    /** Runs the timing, whose failure becomes the result's error. */
    Result result(String workload, String size, Runnable timing) {
        String error = "";
        try {
            timing.run();
        } catch (IllegalStateException e) {
            error = e.getMessage();
        } catch (RuntimeException e) {
            error = e.toString();
        }
        return new Result(workload, contender, size, figures, error);
    }

    static boolean isTuning(List<Kernel> kernels) {
        return kernels.stream().anyMatch(each -> each.getLastProfile().isTuning());
    }

    /** Notes what Bytelift's kernels are like once they have been timed. */
    void inspect(List<Kernel> kernels) {
        for (Kernel kernel : kernels) {
            if (!kernel.getLastDevice().getName().equals(deviceName)) {
                throw new IllegalStateException("ran on " + kernel.getLastDevice());
            }
        }
        List<Checks> checks = kernels.stream().map(each -> Checks.in(each.getOpenCLSource())).toList();
        figures.put(Figure.CHECKS, checks.stream().mapToDouble(Checks::total).sum());
        figures.put(Figure.CHECKS_IN_LOOPS, checks.stream().mapToDouble(Checks::inLoops).sum());
    }

    OpenCLDevice aparapiDevice() {
        return OpenCLDevice.listDevices(null).stream()
                .filter(candidate -> candidate.getName().strip().equals(deviceName)).findFirst()
                .orElseThrow(() -> new IllegalStateException("Aparapi does not see " + deviceName));
    }
}
