package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGlobalId;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.internal.host.Delegating;

/**
 * On a device, the plain loop: making it fast is the translator's job. On JVM threads an item takes a strip of a row
 * and adds to all its sums in turn, which gives the same bits and lets the JIT compiler use vectors.
 */
public final class MatrixProduct extends Job<Void> {
    private static final int STRIP = 1024;

    private final Launch byElements;
    private final Launch byStrips;

    public MatrixProduct(float[] a, float[] b, float[] c, int m, int n, int k) {
        validate(a, b, c, m, n, k);
        byElements = Launch.likeUserCode(new FloatElement(a, b, c, n, k), Range.create2D(n, m));
        byStrips = new Launch(new FloatStrip(a, b, c, n, k), Range.create2D(Sizes.parts(n, STRIP), m), 1);
    }

    public MatrixProduct(double[] a, double[] b, double[] c, int m, int n, int k) {
        validate(a, b, c, m, n, k);
        byElements = Launch.likeUserCode(new DoubleElement(a, b, c, n, k), Range.create2D(n, m));
        byStrips = new Launch(new DoubleStrip(a, b, c, n, k), Range.create2D(Sizes.parts(n, STRIP), m), 1);
    }

    private static void validate(Object a, Object b, Object c, int m, int n, int k) {
        Values left = Values.of(a, "a");
        Values right = Values.of(b, "b");
        Values product = Values.of(c, "c");
        Sizes.requireCount("m", m);
        Sizes.requireCount("n", n);
        Sizes.requireCount("k", k);
        Sizes.requireShape("a", left, m, k);
        Sizes.requireShape("b", right, k, n);
        Sizes.requireShape("c", product, m, n);
        Sizes.requireDistinct("c", product, "a", left);
        Sizes.requireDistinct("c", product, "b", right);
    }

    @Override
    Launch serially(Device device) {
        return device == Device.jvm() ? byStrips : byElements;
    }

    record FloatElement(float[] a, float[] b, float[] c, int n, int k) implements Delegating {
        void run() {
            int column = getGlobalId(0);
            int row = getGlobalId(1);
            float sum = 0;
            for (int step = 0; step < k; step++) {
                sum += a[row * k + step] * b[step * n + column];
            }
            c[row * n + column] = sum;
        }

        @Override
        public Class<?> delegateClass() {
            return getClass();
        }
    }

    record FloatStrip(float[] a, float[] b, float[] c, int n, int k) implements LibraryKernel {
        void run() {
            int left = getGlobalId(0) * STRIP;
            int row = getGlobalId(1);
            float[] sums = new float[Math.min(STRIP, n - left)];
            // The JIT compiler only uses vectors where both arrays have the same index.
            float[] line = new float[sums.length];
            for (int step = 0; step < k; step++) {
                System.arraycopy(b, step * n + left, line, 0, line.length);
                float factor = a[row * k + step];
                for (int column = 0; column < sums.length; column++) {
                    sums[column] += factor * line[column];
                }
            }
            System.arraycopy(sums, 0, c, row * n + left, sums.length);
        }
    }

    record DoubleElement(double[] a, double[] b, double[] c, int n, int k) implements Delegating {
        void run() {
            int column = getGlobalId(0);
            int row = getGlobalId(1);
            double sum = 0;
            for (int step = 0; step < k; step++) {
                sum += a[row * k + step] * b[step * n + column];
            }
            c[row * n + column] = sum;
        }

        @Override
        public Class<?> delegateClass() {
            return getClass();
        }
    }

    record DoubleStrip(double[] a, double[] b, double[] c, int n, int k) implements LibraryKernel {
        void run() {
            int left = getGlobalId(0) * STRIP;
            int row = getGlobalId(1);
            double[] sums = new double[Math.min(STRIP, n - left)];
            // The JIT compiler only uses vectors where both arrays have the same index.
            double[] line = new double[sums.length];
            for (int step = 0; step < k; step++) {
                System.arraycopy(b, step * n + left, line, 0, line.length);
                double factor = a[row * k + step];
                for (int column = 0; column < sums.length; column++) {
                    sums[column] += factor * line[column];
                }
            }
            System.arraycopy(sums, 0, c, row * n + left, sums.length);
        }
    }
}
