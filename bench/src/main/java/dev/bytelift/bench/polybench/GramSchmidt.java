package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** A = Q R by the modified Gram-Schmidt process, one column a step. Q starts as a copy of A. */
final class GramSchmidt extends Stages {
    private final int n;
    private final float[] a;
    private final float[] q;
    private final float[] r;

    GramSchmidt(int n) {
        this.n = n;
        a = input(n * n);
        q = output(n * n);
        r = zeros(n * n);
        launch(FIRST, Range.create(n * n));
        for (int k = 0; k < n; k++) {
            launch(SECOND, Range.create(1), k);
            launch(THIRD, Range.create(n), k);
            launch(FOURTH, Range.create(n), k);
        }
    }

    @Override
    protected void first() {
        q[getGlobalId()] = a[getGlobalId()];
    }

    @Override
    protected void second() {
        float sum = 0;
        for (int i = 0; i < n; i++) {
            sum += q[i * n + step] * q[i * n + step];
        }
        r[step * n + step] = (float) Math.sqrt(sum);
    }

    @Override
    protected void third() {
        int i = getGlobalId();
        q[i * n + step] /= r[step * n + step];
    }

    @Override
    protected void fourth() {
        int j = getGlobalId();
        if (j > step) {
            float dot = 0;
            for (int i = 0; i < n; i++) {
                dot += q[i * n + step] * q[i * n + j];
            }
            r[step * n + j] = dot;
            for (int i = 0; i < n; i++) {
                q[i * n + j] -= q[i * n + step] * dot;
            }
        }
    }
}
