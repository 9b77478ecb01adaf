package dev.bytelift.samples;

import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import java.util.Random;

/** A cloud of stars falls in on itself. Even passes find the forces and odd ones move the stars, all in one launch. */
public final class NBody extends Kernel {
    private static final int STEPS = 100;
    private static final float TICK = 0.005f;
    private static final float SOFTENING = 0.01f;

    private final int count;
    private final float[] positions;
    private final float[] velocities;

    private NBody(int count) {
        this.count = count;
        positions = new float[3 * count];
        velocities = new float[3 * count];
        Random random = new Random(1);
        for (int i = 0; i < positions.length; i++) {
            positions[i] = random.nextFloat() - 0.5f;
        }
    }

    private static Vec3 get(float[] vectors, int i) {
        return new Vec3(vectors[3 * i], vectors[3 * i + 1], vectors[3 * i + 2]);
    }

    private static void add(float[] vectors, int i, Vec3 change) {
        vectors[3 * i] += change.x();
        vectors[3 * i + 1] += change.y();
        vectors[3 * i + 2] += change.z();
    }

    private Vec3 pullOn(Vec3 star) {
        Vec3 pull = new Vec3(0, 0, 0);
        for (int other = 0; other < count; other++) {
            Vec3 offset = get(positions, other).minus(star);
            float squared = offset.dot(offset) + SOFTENING;
            pull = pull.plus(offset.times(1 / (squared * (float) Math.sqrt(squared))));
        }
        return pull;
    }

    @Override
    public void run() {
        int i = getGlobalId();
        if (getPassId() % 2 == 0) {
            add(velocities, i, pullOn(get(positions, i)).times(TICK / count));
        } else {
            add(positions, i, get(velocities, i).times(TICK));
        }
    }

    private double radius() {
        return Math.sqrt(Parallel.reduceDouble(count, 0, i -> get(positions, i).dot(get(positions, i)), Double::sum)
                / count);
    }

    public static void main(String[] words) {
        NBody cloud = new NBody(Arguments.parse(words, 8192, 10_000_000, "").size());
        System.out.println("Radius before: " + (float) cloud.radius());
        Progress.execute(cloud, Range.create(cloud.count), 2 * STEPS);
        System.out.println("Radius after: " + (float) cloud.radius());
    }
}
