package dev.bytelift.bench;

import com.aparapi.device.OpenCLDevice;
import dev.bytelift.Kernel;
import dev.bytelift.Profile;
import dev.bytelift.Transfers;
import dev.bytelift.bench.Result.Figure;
import dev.bytelift.bench.workloads.Catalogue;
import dev.bytelift.bench.workloads.Trial;
import dev.bytelift.bench.workloads.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The JVM of one contender. It prints a result for each workload that it is given. */
public final class Runner {
    /** Plain Java does only part of a job with this many steps per output. All such outputs cost the same. */
    private static final long LONG_LOOP = 4096;
    private static final long STEPS_PER_CORE = 200_000_000;

    private final String deviceName;
    private final Stopwatch stopwatch;
    private final Workload workload;
    private final boolean once;
    private final Map<Figure, Double> figures = new EnumMap<>(Figure.class);

    private Runner(String deviceName, double seconds, Workload workload, boolean once) {
        this.deviceName = deviceName;
        this.workload = workload;
        this.once = once;
        stopwatch = new Stopwatch(seconds);
    }

    /** Takes the contender, the device's name, whether to use GPU sizes, the seconds to spend, and the workloads. */
    public static void main(String[] arguments) {
        Contender contender = Contender.valueOf(arguments[0]);
        Map<String, Supplier<Workload>> catalogue = Catalogue.workloads(Boolean.parseBoolean(arguments[2]));
        for (String name : List.of(arguments).subList(4, arguments.length)) {
            boolean once = name.equals(Catalogue.FIRST);
            Workload workload = catalogue.get(name).get();
            Runner runner = new Runner(arguments[1], Double.parseDouble(arguments[3]), workload, once);
            String size = once ? "discovery to first result" : workload.describe();
            try {
                runner.measure(contender);
                System.out.println(new Result(name, contender, size, runner.figures, "").encode());
            } catch (RuntimeException e) {
                System.out.println(new Result(name, contender, size, runner.figures, e.toString()).encode());
            }
        }
        // Aparapi may leave threads behind.
        System.exit(0);
    }

    private void measure(Contender contender) {
        workload.reset();
        if (!once) {
            System.gc();
        }
        switch (contender) {
            case BYTELIFT -> measureBytelift();
            case APARAPI -> measureAparapi();
            default -> measureStreams();
        }
    }

    private void measureBytelift() {
        long start = System.nanoTime();
        Trial<Kernel> trial = workload.bytelift();
        try (Kernel kernel = trial.kernel()) {
            trial.run().run();
            long firstNanos = System.nanoTime() - start;
            // There is nothing to report where an earlier launch did the translating.
            if (kernel.getLastProfile().translateNanos() > 0) {
                figures.put(Figure.TRANSLATE_MILLIS, kernel.getLastProfile().translateNanos() / 1e6);
            }
            List<Profile> profiles = new ArrayList<>();
            if (once) {
                figures.put(Figure.MILLIS, firstNanos / 1e6);
            } else {
                figures.put(Figure.MILLIS, stopwatch.median(trial.run(), () -> profiles.add(kernel.getLastProfile())));
                figures.put(Figure.KERNEL_MILLIS,
                        Stopwatch.median(profiles.stream().map(profile -> profile.kernelNanos() / 1e6).toList()));
            }
            if (!kernel.getLastDevice().getName().equals(deviceName)) {
                throw new IllegalStateException("ran on " + kernel.getLastDevice());
            }
            Checks checks = Checks.in(kernel.getOpenCLSource());
            figures.put(Figure.CHECKS, (double) checks.total());
            figures.put(Figure.CHECKS_IN_LOOPS, (double) checks.inLoops());
            Transfers before = kernel.getLastDevice().getTransfers();
            verify(trial, true);
            Transfers moved = kernel.getLastDevice().getTransfers().minus(before);
            figures.put(Figure.UPLOADED_BYTES, (double) moved.uploadedBytes());
            figures.put(Figure.DOWNLOADED_BYTES, (double) moved.downloadedBytes());
        }
    }

    private void measureAparapi() {
        long start = System.nanoTime();
        OpenCLDevice device = OpenCLDevice.listDevices(null).stream()
                .filter(candidate -> candidate.getName().strip().equals(deviceName)).findFirst()
                .orElseThrow(() -> new IllegalStateException("Aparapi does not see " + deviceName));
        workload.aparapi(device).ifPresent(trial -> {
            trial.run().run();
            long firstNanos = System.nanoTime() - start;
            if (!trial.kernel().isRunningCL() || !device.equals(trial.kernel().getTargetDevice())) {
                throw new IllegalStateException("Aparapi left the device");
            }
            figures.put(Figure.MILLIS, once ? firstNanos / 1e6 : stopwatch.median(trial.run(), () -> { }));
            verify(trial, false);
            trial.kernel().dispose();
        });
    }

    private void measureStreams() {
        int count = workload.stepsPerOutput() < LONG_LOOP ? workload.outputs() : affordableOutputs();
        double share = (double) count / workload.outputs();
        if (share < 1) {
            figures.put(Figure.SHARE, share);
        }
        figures.put(Figure.MILLIS, stopwatch.median(() -> workload.streams(count), () -> { }) / share);
        workload.reset();
        workload.streams(count);
        compare(count, true);
    }

    private int affordableOutputs() {
        long steps = STEPS_PER_CORE * Math.max(Runtime.getRuntime().availableProcessors(), 4);
        return (int) Math.min(workload.outputs(), steps / workload.stepsPerOutput());
    }

    private void verify(Trial<?> trial, boolean exact) {
        workload.reset();
        trial.run().run();
        trial.fetch().run();
        compare(workload.outputs(), exact);
    }

    /** Every output must have been written. As many as plain Java can afford, evenly spread, must be right. */
    private void compare(int count, boolean exact) {
        if (IntStream.range(0, count).parallel().anyMatch(i -> Double.isNaN(workload.output(i)))) {
            throw new IllegalStateException("some outputs were not written");
        }
        int stride = count / affordableOutputs() | 1;
        int samples = (count + stride - 1) / stride;
        int[] wrong = IntStream.range(0, samples).parallel().map(sample -> sample * stride).filter(i -> {
            double expected = workload.expected(i);
            double allowed = workload.tolerance(exact) * Math.max(Math.abs(expected), 1);
            return Math.abs(workload.output(i) - expected) > allowed;
        }).toArray();
        if (wrong.length > (exact ? 0 : workload.chaoticShare() * samples)) {
            throw new IllegalStateException(String.format("%d wrong outputs; number %d is %s, not %s", wrong.length,
                    wrong[0], workload.output(wrong[0]), workload.expected(wrong[0])));
        }
    }
}
