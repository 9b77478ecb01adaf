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

/** The acceleration of each body towards all others, over flat arrays. */
class NBody extends Workload {
    static final float SOFTENING = 0.01f;

    final int count;
    final float[] x;
    final float[] y;
    final float[] z;
    final float[] mass;
    final float[] accelerations;

    NBody(int count) {
        this.count = count;
        x = noise(count, 1);
        y = noise(count, 2);
        z = noise(count, 3);
        mass = noise(count, 4);
        for (int i = 0; i < count; i++) {
            mass[i] /= count;
        }
        accelerations = new float[3 * count];
    }

    @Override
    public String describe() {
        return String.format("%,d bodies", count);
    }

    @Override
    public long stepsPerOutput() {
        return 3L * count;
    }

    private void accelerate(int i, float[] target, int at) {
        float ax = 0;
        float ay = 0;
        float az = 0;
        for (int j = 0; j < count; j++) {
            float dx = x[j] - x[i];
            float dy = y[j] - y[i];
            float dz = z[j] - z[i];
            float inverse = 1 / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
            float pull = mass[j] * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        target[at] = ax;
        target[at + 1] = ay;
        target[at + 2] = az;
    }

    @Override
    public int outputs() {
        return count;
    }

    @Override
    public double output(int i) {
        return digest(accelerations, 3 * i);
    }

    @Override
    public double expected(int i) {
        float[] one = new float[3];
        accelerate(i, one, 0);
        return digest(one, 0);
    }

    private static double digest(float[] vectors, int at) {
        return vectors[at] + 2.0 * vectors[at + 1] + 3.0 * vectors[at + 2];
    }

    @Override
    public List<Object> changing() {
        return List.of(accelerations);
    }

    @Override
    public void reset() {
        Arrays.fill(accelerations, Float.NaN);
    }

    @Override
    public void streams(int bodies) {
        inParallel(bodies, i -> accelerate(i, accelerations, 3 * i));
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                accelerate(getGlobalId(), accelerations, 3 * getGlobalId());
            }
        }, Range.create(count));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int n = count;
        float[] xs = x;
        float[] ys = y;
        float[] zs = z;
        float[] masses = mass;
        float[] target = accelerations;
        return launch(new com.aparapi.Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                float ax = 0;
                float ay = 0;
                float az = 0;
                for (int j = 0; j < n; j++) {
                    float dx = xs[j] - xs[i];
                    float dy = ys[j] - ys[i];
                    float dz = zs[j] - zs[i];
                    float inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
                    float pull = masses[j] * inverse * inverse * inverse;
                    ax += dx * pull;
                    ay += dy * pull;
                    az += dz * pull;
                }
                target[3 * i] = ax;
                target[3 * i + 1] = ay;
                target[3 * i + 2] = az;
            }
        }, line(device, count));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        int chains = rig.isGpu() ? 2 : 1;
        int group = rig.isGpu() ? 128 : 8;
        List<SharedArray> bodies = List.of(rig.share(x), rig.share(y), rig.share(z), rig.share(mass));
        SharedArray target = rig.share(accelerations);
        Program program = rig.build("nbody.cl", "COUNT=" + count, "SOFTENING=" + SOFTENING + "f", "CHAINS=" + chains,
                "GROUP=" + group);
        return inTurn(rig, program.line("nbody", count / chains / (rig.isGpu() ? 1 : rig.lanes()), group, bodies.get(0),
                bodies.get(1), bodies.get(2), bodies.get(3), target), bodies, target);
    }
}
