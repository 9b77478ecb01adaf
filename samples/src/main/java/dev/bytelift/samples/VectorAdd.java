package dev.bytelift.samples;

import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import java.util.Arrays;

/** The smallest kernel, written both ways. */
public final class VectorAdd {
    private VectorAdd() {
    }

    public static void main(String[] arguments) {
        float[] a = {1, 2, 3, 4};
        float[] b = {10, 20, 30, 40};
        float[] c = new float[a.length];

        Kernel add = new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                c[i] = a[i] + b[i];
            }
        };
        add.execute(c.length);
        System.out.println(Arrays.toString(c) + " on " + add.getLastDevice().getName());

        Parallel.forEach(c.length, i -> c[i] += a[i] * b[i]);
        System.out.println(Arrays.toString(c));
    }
}
