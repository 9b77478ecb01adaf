package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.tiling.Variants.reals;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Atomics;
import dev.bytelift.Parallel;
import dev.bytelift.tests.language.support.Edges;
import org.junit.jupiter.api.Test;

/** Work items that share a device thread, in vectors or in registers, keep their own results. */
class TilingTest {
    private static long mix(long hash, long value) {
        return hash * 1_000_003 + value;
    }

    private static long mix(long hash, boolean value) {
        return mix(hash, value ? 1 : 0);
    }

    private static long mix(long hash, int value) {
        return mix(hash, (long) value);
    }

    private static long mix(long hash, float value) {
        return mix(hash, Float.floatToIntBits(value));
    }

    private static long mix(long hash, double value) {
        return mix(hash, Double.doubleToLongBits(value));
    }

    @Test
    void aMatrixProductAtAwkwardSizes() {
        Sheet sheet = new Sheet() {
            final float[] a = reals(HEIGHT * q);
            final float[] b = reals(WIDTH * q + 1);

            @Override
            protected long cell(int x, int y) {
                float sum = 0;
                for (int k = 0; k < q; k++) {
                    sum += a[y * q + k] * b[k * WIDTH + x];
                }
                return mix(0, sum);
            }
        };
        sheet.assertAgrees();
        sheet.assertAgrees(Sheet.WIDTH & -64, Sheet.HEIGHT & -8);
        sheet.assertAgrees(Sheet.WIDTH - 4, 9);
        sheet.assertAgrees(17, Sheet.HEIGHT);
    }

    @Test
    void guardedClampedStridedAndReversedLoads() {
        new Sheet() {
            final float[] image = reals(WIDTH * HEIGHT);
            final byte[] bytes = new byte[3 * WIDTH];
            final double[][] rows = new double[4][WIDTH];

            {
                for (int x = 0; x < 3 * WIDTH; x++) {
                    bytes[x] = (byte) (x * 37);
                    rows[x % 4][x / 3] = x * 0.1;
                }
            }

            @Override
            protected long cell(int x, int y) {
                if (x >= WIDTH - 2) {
                    return -1;
                }
                long hash = 0;
                for (int d = -1; d <= 1; d++) {
                    if (x + d >= 0 && y + d >= 0 && y + d < HEIGHT) {
                        hash = mix(hash, image[(y + d) * WIDTH + (x + d)]);
                    }
                    hash = mix(hash, image[Math.min(Math.max(x + 3 * d, 0), WIDTH - 1)]);
                    hash = mix(mix(hash, bytes[3 * x + d + 1]), image[WIDTH - 1 - x]);
                    hash = mix(mix(hash, rows[d + 1][x]), data[(int) hash & 63]);
                }
                return hash;
            }
        }.assertAgrees();
    }

    @Test
    void itemsThatLeaveLoopsAtDifferentTimes() {
        new Sheet() {
            @Override
            protected long cell(int x, int y) {
                int value = x * 7 + y + 1;
                int previous = 0;
                int steps = 0;
                outer:
                while (value != 1 && steps < 30) {
                    steps++;
                    for (int k = 0; k < (x & 3); k++) {
                        if (data[value & 63] % 11 == k) {
                            value += 3;
                            continue outer;
                        } else if (data[value & 63] > 985) {
                            return -value;
                        }
                    }
                    previous = value;
                    switch (value & 3) {
                        case 0 -> value >>= 2;
                        case 2 -> value >>= 1;
                        default -> value = 3 * value + 1;
                    }
                }
                return mix(mix(steps, previous), value);
            }
        }.assertAgrees();
    }

    @Test
    void integerArithmeticOnEdgeValues() {
        new Sheet() {
            @Override
            protected long cell(int x, int y) {
                int a = Edges.INTS[x % Edges.COUNT];
                long wide = Edges.LONGS[x % Edges.COUNT];
                long hash = 0;
                for (int k = 0; k < p; k++) {
                    int b = Edges.INTS[(y * p + k) % Edges.COUNT];
                    hash = mix(mix(mix(hash, a + b), a * b), a - b > 0);
                    hash = mix(mix(mix(hash, a << b), b >> a), a >>> b);
                    hash = mix(mix(mix(hash, b / ((a & 0xff) + 1)), a % 7), wide / -1);
                    hash = mix(mix(mix(hash, (byte) a), (char) a), (short) (a + b));
                    hash = mix(mix(mix(hash, Math.abs(a)), Math.min(wide, b)), wide >>> b);
                    hash = mix(mix(hash, Integer.numberOfLeadingZeros(a ^ b)), Long.bitCount(wide + b));
                    hash = mix(mix(hash, Math.multiplyHigh(wide, b)), a < b ^ wide < b);
                    hash = mix(mix(hash, (float) wide), (double) (a + k));
                }
                return hash;
            }
        }.assertAgrees();
    }

