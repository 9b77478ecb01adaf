package dev.bytelift.bench.applications;

import dev.bytelift.bench.programs.Noise;
import java.util.stream.IntStream;

/** A matrix in rows. */
interface Weights {
    float at(int row, int column);

    float dot(int row, float[] x);

    /** Scaled so that a product keeps its input's size. */
    static Weights random(int rows, int columns, int seed, boolean isQuantised) {
        float range = (float) Math.sqrt(3.0 / columns);
        if (isQuantised) {
            Bytes bytes = new Bytes(new byte[rows * columns], new float[rows * columns / Bytes.BLOCK], columns);
            IntStream.range(0, rows * columns).parallel().forEach(i -> {
                bytes.values[i] = (byte) (254 * Noise.at(i, seed) - 127);
                bytes.scales[i / Bytes.BLOCK] = range * (0.5f + Noise.at(i / Bytes.BLOCK, -seed)) / 127;
            });
            return bytes;
        }
        float[] values = new float[rows * columns];
        IntStream.range(0, values.length).parallel().forEach(i -> values[i] = range * (2 * Noise.at(i, seed) - 1));
        return new Floats(values, columns);
    }

    record Floats(float[] values, int columns) implements Weights {
        @Override
        public float at(int row, int column) {
            return values[row * columns + column];
        }

        @Override
        public float dot(int row, float[] x) {
            float sum = 0;
            for (int j = 0; j < columns; j++) {
                sum += values[row * columns + j] * x[j];
            }
            return sum;
        }
    }

    /** Each block of bytes has a scale. */
    record Bytes(byte[] values, float[] scales, int columns) implements Weights {
        static final int BLOCK = 32;

        @Override
        public float at(int row, int column) {
            return values[row * columns + column] * scales[(row * columns + column) / BLOCK];
        }

        @Override
        public float dot(int row, float[] x) {
            float sum = 0;
            for (int j = 0; j < columns; j += BLOCK) {
                float block = 0;
                for (int k = 0; k < BLOCK; k++) {
                    block += values[row * columns + j + k] * x[j + k];
                }
                sum += block * scales[(row * columns + j) / BLOCK];
            }
            return sum;
        }
    }
}
