package dev.bytelift.bench;

import dev.bytelift.bench.workloads.Workload;
import java.util.stream.IntStream;

/** Compares a workload's outputs with what plain Java gives. */
final class Judge {
    private static final long STEPS = 800_000_000;
    private static final int MOST_SAMPLES = 1 << 22;

    private final Workload workload;
    private final boolean exact;
    private final int count;
    private final int stride;
    private double[] expected;

    /** Judges the first {@code count} outputs. */
    Judge(Workload workload, boolean exact, int count) {
        this.workload = workload;
        this.exact = exact;
        this.count = count;
        stride = count / (int) Math.min(STEPS / workload.stepsPerOutput(), MOST_SAMPLES) | 1;
    }

    /**
     * Runs a job from the start. Every output must have been written, and as many as plain Java can afford, evenly
     * spread, must be right.
     */
    void verify(Runnable job) {
        workload.reset();
        job.run();
        if (IntStream.range(0, count).parallel().anyMatch(i -> Double.isNaN(workload.output(i)))) {
            throw new IllegalStateException("some outputs were not written");
        }
        int samples = (count + stride - 1) / stride;
        if (expected == null) {
            expected = IntStream.range(0, samples).parallel().mapToDouble(i -> workload.expected(i * stride)).toArray();
        }
        int[] wrong = IntStream.range(0, samples).parallel().filter(i -> {
            double allowed = workload.tolerance(exact) * Math.max(Math.abs(expected[i]), 1);
            return Math.abs(workload.output(i * stride) - expected[i]) > allowed;
        }).toArray();
        if (wrong.length > (exact ? 0 : workload.chaoticShare() * samples)) {
            throw new IllegalStateException(String.format("%d wrong outputs; number %d is %s, not %s", wrong.length,
                    wrong[0] * stride, workload.output(wrong[0] * stride), expected[wrong[0]]));
        }
    }
}
