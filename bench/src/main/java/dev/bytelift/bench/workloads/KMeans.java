package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Program;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Rounds of Lloyd's algorithm. The device labels each point with its nearest centre and adds up the clusters chunk by
 * chunk; the host adds the chunks and moves the centres. Coordinates are whole numbers, so all sums are exact.
 */
final class KMeans extends Workload {
    private static final int ROUNDS = 10;
    private static final int CHUNK = 2048;

    private final int count;
    private final int dimensions;
    private final int clusters;
    /** The sums of a cluster's coordinates, then the number of its points. */
    private final int tallyLength;
    private final int chunks;
    private final float[] points;
    private final float[] centres;
    private final float[] tallies;
    private final int[] labels;
    private int[] expected;

    KMeans(int count, int dimensions, int clusters) {
        this.count = count;
        this.dimensions = dimensions;
        this.clusters = clusters;
        tallyLength = dimensions + 1;
        chunks = count / CHUNK;
        points = noise(count * dimensions, 1);
        inParallel(points.length, i -> points[i] = (int) (points[i] * 256));
        centres = new float[clusters * dimensions];
        tallies = new float[chunks * clusters * tallyLength];
        labels = new int[count];
    }

    @Override
    public String describe() {
        return String.format("%,d points, %d clusters", count, clusters);
    }

    private int nearest(int point) {
        int best = 0;
        float least = Float.MAX_VALUE;
        for (int cluster = 0; cluster < clusters; cluster++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float offset = points[point * dimensions + d] - centres[cluster * dimensions + d];
                distance += offset * offset;
            }
            if (distance < least) {
                least = distance;
                best = cluster;
            }
        }
        return best;
    }

    private void tally(int column, int chunk) {
        for (int cluster = 0; cluster < clusters; cluster++) {
            tallies[(chunk * clusters + cluster) * tallyLength + column] = 0;
        }
        for (int point = chunk * CHUNK; point < (chunk + 1) * CHUNK; point++) {
            tallies[(chunk * clusters + labels[point]) * tallyLength + column] +=
                    column < dimensions ? points[point * dimensions + column] : 1;
        }
    }

    /** {@code step} labels the points from the centres, and fills in the tallies. */
    private void iterate(Runnable step) {
        System.arraycopy(points, 0, centres, 0, centres.length);
        for (int round = 0; round < ROUNDS; round++) {
            step.run();
            double[] totals = new double[clusters * tallyLength];
            for (int chunk = 0; chunk < chunks; chunk++) {
                for (int i = 0; i < totals.length; i++) {
                    totals[i] += tallies[chunk * totals.length + i];
                }
            }
            for (int i = 0; i < centres.length; i++) {
                int tally = i / dimensions * tallyLength;
                centres[i] = (float) (totals[tally + i % dimensions] / Math.max(totals[tally + dimensions], 1));
            }
        }
    }

    @Override
    public int outputs() {
        return count;
    }

    @Override
    public double output(int point) {
        return labels[point] < 0 ? Double.NaN : labels[point];
    }

    @Override
    public double expected(int point) {
        return expected[point];
    }

    @Override
    public double chaoticShare() {
        return 0.02;
    }

    @Override
    public List<Object> changing() {
        return List.of(labels);
    }

    @Override
    public void reset() {
        if (expected == null) {
            streams(count);
            expected = labels.clone();
        }
        Arrays.fill(labels, -1);
    }

    @Override
    public void streams(int ignored) {
        iterate(() -> {
            inParallel(count, point -> labels[point] = nearest(point));
            inParallel(chunks, chunk -> IntStream.range(0, tallyLength).forEach(column -> tally(column, chunk)));
        });
    }

    @Override
    public Trial<Kernel> bytelift() {
        Kernel label = new Kernel() {
            @Override
            public void run() {
                labels[getGlobalId()] = nearest(getGlobalId());
            }
        };
        Kernel add = new Kernel() {
            @Override
            public void run() {
                tally(getGlobalId(0), getGlobalId(1));
            }
        };
        label.setExplicit(true);
        add.setExplicit(true);
        Range columns = Range.create2D(tallyLength, chunks);
        Runnable rounds = () -> iterate(() -> {
            label.put(centres).execute(count);
            add.execute(columns).get(tallies);
        });
        return new Trial<>(List.of(label, add), () -> {
            label.put(points);
            rounds.run();
            label.get(labels);
        }, rounds, () -> { });
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        BothSteps kernel = new BothSteps(this);
        kernel.setExplicit(true);
        com.aparapi.Range all = line(device, count);
        com.aparapi.Range columns = com.aparapi.Range.create(device, tallyLength * chunks, tallyLength);
        return Optional.of(new Trial<>(kernel, () -> {
            kernel.put(points);
            iterate(() -> {
                kernel.step = 0;
                kernel.put(centres).execute(all);
                kernel.step = 1;
                kernel.execute(columns).get(tallies);
            });
            kernel.get(labels);
        }));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        SharedArray allPoints = rig.share(points);
        SharedArray allCentres = rig.share(centres);
        SharedArray allTallies = rig.share(tallies);
        SharedArray allLabels = rig.share(labels);
        Program program = rig.build("kmeans.cl", "CLUSTERS=" + clusters, "CHUNK=" + CHUNK);
        int group = rig.isGpu() ? GROUP : 1;
        Launch label = program.line("label", rig.isGpu() ? count : chunks, group, allPoints, allCentres, allLabels);
        Launch add = program.line("tally", (long) chunks * group, group, allPoints, allLabels, allTallies);
        Runnable rounds = () -> iterate(() -> {
            allCentres.readJavaArray();
            allCentres.upload();
            label.enqueue();
            add.enqueue();
            allTallies.download();
            rig.finish();
            allTallies.writeJavaArray();
        });
        return Optional.of(new Trial<>(label, () -> {
            allPoints.upload();
            rounds.run();
            allLabels.download();
            rig.finish();
        }, rounds));
    }

    /** One kernel, since two of Aparapi's cannot share the points on the device. */
    private static final class BothSteps extends com.aparapi.Kernel {
        final int dimensions;
        final int clusters;
        final float[] points;
        final float[] centres;
        final float[] tallies;
        final int[] labels;
        int step;

        BothSteps(KMeans job) {
            dimensions = job.dimensions;
            clusters = job.clusters;
            points = job.points;
            centres = job.centres;
            tallies = job.tallies;
            labels = job.labels;
        }

        void label(int point) {
            int best = 0;
            float least = 3e38f;
            for (int cluster = 0; cluster < clusters; cluster++) {
                float distance = 0;
                for (int d = 0; d < dimensions; d++) {
                    float offset = points[point * dimensions + d] - centres[cluster * dimensions + d];
                    distance += offset * offset;
                }
                if (distance < least) {
                    least = distance;
                    best = cluster;
                }
            }
            labels[point] = best;
        }

        void tally(int column, int chunk) {
            for (int cluster = 0; cluster < clusters; cluster++) {
                tallies[(chunk * clusters + cluster) * (dimensions + 1) + column] = 0;
            }
            for (int point = chunk * CHUNK; point < (chunk + 1) * CHUNK; point++) {
                int at = (chunk * clusters + labels[point]) * (dimensions + 1) + column;
                float value = 1;
                if (column < dimensions) {
                    value = points[point * dimensions + column];
                }
                tallies[at] = tallies[at] + value;
            }
        }

        @Override
        public void run() {
            if (step == 0) {
                label(getGlobalId());
            } else {
                tally(getLocalId(), getGroupId());
            }
        }
    }
}
