package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.tiling.Variants.reals;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Loops that read what an earlier iteration has stored. */
class RecurrencesTest {
    private static final int ROWS = 37;
    private static final int COLUMNS = 301;

    @RegisterExtension
    private final Variants variants = new Variants();
    private final float[] in = reals(ROWS * COLUMNS);
    private final float[] out = reals(ROWS * COLUMNS);

    @Test
    void aFilterOfSecondOrderIsFed() {
        class Filter extends Kernel {
            int end;

            @Override
            public void run() {
                int row = getGlobalId() * COLUMNS;
                for (int j = 2; j < end; j++) {
                    out[row + j] = 0.5f * out[row + j - 1] - 0.25f * out[row + j - 2] + in[row + j] / 3;
                }
            }
        }
        Filter filter = new Filter();
        for (int end : new int[] {COLUMNS, 3, 2, -1}) {
            filter.end = end;
            variants.assertAgree(filter, Range.create(ROWS), out);
        }
        variants.assertSomeSourceHas(Variants.AS_ON_GPU ? "barrier\\(" : "float(8|16)");
    }

    @Test
    void aStrideMayTurnOutToBeZero() {
        class Columns extends Kernel {
            int stride;

            @Override
            public void run() {
                int column = getGlobalId();
                for (int i = ROWS - 3; i >= 0; i--) {
                    out[i * stride + column] += out[(i + 1) * stride + column] - 0.5f * out[(i + 2) * stride + column];
                }
            }
        }
        Columns columns = new Columns();
        for (int stride : new int[] {COLUMNS, COLUMNS - 1, 0}) {
            columns.stride = stride;
            variants.assertAgree(columns, Range.create(COLUMNS - 1), out);
        }
    }

    @Test
    void aSecondStoreMayOverwriteTheElement() {
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int row = getGlobalId() * COLUMNS;
                for (int j = 1; j < COLUMNS; j++) {
                    out[row + j] += out[row + j - 1];
                    out[row + j / 2 * 2] *= 0.5f;
                }
            }
        }, Range.create(ROWS), out);
    }
}
