package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGlobalId;
import static dev.bytelift.internal.threads.WorkItem.getGroupId;

import dev.bytelift.Device;

/** On a device, the plain loop. On JVM threads an item takes several rows, which gives the same bits. */
public final class MatrixVectorProduct extends Job<Void> {
    private static final int SERIAL_ROWS = 4;

    private final Values a;
    private final Values x;
    private final Values y;
    private final Operator times;
    private final Operator plus;

    public MatrixVectorProduct(Object a, Object x, Object y, int rows, int columns) {
        this.a = Values.of(a, "a");
        this.x = Values.of(x, "x");
        this.y = Values.of(y, "y");
        Sizes.requireCount("rows", rows);
        Sizes.requireCount("columns", columns);
        Sizes.requireShape("a", this.a, rows, columns);
        Sizes.requireShape("x", this.x, columns, 1);
        Sizes.requireShape("y", this.y, rows, 1);
        Sizes.requireDistinct("y", this.y, "a", this.a);
        Sizes.requireDistinct("y", this.y, "x", this.x);
        boolean isWide = this.a.isWide();
        times = isWide ? Operator.ofDoubles((p, q) -> p * q) : Operator.ofFloats((p, q) -> p * q);
        plus = isWide ? Operator.ofDoubles(Double::sum) : Operator.ofFloats(Float::sum);
    }

    @Override
    Launch serially(Device device) {
        if (device == Device.jvm()) {
            return Launch.ofChunks(new Serial(a, x, y, times, plus), Sizes.parts(y.length(), SERIAL_ROWS), 1);
        }
        return Launch.ofItems(a.isWide()
                ? new DoubleRow((double[]) a.array(), (double[]) x.array(), (double[]) y.array(), x.length())
                : new FloatRow((float[]) a.array(), (float[]) x.array(), (float[]) y.array(), x.length()), y.length());
    }

    /** Four rows at a time, because each addition of a row waits for the one before. */
    record Serial(Values a, Values x, Values y, Operator times, Operator plus) implements LibraryKernel {
        void run() {
            int columns = x.length();
            int first = getGroupId() * SERIAL_ROWS;
            int second = Math.min(first + 1, y.length() - 1);
            int third = Math.min(first + 2, y.length() - 1);
            int fourth = Math.min(first + 3, y.length() - 1);
            long firstSum = 0;
            long secondSum = 0;
            long thirdSum = 0;
            long fourthSum = 0;
            for (int column = 0; column < columns; column++) {
                long factor = x.get(column);
                firstSum = plus.apply(firstSum, times.apply(a.get(first * columns + column), factor));
                secondSum = plus.apply(secondSum, times.apply(a.get(second * columns + column), factor));
                thirdSum = plus.apply(thirdSum, times.apply(a.get(third * columns + column), factor));
                fourthSum = plus.apply(fourthSum, times.apply(a.get(fourth * columns + column), factor));
            }
            y.set(first, firstSum);
            y.set(second, secondSum);
            y.set(third, thirdSum);
            y.set(fourth, fourthSum);
        }

        @Override
        public Class<?> delegateClass() {
            return times.code();
        }
    }

    record FloatRow(float[] a, float[] x, float[] y, int columns) implements LibraryKernel {
        void run() {
            int row = getGlobalId();
            float sum = 0;
            for (int column = 0; column < columns; column++) {
                sum += a[row * columns + column] * x[column];
            }
            y[row] = sum;
        }
    }

    record DoubleRow(double[] a, double[] x, double[] y, int columns) implements LibraryKernel {
        void run() {
            int row = getGlobalId();
            double sum = 0;
            for (int column = 0; column < columns; column++) {
                sum += a[row * columns + column] * x[column];
            }
            y[row] = sum;
        }
    }
}
