package dev.bytelift.bench;

import dev.bytelift.DeviceScope;
import dev.bytelift.Profiler;
import dev.bytelift.bench.Result.Figure;
import dev.bytelift.bench.applications.Agreement;
import dev.bytelift.bench.applications.Application;
import dev.bytelift.bench.applications.Loops;

/** Times and checks a whole program of lambdas. */
record ApplicationTimer(Measurement measurement, Application application) {
    /** Each of its many kernels is tuned apart. */
    private static final int WARM_UPS = 2;

    void measure() {
        Stopwatch stopwatch = new Stopwatch(measurement.seconds(), measurement.warmUpLimit());
        if (measurement.contender() == Contender.STREAMS) {
            double share = (double) application.stepsInJava() / application.steps();
            if (share < 1) {
                measurement.figures().put(Figure.SHARE, share);
            }
            measurement.figures().put(Figure.MILLIS,
                    stopwatch.measure(() -> application.run(Loops.STREAMS, application.stepsInJava())) / share);
            return;
        }
        Agreement.check(application);
        try (DeviceScope scope = DeviceScope.keepAll(application)) {
            Runnable run = () -> {
                application.run(Loops.BYTELIFT, application.steps());
                scope.await();
            };
            long deadline = System.nanoTime() + (long) (WARM_UPS * measurement.warmUpLimit() * 1e9);
            do {
                run.run();
            } while (System.nanoTime() < deadline && isTuning());
            measurement.figures().put(Figure.MILLIS, stopwatch.measure(run));
        }
    }

    /** A lambda's launch shows its profile only to a profiler, under which it waits. So this is never timed. */
    private boolean isTuning() {
        try (Profiler profiler = Profiler.start()) {
            application.run(Loops.BYTELIFT, application.stepsInJava());
            return profiler.launches().stream().anyMatch(launch -> launch.profile().isTuning());
        }
    }
}
