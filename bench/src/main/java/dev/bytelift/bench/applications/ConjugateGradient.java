package dev.bytelift.bench.applications;

import dev.bytelift.bench.programs.Noise;

/** Hestenes and Stiefel's method for a five-point Poisson problem on a square with a border of zeros. */
final class ConjugateGradient implements Application {
    private final int side;
    private final int iterations;
    private final float[] source;
    private final float[] solution;
    private final float[] residual;
    private final float[] direction;
    private final float[] product;

    ConjugateGradient(int side, int iterations) {
        this.side = side;
        this.iterations = iterations;
        source = new float[side * side];
        for (int i = 0; i < source.length; i++) {
            source[i] = Noise.at(i, 1) - 0.5f;
        }
        solution = new float[source.length];
        residual = new float[source.length];
        direction = new float[source.length];
        product = new float[source.length];
    }

    @Override
    public String describe() {
        return String.format("%d iterations on %d x %d", iterations, side, side);
    }

    @Override
    public int steps() {
        return iterations;
    }

    @Override
    public int stepsInJava() {
        return iterations;
    }

    @Override
    public void run(Loops loops, int steps) {
        int cells = source.length;
        loops.forEach(cells, i -> {
            solution[i] = 0;
            residual[i] = source[i];
            direction[i] = source[i];
        });
        float squares = loops.dot(residual, residual);
        for (int iteration = 0; iteration < steps; iteration++) {
            loops.forEach(cells, i -> product[i] = laplacian(i));
            float alpha = squares / loops.dot(direction, product);
            loops.forEach(cells, i -> {
                solution[i] += alpha * direction[i];
                residual[i] -= alpha * product[i];
            });
            float next = loops.dot(residual, residual);
            float beta = next / squares;
            loops.forEach(cells, i -> direction[i] = residual[i] + beta * direction[i]);
            squares = next;
        }
    }

    @Override
    public float[] results() {
        return solution;
    }

    private float laplacian(int i) {
        int column = i % side;
        float west = i > 0 && column > 0 ? direction[i - 1] : 0;
        float east = i < direction.length - 1 && column < side - 1 ? direction[i + 1] : 0;
        float north = i >= side ? direction[i - side] : 0;
        float south = i < direction.length - side ? direction[i + side] : 0;
        return 4 * direction[i] - west - east - north - south;
    }
}
