package dev.bytelift.bench;

import com.aparapi.device.OpenCLDevice;
import dev.bytelift.Kernel;
import dev.bytelift.Transfers;
import dev.bytelift.bench.Result.Figure;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import dev.bytelift.bench.workloads.Trial;
import dev.bytelift.bench.workloads.Workload;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Times and checks a workload that is written apart for each contender. */
final class WorkloadTimer {
    /** Streams do only part of a job with this many steps per output. All such outputs cost the same. */
    private static final long LONG_LOOP = 4096;
    private static final long STEPS_PER_CORE = 150_000_000;

    private final Measurement measurement;
    private final Stopwatch stopwatch;
    private final Stopwatch residentStopwatch;
    private final Workload workload;
    private final boolean once;
    private final Judge judge;
    private final Map<Figure, Double> figures;

    WorkloadTimer(Measurement measurement, Workload workload, boolean once) {
        this.measurement = measurement;
        this.workload = workload;
        this.once = once;
        stopwatch = new Stopwatch(measurement.seconds(), measurement.warmUpLimit());
        residentStopwatch = new Stopwatch(measurement.seconds() / 4, measurement.warmUpLimit());
        judge = new Judge(workload, measurement.contender().isExact(), workload.outputs());
        figures = measurement.figures();
    }

    void measure(Rig rig) {
        workload.reset();
        if (!once) {
            System.gc();
        }
        switch (measurement.contender()) {
            case BYTELIFT, FAST_MATH, UNTUNED, UNTILED, WEAK, WEAK_FLUSH -> measureBytelift();
            case APARAPI -> measureAparapi();
            case STREAMS -> measureStreams();
            case CLBLAST -> workload.clblast(rig).ifPresent(trial -> measureFloor(rig, trial));
            default -> workload.opencl(rig).ifPresent(trial -> measureFloor(rig, trial));
        }
    }

    private void measureBytelift() {
        long start = System.nanoTime();
        Trial<Kernel> trial = workload.bytelift();
        Kernel kernel = trial.kernel();
        trial.run().run();
        long firstNanos = System.nanoTime() - start;
        // There is nothing to report where an earlier launch did the translating.
        if (kernel.getLastProfile().translateNanos() > 0) {
            figures.put(Figure.TRANSLATE_MILLIS, kernel.getLastProfile().translateNanos() / 1e6);
        }
        BooleanSupplier isTuning = () -> Measurement.isTuning(trial.kernels());
        figures.put(Figure.MILLIS, once ? firstNanos / 1e6 : stopwatch.measure(trial.run(), isTuning));
        if (!once && isTuning.getAsBoolean()) {
            figures.put(Figure.STILL_TUNING, 1.0);
        }
        measurement.inspect(trial.kernels());
        Transfers before = kernel.getLastDevice().getTransfers();
        verify(trial);
        Transfers moved = kernel.getLastDevice().getTransfers().minus(before);
        figures.put(Figure.UPLOADED_BYTES, (double) moved.uploadedBytes());
        figures.put(Figure.DOWNLOADED_BYTES, (double) moved.downloadedBytes());
        if (!once) {
            trial.kernels().forEach(each -> each.setExplicit(true));
            figures.put(Figure.KERNEL_MILLIS, residentStopwatch.measure(trial.resident(), isTuning));
            judge.verify(() -> {
                workload.changing().forEach(kernel::put);
                trial.resident().run();
                workload.changing().forEach(kernel::get);
            });
        }
        trial.kernels().forEach(Kernel::close);
    }

    private void measureAparapi() {
        long start = System.nanoTime();
        OpenCLDevice device = measurement.aparapiDevice();
        workload.aparapi(device).ifPresent(trial -> {
            try {
                trial.run().run();
                long firstNanos = System.nanoTime() - start;
                if (!trial.kernel().isRunningCL() || !device.equals(trial.kernel().getTargetDevice())) {
                    throw new IllegalStateException("Aparapi left the device");
                }
                figures.put(Figure.MILLIS, once ? firstNanos / 1e6 : stopwatch.measure(trial.run()));
                verify(trial);
            } finally {
                trial.kernels().forEach(com.aparapi.Kernel::dispose);
            }
        });
    }

    private void measureStreams() {
        long steps = STEPS_PER_CORE * Math.max(Runtime.getRuntime().availableProcessors(), 4);
        int count = workload.stepsPerOutput() < LONG_LOOP ? workload.outputs()
                : (int) Math.min(workload.outputs(), steps / workload.stepsPerOutput());
        double share = (double) count / workload.outputs();
        if (share < 1) {
            figures.put(Figure.SHARE, share);
        }
        // Nothing is tuned here, so the run that is checked may as well be the first.
        new Judge(workload, true, count).verify(() -> workload.streams(count));
        figures.put(Figure.MILLIS, stopwatch.measure(() -> workload.streams(count)) / share);
    }

    private void measureFloor(Rig rig, Trial<?> trial) {
        try {
            List<SharedArray> changing = rig.arrays().stream()
                    .filter(shared -> workload.changing().stream().anyMatch(shared::holds)).toList();
            trial.run().run();
            figures.put(Figure.MILLIS, stopwatch.measure(trial.run()));
            figures.put(Figure.KERNEL_MILLIS, residentStopwatch.measure(trial.resident()));
            judge.verify(() -> {
                changing.forEach(SharedArray::readJavaArray);
                changing.forEach(SharedArray::spoilDeviceCopy);
                trial.run().run();
                trial.fetch().run();
                rig.finish();
                changing.forEach(SharedArray::writeJavaArray);
            });
        } finally {
            rig.releaseArrays();
        }
    }

    private void verify(Trial<?> trial) {
        judge.verify(() -> {
            trial.run().run();
            trial.fetch().run();
        });
    }
}
