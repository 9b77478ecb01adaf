package dev.bytelift.bench;

import dev.bytelift.Kernel;
import dev.bytelift.bench.Result.Figure;
import dev.bytelift.bench.programs.InJava;
import dev.bytelift.bench.programs.OnAparapi;
import dev.bytelift.bench.programs.OnBytelift;
import dev.bytelift.bench.programs.OnDevice;
import dev.bytelift.bench.programs.Oracle;
import dev.bytelift.bench.programs.Program;
import java.util.List;
import java.util.Map;

/** Times and checks a workload that is written once for all contenders. */
final class ProgramTimer {
    /** The most that plain Java spends on a launch: to check it, and as a contender. */
    private static final double ORACLE_SECONDS = 0.1;
    private static final double STREAMS_SECONDS = 0.3;

    private final Measurement measurement;
    private final Program program;
    private final Stopwatch stopwatch;
    private final Map<Figure, Double> figures;

    ProgramTimer(Measurement measurement, Program program) {
        this.measurement = measurement;
        this.program = program;
        stopwatch = new Stopwatch(measurement.seconds(), measurement.warmUpLimit());
        figures = measurement.figures();
    }

    void measure() {
        // This also settles small arrays where they stay: Aparapi drops the device's copy of one that moves.
        System.gc();
        switch (measurement.contender()) {
            case APARAPI -> measureAparapi();
            case STREAMS -> measureStreams();
            default -> measureBytelift();
        }
    }

    private void measureBytelift() {
        try (OnBytelift device = new OnBytelift(program)) {
            List<Kernel> kernels = device.kernels();
            device.reset();
            device.run();
            double translateNanos = kernels.stream().mapToLong(each -> each.getLastProfile().translateNanos()).sum();
            if (translateNanos > 0) {
                figures.put(Figure.TRANSLATE_MILLIS, translateNanos / 1e6);
            }
            figures.put(Figure.MILLIS, stopwatch.measure(device::run, () -> Measurement.isTuning(kernels)));
            figures.put(Figure.KERNEL_MILLIS, figures.get(Figure.MILLIS));
            if (Measurement.isTuning(kernels)) {
                figures.put(Figure.STILL_TUNING, 1.0);
            }
            measurement.inspect(kernels);
            verify(device);
        }
    }

    private void measureAparapi() {
        try (OnAparapi device = new OnAparapi(program, measurement.aparapiDevice())) {
            device.reset();
            device.run();
            figures.put(Figure.MILLIS, stopwatch.measure(device::run));
            verify(device);
        }
    }

    /** Streams are what the others are checked against. */
    private void measureStreams() {
        InJava java = new InJava(program, STREAMS_SECONDS);
        java.reset();
        figures.put(Figure.MILLIS, stopwatch.measure(java::run) / java.share());
        if (java.share() < 1) {
            figures.put(Figure.SHARE, java.share());
        }
    }

    private void verify(OnDevice device) {
        new Oracle(device, measurement.contender().isExact(), ORACLE_SECONDS).verify();
    }
}
