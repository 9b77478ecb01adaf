package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.intX;
import static dev.bytelift.tests.language.support.Edges.longX;
import static dev.bytelift.tests.language.support.Edges.sample;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Arrays as values: passed, returned, swapped, aliased, and made in the kernel. */
class ArraysTest {
    private static int sum(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum = sum * 31 + value;
        }
        return sum;
    }

    private static int[] longer(int[] a, int[] b) {
        return a.length > b.length ? a : b;
    }

    private static int[] multiples(int x) {
        int[] result = new int[4];
        for (int k = 0; k < result.length; k++) {
            result[k] += x * k;
        }
        return result;
    }

    private static int[] stepped(int[] state) {
        return new int[] {state[1], state[2], state[0] + state[1]};
    }

    @Test
    void hostArraysArePassedReturnedAndSwapped() {
        Twins.agree(24, () -> new Probe() {
            final int[] a = sample(24 * 4);
            final int[] b = sample(24 * 4 + 1);
            final int[] small = sample(3);
            final int[] large = sample(5);
            final int[] empty = {};

            @Override
            protected void item(int i) {
                int[] chosen = i % 3 == 0 ? small : i % 3 == 1 ? large : empty;
                out(sum(chosen));
                out(chosen.length);
                out(sum(longer(chosen, small)));
                out(chosen == small);
                out(chosen != large);
                int[] maybe = i % 2 == 0 ? null : chosen;
                out(maybe != null && maybe.length > 0 ? maybe[0] : -1);
                int[] from = a;
                int[] to = b;
                for (int step = 0; step < i; step++) {
                    for (int k = 0; k < 4; k++) {
                        to[i * 4 + k] = from[i * 4 + (k + 1) % 4] + step;
                    }
                    int[] swapped = from;
                    from = to;
                    to = swapped;
                }
                out(from[i * 4]);
                out(from.length);
                out(from == a);
                int at = i * 4;
                a[at++] = a[at++] = at;
                (i % 2 == 0 ? a : b)[at] += a[at] = 5;
            }
        });
    }

    private static final class Aliases extends Probe {
        int[] a = sample(64);
        int[] b = sample(65);
        final int[] same = IntStream.range(0, 32).map(i -> 2 * i + i % 2).toArray();

        @Override
        protected void item(int i) {
            int before = a[2 * i];
            b[2 * i] = before + 1;
            out(a[2 * i]);
            for (int k = 0; k < 3; k++) {
                b[2 * i + 1] += a[2 * i + 1];
            }
            a[2 * i] = 7;
            a[same[i]] = 8;
            out(a[2 * i]);
            for (int k = 0; k < 3; k++) {
                a[2 * i] += a[same[i]];
            }
            b[2 * i] = 1;
            out(a[2 * i]);
            b[2 * i] = 2;
        }
    }

    @Test
    void aliasingIsExactAndMayChangeBetweenLaunches() {
        Twins.of(Aliases::new).agree(32)
                .change(probe -> probe.b = probe.a).agree(32)
                .change(probe -> probe.b = sample(65)).agree(32);
    }

    @Test
    void scratchArraysOfEveryTypeStartZeroed() {
        Twins.agree(Edges.COUNT, () -> new Probe() {
            @Override
            protected void item(int i) {
                for (int round = 0; round < 3; round++) {
                    boolean[] flags = new boolean[3];
                    byte[] bytes = new byte[3];
                    char[] chars = new char[3];
                    short[] shorts = new short[3];
                    long[] longs = new long[3];
                    float[] floats = new float[3];
                    double[] doubles = new double[3];
                    int at = (i + round) % 3;
                    flags[at] |= i > 9;
                    bytes[at] += (byte) intX(i);
                    chars[at] += (char) intX(i);
                    shorts[at] += (short) intX(i);
                    longs[at] += longX(i);
                    floats[at] += floatX(i);
                    doubles[at] += doubleX(i);
                    out(flags[1]);
                    out(bytes[1]);
                    out(chars[1]);
                    out(shorts[1]);
                    out(longs[1]);
                    out(floats[1]);
                    out(doubles[1]);
                }
                int[] histogram = new int[300];
                for (int k = 0; k < 50; k++) {
                    histogram[k * i % 300]++;
                }
                out(sum(histogram));
                out(new int[0].length);
                out(sum(new int[0]));
                out(new int[] {4, i, 6}[i % 3]);
            }
        });
    }

    @Test
    void scratchArraysAreReturnedSwappedAndCarriedRoundLoops() {
        Twins.agree(20, () -> new Probe() {
            @Override
            protected void item(int i) {
                int[] first = multiples(i);
                int[] second = multiples(i + 1);
                first[1] = -1;
                out(sum(first));
                out(sum(second));
                out(first == second);
                for (int k = 0; k < i; k++) {
                    int[] swapped = first;
                    first = second;
                    second = swapped;
                    first[k % 4] += second[(k + 1) % 4];
                }
                out(sum(first));
                out(sum(second));
                // Each new array is filled from the last one made at the same place.
                int[] state = {1, i, 2};
                for (int k = 0; k < i; k++) {
                    state = stepped(state);
                }
                out(sum(state));
                // Three generations are alive at once, and a fourth is kept from some earlier turn.
                int[] older = multiples(1);
                int[] old = multiples(2);
                int[] kept = null;
                for (int k = 0; k < i; k++) {
                    int[] fresh = new int[4];
                    fresh[k % 4] = sum(older) - sum(old);
                    if (k % 5 == 1) {
                        kept = fresh;
                    }
                    older = old;
                    old = fresh;
                }
                old[0]++;
                out(sum(older));
                out(sum(old));
                out(kept == null ? 0 : sum(kept));
                out(kept == old);
                for (int k = 0; k < i; k++) {
                    int[] copy = state.clone();
                    copy[k % 3] += state[(k + 1) % 3];
                    state = copy;
                }
                out(sum(state));
                int[] either = i % 2 == 0 ? new int[2] : first;
                either[1] = 99;
                out(sum(either));
                out(sum(first));
                out(either.length);
            }
        });
    }

    @Test
    void scratchAndHostArraysMerge() {
        Twins.agree(16, () -> new Probe() {
            final int[] host = sample(16);
            final int[] table = sample(5);

            @Override
            protected void item(int i) {
                int[] scratch = new int[16];
                int[] target = i % 2 == 0 ? scratch : host;
                target[i] += 5;
                out(scratch[i]);
                out(host[i]);
                out(target == host);
                out(sum(longer(multiples(i), table)));
                int[] state = table;
                for (int k = 0; k < i % 4; k++) {
                    state = stepped(state);
                }
                out(sum(state));
            }
        });
    }

    @Test
    void scratchArraysOfSeveralDimensions() {
        Twins.agree(12, () -> new Probe() {
            @Override
            protected void item(int i) {
                int[][] grid = new int[3][4];
                for (int k = 0; k < 20; k++) {
                    grid[(k + i) % 3][k % 4] += k;
                }
                int[] row = grid[i % 3];
                row[0] = -1;
                out(sum(grid[0]));
                out(sum(grid[1]));
                out(sum(grid[2]));
                out(grid.length);
                out(row.length);
                int[][] steps = {{0, 1}, {1, 0, i}, {-1}};
                for (int[] step : steps) {
                    out(sum(step));
                }
                float[][][] cube = new float[2][2][2];
                cube[i & 1][i >> 1 & 1][i >> 2 & 1] = i;
                out(cube[1][0][1]);
            }
        });
    }

    private static final class Window extends Probe {
        int width = 3;
        int[] weights = sample(4);

        @Override
        protected void item(int i) {
            int[] window = new int[2 * width + 1];
            int[] copy = weights.clone();
            long[] same = new long[weights.length];
            for (int k = 0; k < 30; k++) {
                window[(i + k * k) % window.length] += k;
                same[k % same.length] += copy[(i + k) % copy.length]++;
            }
            out(sum(window));
            out(window.length);
            out(sum(copy));
            out(sum(weights));
            out(same[i % same.length]);
        }
    }

    @Test
    void scratchLengthsKnownAtLaunch() {
        Twins.of(Window::new).agree(20)
                .change(probe -> probe.width = 40).change(probe -> probe.weights = sample(9)).agree(20)
                .change(probe -> probe.width = 0).agree(20);
    }

    private static int largest(int first, int... rest) {
        for (int value : rest) {
            first = Math.max(first, value);
        }
        return first + rest.length;
    }

    @Test
    void copyFillCloneAndVarargs() {
        Twins.agree(36, () -> new Probe() {
            final int[] table = sample(8);
            final int[] rows = sample(36 * 8);

            @Override
            protected void item(int i) {
                int[] scratch = new int[8];
                System.arraycopy(table, 0, scratch, 0, 8);
                int[] copy = scratch.clone();
                System.arraycopy(scratch, i % 6, scratch, i / 6, 3);
                Arrays.fill(copy, i / 6, 6, i);
                out(sum(scratch));
                out(sum(copy));
                out(sum(Arrays.copyOf(copy, 3)));
                out(sum(Arrays.copyOf(copy, 10)));
                System.arraycopy(rows, i * 8 + i % 6, rows, i * 8 + i / 6, 3);
                System.arraycopy(scratch, 8, rows, rows.length, 0);
                Arrays.fill(rows, i * 8 + 7, i * 8 + 8, -i);
                double[] reals = new double[3];
                byte[] bytes = new byte[3];
                Arrays.fill(reals, -0d);
                Arrays.fill(bytes, 1, 3, (byte) -i);
                System.arraycopy(new double[] {i, 0.5}, 0, reals, 1, i % 3);
                out(reals[i % 3]);
                out(bytes.clone()[i % 3]);
                out(largest(i));
                out(largest(i, 7));
                out(largest(3, i, 20, -i));
                out(largest(i * 30, table));
            }
        });
    }

    @Test
    void hostArraysOfSeveralDimensions() {
        Twins.agree(6, () -> new Probe() {
            final int[] shared = sample(3);
            final int[][] jagged = {sample(1), null, shared, {}, shared, sample(7)};
            final double[][] grid = new double[6][5];
            final byte[][][] cube = new byte[6][2][3];

            @Override
            protected void item(int i) {
                int[] row = jagged[i];
                out(row == null ? -1 : sum(row));
                out(row == shared);
                out(row == jagged[2]);
                out(grid[i].length);
                out(cube[0][1].length);
                for (int k = 0; k < grid[i].length; k++) {
                    grid[i][k] += i * 0.5 + k;
                    cube[i][k % 2][k % 3] -= (byte) k;
                }
                for (byte[] line : cube[i]) {
                    out(line[1]);
                }
            }
        });
    }

    private static final class RowCopies extends Probe {
        final int[][] rows = {{1}, {2, 3, 4}, {}, {5, 6}};

        @Override
        protected void item(int i) {
            int[] copy = rows[i & 3].clone();
            int[] sums = new int[rows[i & 3].length + 1];
            for (int k = 0; k < copy.length; k++) {
                sums[k + 1] = sums[k] + copy[k]++;
            }
            out(sums[copy.length]);
        }
    }

    @Test
    void scratchArraysAsLongAsAJaggedRow() {
        Twins.of(RowCopies::new).agree(9).change(probe -> probe.rows[2] = new int[] {9, 8, 7, 6, 5, 4, 3}).agree(9);
    }

    @Test
    void arraycopyWithinAScratchArrayOfRows() {
        Twins.agree(12, () -> new Probe() {
            @Override
            protected void item(int i) {
                int[][] rows = {{i}, {1, 2}, {3}, {4, 5, 6}};
                System.arraycopy(rows, i % 2, rows, i % 3, 2);
                for (int[] row : rows) {
                    out(row[row.length - 1]);
                }
            }
        });
    }
}
