package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/**
 * The heat equation by alternating directions (Peaceman and Rachford), with a fixed border. Each half step solves a
 * tridiagonal system for every column or row, with p and q as the coefficients of the forward sweep.
 */
final class Adi extends Stages {
    private static final float R = 0.4f;

    private final int n;
    private final float[] u;
    private final float[] v;
    private final float[] p;
    private final float[] q;

    Adi(int n, int steps) {
        this.n = n;
        u = updated(n * n);
        v = updated(n * n);
        p = zeros(n * n);
        q = zeros(n * n);
        for (int t = 0; t < steps; t++) {
            launch(FIRST, Range.create(n), t);
            launch(SECOND, Range.create(n), t);
        }
    }

    @Override
    protected void first() {
        int j = getGlobalId();
        if (j > 0 && j < n - 1) {
            p[j] = 0;
            q[j] = v[j];
            for (int i = 1; i < n - 1; i++) {
                float known = R * u[i * n + j - 1] + (1 - 2 * R) * u[i * n + j] + R * u[i * n + j + 1];
                float pivot = 1 + 2 * R - R * p[(i - 1) * n + j];
                p[i * n + j] = R / pivot;
                q[i * n + j] = (known + R * q[(i - 1) * n + j]) / pivot;
            }
            for (int i = n - 2; i > 0; i--) {
                v[i * n + j] = p[i * n + j] * v[(i + 1) * n + j] + q[i * n + j];
            }
        }
    }

    @Override
    protected void second() {
        int i = getGlobalId();
        if (i > 0 && i < n - 1) {
            p[i * n] = 0;
            q[i * n] = u[i * n];
            for (int j = 1; j < n - 1; j++) {
                float known = R * v[(i - 1) * n + j] + (1 - 2 * R) * v[i * n + j] + R * v[(i + 1) * n + j];
                float pivot = 1 + 2 * R - R * p[i * n + j - 1];
                p[i * n + j] = R / pivot;
                q[i * n + j] = (known + R * q[i * n + j - 1]) / pivot;
            }
            for (int j = n - 2; j > 0; j--) {
                u[i * n + j] = p[i * n + j] * u[i * n + j + 1] + q[i * n + j];
            }
        }
    }
}
