package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
import java.util.Optional;

/**
 * A sparse matrix in compressed rows times a vector, as a solver would use it: the matrix stays on the device, and a
 * run sends the vector and fetches the product. Its indices come from memory, so their checks cannot be proved.
 */
final class SparseProduct extends FloatWorkload {
    private static final int SHORTEST_ROW = 4;
    private static final int LONGEST_ROW = 28;
    private static final int BAND = 8192;

    private final int[] starts;
    private final int[] columns;
    private final float[] values;
    private final float[] vector;

    SparseProduct(int rows) {
        super(rows);
        float[] lengths = noise(rows, 1);
        starts = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            starts[row + 1] = starts[row] + SHORTEST_ROW + (int) (lengths[row] * (LONGEST_ROW - SHORTEST_ROW + 1));
        }
        values = noise(starts[rows], 2);
        vector = noise(rows, 3);
        columns = new int[values.length];
        float[] places = noise(values.length, 4);
        inParallel(rows, row -> {
            int length = starts[row + 1] - starts[row];
            for (int k = 0; k < length; k++) {
                int inBand = (int) ((k + places[starts[row] + k]) / length * BAND);
                columns[starts[row] + k] = Math.floorMod(row + inBand - BAND / 2, rows);
            }
        });
    }

    @Override
    public String describe() {
        return String.format("%,d rows, %,d entries", vector.length, values.length);
    }

    @Override
    public long stepsPerOutput() {
        return SHORTEST_ROW + LONGEST_ROW;
    }

    private float product(int row) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) {
            sum += values[k] * vector[columns[k]];
        }
        return sum;
    }

    @Override
    public double expected(int row) {
        return product(row);
    }

    @Override
    public Trial<Kernel> bytelift() {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                results[getGlobalId()] = product(getGlobalId());
            }
        };
        kernel.setExplicit(true);
        return new Trial<>(kernel, () -> kernel.put(vector).execute(vector.length).get(results),
                () -> kernel.execute(vector.length));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int[] rowStarts = starts;
        int[] indices = columns;
        float[] entries = values;
        float[] x = vector;
        float[] y = results;
        com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
            @Override
            public void run() {
                int row = getGlobalId();
                float sum = 0;
                for (int k = rowStarts[row]; k < rowStarts[row + 1]; k++) {
                    sum += entries[k] * x[indices[k]];
                }
                y[row] = sum;
            }
        };
        kernel.setExplicit(true);
        com.aparapi.Range range = line(device, x.length);
        return Optional.of(new Trial<>(kernel, () -> kernel.put(x).execute(range).get(y)));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        int group = 128;
        SharedArray x = rig.share(vector);
        SharedArray y = rig.share(results);
        return inTurn(rig, rig.build("spmv.cl", "GROUP=" + group, "LONGEST_ROW=" + LONGEST_ROW).line("spmv",
                vector.length, group, rig.share(starts).upload(), rig.share(columns).upload(),
                rig.share(values).upload(), x, y), List.of(x), y);
    }
}
