package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** Each query's least squared distance to any point. */
final class Nearest extends Program {
    private final int count;
    private final int dimensions;
    private final float[] queries;
    private final float[] points;
    private final float[] least;

    Nearest(int queryCount, int count, int dimensions) {
        this.count = count;
        this.dimensions = dimensions;
        queries = input(queryCount * dimensions);
        points = input(count * dimensions);
        least = output(queryCount);
        launch(Range.create(queryCount));
    }

    @Override
    public void run() {
        int q = getGlobalId();
        float best = Float.MAX_VALUE;
        for (int p = 0; p < count; p++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float difference = queries[q * dimensions + d] - points[p * dimensions + d];
                distance += difference * difference;
            }
            if (distance < best) {
                best = distance;
            }
        }
        least[q] = best;
    }
}
