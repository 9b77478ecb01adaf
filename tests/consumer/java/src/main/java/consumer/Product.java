package consumer;

import dev.bytelift.Kernel;

/** For the frozen C++ consumer: a kernel that is tiled on any device. */
public final class Product extends Kernel {
    private float[] a;
    private float[] b;
    private float[] c;
    private int n;

    @Override
    public void run() {
        int column = getGlobalId(0);
        int row = getGlobalId(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + column];
        }
        c[row * n + column] = sum;
    }

    void refused() {
        synchronized (this) {
            n++;
        }
    }
}
