package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import java.util.Optional;
import java.util.stream.IntStream;

/** The same arithmetic on records, which are made from the flat arrays or read from the host's Vec3[]. */
final class NBodyRecords extends NBody {
    private final Vec3[] positions;

    NBodyRecords(int count, boolean heldByHost) {
        super(count);
        positions = heldByHost ? IntStream.range(0, count).mapToObj(this::make).toArray(Vec3[]::new) : null;
    }

    @Override
    public String describe() {
        return super.describe() + (positions == null ? ", Vec3 values" : " in a Vec3[]");
    }

    private Vec3 make(int i) {
        return new Vec3(x[i], y[i], z[i]);
    }

    private Vec3 position(int i) {
        return positions == null ? make(i) : positions[i];
    }

    private void accelerate(int i) {
        Vec3 here = position(i);
        Vec3 sum = new Vec3(0, 0, 0);
        for (int j = 0; j < count; j++) {
            Vec3 offset = position(j).minus(here);
            float inverse = 1 / (float) Math.sqrt(offset.dot(offset) + SOFTENING);
            sum = sum.plus(offset.times(mass[j] * inverse * inverse * inverse));
        }
        accelerations[3 * i] = sum.x();
        accelerations[3 * i + 1] = sum.y();
        accelerations[3 * i + 2] = sum.z();
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                accelerate(getGlobalId());
            }
        }, Range.create(count));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        return Optional.empty();
    }
}
