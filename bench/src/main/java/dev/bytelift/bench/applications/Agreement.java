package dev.bytelift.bench.applications;

import dev.bytelift.DeviceScope;
import java.util.Arrays;

/** Compares what an application computes through Bytelift with what it does on parallel streams. */
public final class Agreement {
    /** Relative to the largest result. The two add in different orders, and a device has its own exp. */
    private static final float TOLERANCE = 1e-3f;

    private Agreement() {
    }

    /** Throws IllegalStateException if they differ. */
    public static void check(Application application) {
        application.run(Loops.STREAMS, application.stepsInJava());
        float[] expected = application.results().clone();
        Arrays.fill(application.results(), Float.NaN);
        DeviceScope scope = DeviceScope.keepAll(application);
        try (scope) {
            application.run(Loops.BYTELIFT, application.stepsInJava());
        }
        float largest = 0;
        for (float value : expected) {
            largest = Math.max(largest, Math.abs(value));
        }
        for (int i = 0; i < expected.length; i++) {
            float error = Math.abs(application.results()[i] - expected[i]);
            if (Float.isNaN(error) || error > TOLERANCE * largest) {
                throw new IllegalStateException("result " + i + " is " + application.results()[i] + ", not "
                        + expected[i]);
            }
        }
    }
}