    @Test
    void floatingPointOnEdgeValues() {
        new Sheet() {
            @Override
            protected long cell(int x, int y) {
                float a = Edges.FLOATS[x % Edges.COUNT];
                double wide = Edges.DOUBLES[x % Edges.COUNT];
                long hash = 0;
                for (int k = 0; k < p; k++) {
                    float b = Edges.FLOATS[(y * p + k) % Edges.COUNT];
                    hash = mix(mix(mix(hash, a * b + a), a / b), a % b);
                    hash = mix(mix(mix(hash, a < b), !(a >= b)), wide != b);
                    hash = mix(mix(mix(hash, Math.min(a, b)), Math.max(wide, b)), a > b ? wide : b);
                    hash = mix(mix(mix(hash, (int) (a * b)), (long) (a + b)), (int) (wide * b));
                    hash = mix(mix(mix(hash, (float) Math.sqrt(a + b)), Math.floor(wide + b)), (float) (wide / b));
                    hash = mix(mix(mix(hash, Math.round(a - b)), Math.fma(a, b, 1f)), -Math.abs(a * b));
                }
                return hash;
            }
        }.assertAgrees();
    }

    private record Weight(float scale, int offset) {
    }

    @Test
    void objectsAndScratchArrays() {
        new Sheet() {
            final Weight[] weights = {new Weight(0.5f, 1), new Weight(3, -2), new Weight(-1, 7)};

            @Override
            protected long cell(int x, int y) {
                int[] bins = new int[4];
                Weight best = null;
                for (Weight weight : weights) {
                    bins[x + weight.offset() & 3] += y;
                    if ((x + weight.offset()) % 3 == 0) {
                        best = new Weight(weight.scale() * x, y);
                    }
                }
                return mix(bins[y & 3], best == null ? 0 : best.scale() + best.offset());
            }
        }.assertAgrees();
    }

    @Test
    void storesAndAtomicsInLoops() {
        int width = Sheet.WIDTH;
        int height = Sheet.HEIGHT;
        float[] line = reals(width + height + 4);
        float[][] sums = new float[height][width];
        short[] marks = new short[width * height];
        int[] shared = new int[2];
        Parallel.forEach(width, height, (x, y) -> {
            for (int k = 0; k < 4; k++) {
                sums[y][x] += line[y + k] * line[x + k];
                if ((x + y) % 5 == k) {
                    marks[y * width + x] -= (short) (k + 1);
                }
            }
        });
        Parallel.forEach(width, height, (x, y) -> {
            for (int k = 0; k < 2; k++) {
                Atomics.add(shared, k, line[y + k] == line[x + k] ? 2 : 1);
            }
        });
        int[] expected = new int[2];
        for (int at = 0; at < width * height; at++) {
            int x = at % width;
            int y = at / width;
            float sum = 0;
            for (int k = 0; k < 4; k++) {
                sum += line[y + k] * line[x + k];
                expected[k & 1] += k > 1 ? 0 : line[y + k] == line[x + k] ? 2 : 1;
            }
            assertEquals(sum, sums[y][x]);
            assertEquals(-((x + y) % 5 + 1) % 5, marks[at]);
        }
        assertArrayEquals(expected, shared);
    }

    @Test
    void valuesFromABranchAreNotTrustedForItemsOfTheNeighbouringTile() {
        new Sheet() {
            final int[] wild = new int[WIDTH];

            {
                for (int x = 0; x < WIDTH; x++) {
                    wild[x] = x % 3 == 0 ? 2_000_000_000 : x % 3 == 1 ? 0 : x % 64;
                }
            }

            @Override
            protected long cell(int x, int y) {
                int value = wild[x];
                int index = 0;
                int divisor = 7;
                long hash = y;
                if (value > 0 && value < data.length) {
                    index = value;
                    divisor = value;
                    hash += data[x & 63];
                }
                return mix(mix(hash, data[index]), 1000 / divisor);
            }
        }.assertAgrees();
    }
}
