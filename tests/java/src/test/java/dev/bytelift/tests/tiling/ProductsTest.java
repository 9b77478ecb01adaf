package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.tiling.Variants.reals;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Loops that share loads along both axes are tiled however they are written, at sizes that no tile divides. */
class ProductsTest {
    private static final int M = 67;
    private static final int N = 75;
    private static final int K = 37;

    @RegisterExtension
    final Variants variants = new Variants();
    private final float[] a = reals(M * K);
    private final float[] b = reals(K * N + 3);
    private final float[] c = reals(M * N + 99);

    private void assertTiled() {
        variants.assertSomeSourceHas(Variants.AS_ON_GPU ? "local \\w+ \\w+Tile\\["
                : "(unaligned_\\w+\\*\\)\\(|vload\\d+\\(0, )b");
    }

    @Test
    void theLargestTilesWithAnyNumberOfIterations() {
        int side = 131;
        float[] wide = reals(side * side);
        float[] out = reals(side * side);
        class Product extends Kernel {
            int count;

            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                for (int k = 0; k < count; k++) {
                    out[y * side + x] += wide[y * side + k] * wide[k * side + x];
                }
            }
        }
        Product product = new Product();
        for (int count : new int[] {K, 16, 0, 5, -1, side}) {
            product.count = count;
            variants.assertAgree(product, Range.create2D(side, side), out);
        }
        variants.assertSomeSourceHas(Variants.AS_ON_GPU ? "local float \\w+\\[\\d{4}\\]" : "float(8|16)");
    }

    @Test
    void oneIdDividedIntoRowAndColumnBehindAGuard() {
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int id = getGlobalId();
                if (id >= M * N) {
                    return;
                }
                int row = id / N;
                int column = id - row * N;
                float sum = 0;
                for (int k = 0; k < K; k++) {
                    sum += a[row * K + k] * b[k * N + column];
                }
                c[id] += sum;
            }
        }, Range.create(5120, 256), c);
        assertTiled();
    }

    @Test
    void rowsAlongTheFirstIdWithRunningIndices() {
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int row = getGlobalId(0);
                int column = getGlobalId(1);
                if (row < M && column <= N - 1) {
                    float sum = 0;
                    int left = row * K;
                    for (int k = 0, top = column; k < K; k++, top += N) {
                        sum += a[left++] * b[top];
                    }
                    c[row * N + column] += sum;
                }
            }
        }, Range.create2D(80, 80, 16, 16), c);
        assertTiled();
    }

    @Test
    void otherTypesAndOperationsCountingDown() {
        byte[] codes = new byte[N * K];
        double[][] weights = new double[M][K];
        for (int at = 0; at < codes.length; at++) {
            codes[at] = (byte) (at * 31);
            weights[at % M][at % K] = at * 0.3;
        }
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                double least = 1e9;
                for (int k = K - 1; k >= 0; k -= 2) {
                    least = Math.min(least + k, weights[y][k] + codes[x * K + k]);
                }
                c[y * N + x] += (float) least;
            }
        }, Range.create2D(N, M), c);
        variants.assertSomeSourceHas(Variants.AS_ON_GPU ? "local char" : "double(8|16)");
    }

    @Test
    void anOutputThatIsAlsoAnInputAndAnIndexThatFails() {
        float[] both = reals(M * N + M * K);
        class Product extends Kernel {
            final float[] in = both;
            final float[] out = both;
            int skew;

            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                for (int k = 0; k < K; k++) {
                    out[y * N + x] += in[M * N + y * K + k] * b[k * N + x + skew * (x * y / ((N - 1) * (M - 1)))];
                }
            }
        }
        Product product = new Product();
        variants.assertAgree(product, Range.create2D(N, M), both);
        product.skew = 4;
        variants.assertFailAlike(product, Range.create2D(N, M));
    }

    @Test
    void allPairsWithAnyNumberOfOthers() {
        class Pairs extends Kernel {
            int count;

            @Override
            public void run() {
                int i = getGlobalId();
                float sum = 0;
                for (int j = 1; j < count; j++) {
                    float gap = a[j] - a[i];
                    sum += b[j - 1] * (1 / (float) Math.sqrt(gap * gap + 0.01f));
                }
                c[i] += sum;
            }
        }
        Pairs pairs = new Pairs();
        for (int count : new int[] {301, 257, 7}) {
            pairs.count = count;
            variants.assertAgree(pairs, Range.create(601), c);
        }
        variants.assertSomeSourceHas(Variants.AS_ON_GPU ? "aTile\\[256\\]" : "float(8|16)");
    }

    @Test
    void rowsThatChangeAndThatDoNotDivideTheRange() {
        class Table extends Kernel {
            int width;

            @Override
            public void run() {
                c[getGlobalId()] += a[getGlobalId() / width] * b[getGlobalId() % width];
            }
        }
        Table table = new Table();
        for (int width : new int[] {N, M, 100, 3, 335}) {
            table.width = width;
            variants.assertAgree(table, Range.create(M * N), c);
        }
    }
}
