package dev.bytelift.bench.workloads;

import java.util.Arrays;
import java.util.List;

/** A job that computes each element of one float array on its own. */
abstract class FloatWorkload extends Workload {
    final float[] results;

    FloatWorkload(int outputs) {
        results = new float[outputs];
    }

    @Override
    public void streams(int count) {
        inParallel(count, i -> results[i] = (float) expected(i));
    }

    @Override
    public int outputs() {
        return results.length;
    }

    @Override
    public double output(int index) {
        return results[index];
    }

    @Override
    public List<Object> changing() {
        return List.of(results);
    }

    @Override
    public void reset() {
        Arrays.fill(results, Float.NaN);
    }
}
