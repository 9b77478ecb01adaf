package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** The two products in a step of the biconjugate gradient method: q = A p, and s = A' r with the transpose A'. */
final class Bicg extends Stages {
    private final int n;
    private final float[] a;
    private final float[] p;
    private final float[] r;
    private final float[] q;
    private final float[] s;

    Bicg(int n) {
        this.n = n;
        a = input(n * n);
        p = input(n);
        r = input(n);
        q = output(n);
        s = output(n);
        launch(FIRST, Range.create(n));
        launch(SECOND, Range.create(n));
    }

    @Override
    protected void first() {
        int i = getGlobalId();
        float sum = 0;
        for (int j = 0; j < n; j++) {
            sum += a[i * n + j] * p[j];
        }
        q[i] = sum;
    }

    @Override
    protected void second() {
        int j = getGlobalId();
        float sum = 0;
        for (int i = 0; i < n; i++) {
            sum += a[i * n + j] * r[i];
        }
        s[j] = sum;
    }
}
