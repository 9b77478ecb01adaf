package dev.bytelift.samples;

import dev.bytelift.Kernel;
import java.util.Arrays;
import java.util.Random;

/** Computes gravity between many bodies on the default device and in a plain loop, and compares the two. */
public final class Demo extends Kernel {
    private static final int DEFAULT_BODIES = 8192;
    private static final int RUNS = 3;

    private final Vec3[] bodies;
    private final float[] pulls;

    private Demo(int count) {
        Random random = new Random(1);
        bodies = new Vec3[count];
        Arrays.setAll(bodies, i -> new Vec3(random.nextFloat(), random.nextFloat(), random.nextFloat()));
        pulls = new float[count];
    }

    private float pullOn(Vec3 body) {
        Vec3 pull = new Vec3(0, 0, 0);
        for (Vec3 other : bodies) {
            Vec3 offset = other.minus(body);
            float squared = offset.dot(offset) + 0.01f;
            pull = pull.plus(offset.times(1 / (squared * (float) Math.sqrt(squared))));
        }
        return (float) Math.sqrt(pull.dot(pull));
    }

    @Override
    public void run() {
        int i = getGlobalId();
        pulls[i] = pullOn(bodies[i]);
    }

    /** The best of a few runs, since the first includes compiling. */
    private static double milliseconds(Runnable action) {
        long best = Long.MAX_VALUE;
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            action.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e6;
    }

    public static void main(String[] arguments) {
        int count = Arguments.parse(arguments, DEFAULT_BODIES, 9_999_999, "").size();
        Demo demo = new Demo(count);
        float[] expected = new float[count];

        double onDevice = milliseconds(() -> demo.execute(count));
        double inJava = milliseconds(() -> {
            for (int i = 0; i < count; i++) {
                expected[i] = demo.pullOn(demo.bodies[i]);
            }
        });

        System.out.printf("Gravity between %,d bodies%n", count);
        System.out.printf("%10.1f ms  Bytelift on %s%n", onDevice, demo.getLastDevice().getName());
        System.out.printf("%10.1f ms  plain Java on one thread%n", inJava);
        if (!Arrays.equals(expected, demo.pulls)) {
            throw new IllegalStateException("the results differ at body " + Arrays.mismatch(expected, demo.pulls));
        }
        System.out.println("The results are identical, bit for bit.");
    }
}
