package dev.bytelift.bench;

import com.aparapi.device.OpenCLDevice;
import dev.bytelift.Kernel;
import dev.bytelift.Transfers;
import dev.bytelift.bench.Result.Figure;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import dev.bytelift.bench.workloads.Catalogue;
import dev.bytelift.bench.workloads.Trial;
import dev.bytelift.bench.workloads.Workload;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The JVM of one contender. It prints a result for each workload that it is given. */
public final class Runner {
    /** Streams do only part of a job with this many steps per output. All such outputs cost the same. */
    private static final long LONG_LOOP = 4096;
    private static final long STEPS_PER_CORE = 150_000_000;

    private final Contender contender;
    private final String deviceName;
    private final Stopwatch stopwatch;
    private final Stopwatch residentStopwatch;
    private final Workload workload;
    private final boolean once;
    private final Judge judge;
    private final Map<Figure, Double> figures = new EnumMap<>(Figure.class);

    private Runner(Contender contender, String deviceName, double seconds, double warmUpLimit, Workload workload,
            boolean once) {
        this.contender = contender;
        this.deviceName = deviceName;
        this.workload = workload;
        this.once = once;
        stopwatch = new Stopwatch(seconds, warmUpLimit);
        residentStopwatch = new Stopwatch(seconds / 4, warmUpLimit);
        judge = new Judge(workload, contender.isExact(), workload.outputs());
    }

    /**
     * Takes the contender, the device's name, whether to use a GPU's sizes, whether to use a GPU's floors, the seconds
     * to spend on samples and at most on warming up, and the workloads.
     */
    public static void main(String[] arguments) {
        Contender contender = Contender.valueOf(arguments[0]);
        Map<String, Supplier<Workload>> catalogue = Catalogue.workloads(Boolean.parseBoolean(arguments[2]));
        Rig rig = contender.callsTheDriver()
                ? new Rig(arguments[1], Boolean.parseBoolean(arguments[3]), contender.isExact()) : null;
        for (String name : List.of(arguments).subList(6, arguments.length)) {
            boolean once = name.equals(Catalogue.FIRST);
            Workload workload = catalogue.get(name).get();
            Runner runner = new Runner(contender, arguments[1], Double.parseDouble(arguments[4]),
                    Double.parseDouble(arguments[5]), workload, once);
            String size = once ? "discovery to first result" : workload.describe();
            String error = "";
            try {
                runner.measure(rig);
            } catch (IllegalStateException e) {
                error = e.getMessage();
            } catch (RuntimeException e) {
                error = e.toString();
            }
            System.out.println(new Result(name, contender, size, runner.figures, error).encode());
        }
        // Aparapi may leave threads behind.
        System.exit(0);
    }

    private void measure(Rig rig) {
        workload.reset();
        if (!once) {
            System.gc();
        }
        switch (contender) {
            case BYTELIFT, FAST_MATH -> measureBytelift();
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
        BooleanSupplier isTuning = () -> trial.kernels().stream().anyMatch(each -> each.getLastProfile().isTuning());
        figures.put(Figure.MILLIS, once ? firstNanos / 1e6 : stopwatch.measure(trial.run(), isTuning));
        if (!once && isTuning.getAsBoolean()) {
            figures.put(Figure.STILL_TUNING, 1.0);
        }
        if (!kernel.getLastDevice().getName().equals(deviceName)) {
            throw new IllegalStateException("ran on " + kernel.getLastDevice());
        }
        List<Checks> checks = trial.kernels().stream().map(each -> Checks.in(each.getOpenCLSource())).toList();
        figures.put(Figure.CHECKS, checks.stream().mapToDouble(Checks::total).sum());
        figures.put(Figure.CHECKS_IN_LOOPS, checks.stream().mapToDouble(Checks::inLoops).sum());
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
        OpenCLDevice device = OpenCLDevice.listDevices(null).stream()
                .filter(candidate -> candidate.getName().strip().equals(deviceName)).findFirst()
                .orElseThrow(() -> new IllegalStateException("Aparapi does not see " + deviceName));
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
