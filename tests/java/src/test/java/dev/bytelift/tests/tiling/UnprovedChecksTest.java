package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.tiling.Variants.reals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Checks that are moved, made branch-free or put in vectors still fail where the JVM does, and nowhere else. */
class UnprovedChecksTest {
    private static final int COUNT = 333;
    private static final Range ALL = Range.create(COUNT);

    @RegisterExtension
    final Variants variants = new Variants();
    private final float[] vector = reals(COUNT);
    private final float[] out = reals(COUNT);
    private final int[] starts = new int[COUNT + 1];
    private final int[] columns = new int[COUNT * 9];

    UnprovedChecksTest() {
        Arrays.setAll(starts, row -> row * 9 - (row % 4 == 1 ? 9 : row % 3));
        Arrays.setAll(columns, at -> at * 17 % COUNT);
    }

    @Test
    void aSparseProduct() {
        float[] values = reals(columns.length);
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int row = getGlobalId();
                float sum = 0;
                for (int k = starts[row]; k < starts[row + 1]; k++) {
                    sum += values[k] * vector[columns[k]];
                }
                out[row] += sum;
            }
        };
        variants.assertAgree(kernel, ALL, out);
        for (int bad : new int[] {-1, COUNT, Integer.MIN_VALUE}) {
            columns[1234] = bad;
            variants.assertFailAlike(kernel, ALL);
        }
        columns[1234] = 0;
        starts[COUNT] = Integer.MAX_VALUE;
        variants.assertFailAlike(kernel, ALL);
        variants.assertSomeSourceHas("\\? vector\\[");
    }

    @Test
    void aStrideFromMemoryInALoopThatStores() {
        int[] strides = new int[COUNT];
        Arrays.setAll(strides, row -> row % 5 - 2);
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int row = getGlobalId();
                int stride = strides[row];
                for (int k = 16; k >= 0; k -= 2) {
                    out[row] = out[row] * 0.5f + vector[100 + k * stride];
                }
            }
        };
        variants.assertAgree(kernel, ALL, out);
        // The first and the last index are both 100.
        strides[COUNT - 2] = 1 << 28;
        variants.assertFailAlike(kernel, ALL);
    }

    @Test
    void aLoopOverBlocksKeepsNoCheckUnlessTheLastIsShort() {
        class Blocks extends Kernel {
            float[] x;
            float[] matrix;

            @Override
            public void run() {
                float sum = 0;
                for (int j = 0; j < x.length; j += 32) {
                    for (int k = 0; k < 32; k++) {
                        sum += matrix[getGlobalId() * x.length + j + k] * x[j + k];
                    }
                }
                out[getGlobalId()] = sum;
            }
        }
        Blocks blocks = new Blocks();
        blocks.x = reals(96);
        blocks.matrix = reals(COUNT * 96);
        variants.assertAgree(blocks, ALL, out);
        assertFalse(blocks.getOpenCLSource().contains("record_failure("));
        blocks.x = reals(95);
        variants.assertFailAlike(blocks, Range.create(1));
    }

    @Test
    void aChainOfIndices() {
        int[] next = new int[COUNT];
        Arrays.setAll(next, at -> (at * 7 + 1) % (COUNT - 1));
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int at = getGlobalId();
                for (int step = 0; step < 40; step++) {
                    at = next[at];
                }
                out[getGlobalId()] = at;
            }
        };
        variants.assertAgree(kernel, ALL, out);
        next[COUNT - 1] = 1 << 30;
        variants.assertFailAlike(kernel, ALL);
    }

    @Test
    void aLoadThatAnEarlierCheckProves() {
        float[][] jagged = {new float[COUNT], new float[COUNT + 1]};
        class Rows extends Kernel {
            int from;

            @Override
            public void run() {
                float sum = 0;
                for (int k = from; k < vector.length; k++) {
                    sum += jagged[getGlobalId()][k] * vector[k];
                }
                out[getGlobalId()] = sum;
            }
        }
        Rows rows = new Rows();
        rows.from = -300_000_000;
        variants.assertFailAlike(rows, Range.create(1));
    }

    @Test
    void aCheckBetweenTwoGuards() {
        class Between extends Kernel {
            int divisor;

            @Override
            public void run() {
                int i = getGlobalId();
                if (i < 599) {
                    return;
                }
                int step = 100 / divisor;
                if (i < COUNT) {
                    out[i] = step;
                }
            }
        }
        variants.assertFailAlike(new Between(), Range.create(600));
    }

    @Test
    void aSumThatWrapsBetweenTwoLanesBeforeItIsWidened() {
        class Wrapping extends Kernel {
            int seed = Integer.MAX_VALUE - 3;
            int offset;

            @Override
            public void run() {
                int i = getGlobalId();
                int j = seed + i + offset;
                out[i] = vector[Math.min(Math.max(j, 0), 9)] + (long) j;
            }
        }
        variants.assertAgree(new Wrapping(), ALL, out);
    }

    @Test
    void itemsOfTheTileBeforeDoNotFailOnWhatTheyStored() {
        Arrays.fill(out, 7);
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                int index = (int) out[i];
                out[i] = 1e6f + vector[index] + 1000 / (index - 1_000_000 >> 10);
            }
        }, ALL, out);
    }

    @Test
    void throwsAndZeroDivisorsInBranches() {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                int value = columns[i];
                for (int k = 0; k < i % 3; k++) {
                    if (value > COUNT) {
                        out[i] = k;
                        throw new IllegalStateException(value + " at " + i + " of " + getGlobalSize());
                    }
                    out[i] += 100 / (value + 1);
                }
            }
        };
        columns[3] = -1;
        variants.assertAgree(kernel, ALL, out);
        for (int bad : new int[] {-1, 5000}) {
            columns[COUNT - 2] = bad;
            variants.assertFailAlike(kernel, ALL);
        }
        variants.assertSomeSourceHas(Variants.AS_ON_GPU ? "record_failure" : "_pick\\(");
    }
}
