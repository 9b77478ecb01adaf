package dev.bytelift.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Times an action after warming it up, by one rule for everybody. */
public final class Stopwatch {
    private static final int WARM_UP_RUNS = 3;
    private static final int MIN_SAMPLES = 3;
    /** An action this slow has warmed up within its first run. */
    private static final long SLOW_NANOS = 250_000_000;
    /** Faster actions are timed in batches of about this length. */
    private static final long BATCH_NANOS = 1_000_000;
    /** In an action this short, it matters whether the JVM's last compiler has seen its Java, after so many runs. */
    private static final long SHORT_NANOS = 100_000;
    private static final int COMPILED_RUNS = 50_000;
    private static final double USUAL_WARM_UP_LIMIT = 20;
    /** A run that beats all before it by this factor shows that warming up is not over. */
    private static final double PROGRESS = 1.05;

    private final long nanos;
    private final long longestWarmUpNanos;

    /** Spends {@code seconds} on the samples of each action. */
    public Stopwatch(double seconds) {
        this(seconds, USUAL_WARM_UP_LIMIT);
    }

    Stopwatch(double seconds, double warmUpLimit) {
        nanos = (long) (seconds * 1e9);
        longestWarmUpNanos = (long) (warmUpLimit * 1e9);
    }

    /** The median, in milliseconds. */
    public double measure(Runnable action) {
        return measure(action, () -> false);
    }

    /**
     * {@code isTuning} says that the action tries variants, or has one compiled. Should that begin among the samples,
     * warming up resumes.
     */
    public double measure(Runnable action, BooleanSupplier isTuning) {
        long deadline = System.nanoTime() + longestWarmUpNanos;
        List<Double> samples = new ArrayList<>();
        while (samples.isEmpty()) {
            int batch = (int) Math.max(BATCH_NANOS / Math.max(warmUp(action, isTuning, deadline), 1), 1);
            long until = System.nanoTime() + nanos;
            while (samples.size() < MIN_SAMPLES || System.nanoTime() < until) {
                samples.add(time(action, batch) / 1e6 / batch);
                if (isTuning.getAsBoolean() && System.nanoTime() < deadline) {
                    samples.clear();
                    break;
                }
            }
        }
        return samples.stream().sorted().toList().get(samples.size() / 2);
    }

    /** Runs until the action has neither tuned nor gained for half the measuring time. Returns its best time. */
    private long warmUp(Runnable action, BooleanSupplier isTuning, long deadline) {
        long patience = System.nanoTime() + 5 * nanos;
        long fastest = time(action, 1);
        long lastChange = System.nanoTime();
        for (int run = 1; System.nanoTime() < deadline; run++) {
            if (isTuning.getAsBoolean()
                    || fastest < SHORT_NANOS && run < COMPILED_RUNS && System.nanoTime() < patience) {
                lastChange = System.nanoTime();
            } else if (fastest >= SLOW_NANOS || run >= WARM_UP_RUNS && System.nanoTime() - lastChange >= nanos / 2) {
                break;
            }
            long time = time(action, 1);
            if (time * PROGRESS < fastest) {
                fastest = time;
                lastChange = System.nanoTime();
            }
        }
        return fastest;
    }

    private static long time(Runnable action, int runs) {
        long start = System.nanoTime();
        for (int run = 0; run < runs; run++) {
            action.run();
        }
        return System.nanoTime() - start;
    }
}
