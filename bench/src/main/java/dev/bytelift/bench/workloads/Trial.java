package dev.bytelift.bench.workloads;

import java.util.List;

/**
 * What is timed.
 *
 * @param kernels what to ask where and how it ran, the most important first
 * @param run one whole run, transfers included
 * @param resident the same job on data that is on the device already, and stays there
 * @param fetch brings back results that a run leaves on the device, outside the timing
 */
public record Trial<K>(List<K> kernels, Runnable run, Runnable resident, Runnable fetch) {
    Trial(K kernel, Runnable run, Runnable resident) {
        this(List.of(kernel), run, resident, () -> { });
    }

    /** For a job that makes no transfers of its own. */
    Trial(K kernel, Runnable run) {
        this(kernel, run, run);
    }

    public K kernel() {
        return kernels.get(0);
    }
}
