package dev.bytelift.bench.workloads;

/**
 * What is timed.
 *
 * @param kernel the kernel to ask where and how it ran
 * @param run one whole run, transfers included
 * @param fetch brings back results that a run leaves on the device, outside the timing
 */
public record Trial<K>(K kernel, Runnable run, Runnable fetch) {
    Trial(K kernel, Runnable run) {
        this(kernel, run, () -> { });
    }
}
