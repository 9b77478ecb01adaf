package dev.bytelift.bench;

import java.util.ArrayList;
import java.util.List;

/** Times an action after warming it up. */
final class Stopwatch {
    private static final int WARM_UP_RUNS = 3;
    private static final int MIN_SAMPLES = 3;
    /** An action this slow has warmed up within its first run. */
    private static final long SLOW_NANOS = 250_000_000;
    /** Faster actions are timed in batches of about this length. */
    private static final long BATCH_NANOS = 1_000_000;

    private final long nanos;

    Stopwatch(double seconds) {
        nanos = (long) (seconds * 1e9);
    }

    /** In milliseconds. Calls {@code afterSample} outside the timing. */
    double median(Runnable action, Runnable afterSample) {
        long warmUntil = System.nanoTime() + nanos / 2;
        long fastest = time(action, 1);
        for (int run = 1; fastest < SLOW_NANOS && (run < WARM_UP_RUNS || System.nanoTime() < warmUntil); run++) {
            fastest = Math.min(fastest, time(action, 1));
        }
        int batch = (int) Math.max(BATCH_NANOS / Math.max(fastest, 1), 1);
        List<Double> samples = new ArrayList<>();
        long until = System.nanoTime() + nanos;
        while (samples.size() < MIN_SAMPLES || System.nanoTime() < until) {
            samples.add(time(action, batch) / 1e6 / batch);
            afterSample.run();
        }
        return median(samples);
    }

    static double median(List<Double> samples) {
        return samples.stream().sorted().toList().get(samples.size() / 2);
    }

    private static long time(Runnable action, int runs) {
        long start = System.nanoTime();
        for (int run = 0; run < runs; run++) {
            action.run();
        }
        return System.nanoTime() - start;
    }
}
