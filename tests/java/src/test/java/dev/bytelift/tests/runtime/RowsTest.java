package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.filled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Atomics;
import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrays of arrays keep their meaning on the device. */
class RowsTest {
    /** Adds 1 to every element, one work item per row. */
    private static final class IncrementRows extends Kernel {
        private final int[][] rows;

        IncrementRows(int[][] rows) {
            this.rows = rows;
        }

        @Override
        public void run() {
            int[] row = rows[getGlobalId()];
            for (int column = 0; row != null && column < row.length; column++) {
                Atomics.add(row, column, 1);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jaggedNullEmptyAndSharedRows(boolean explicit) {
        int[] shared = {10, 20};
        int[][] rows = {{1, 2, 3}, null, shared, {}, shared, {7}};
        IncrementRows kernel = new IncrementRows(rows);
        kernel.setExplicit(explicit);
        kernel.put(rows).execute(rows.length).execute(rows.length).get(rows);
        assertArrayEquals(new int[][] {{3, 4, 5}, null, {14, 24}, {}, {14, 24}, {9}}, rows);
    }

    @Test
    void aRowIsTheSameMemoryAsThePlainArray() {
        int[][] rows = {new int[100], new int[100], new int[100]};
        IncrementRows all = new IncrementRows(rows);
        all.setExplicit(true);
        Increment one = new Increment(rows[1]).explicit();
        all.execute(3);
        assertMoved(0, 0, () -> one.execute(100));
        all.execute(3);
        one.execute(100);
        assertFilled(0, rows[1]);
        assertMoved(0, 400, () -> one.get(rows[1]));
        assertFilled(4, rows[1]);
        assertMoved(0, 800, () -> all.get(rows));
        assertFilled(2, rows[0]);
        assertFilled(2, rows[2]);
    }

    @Test
    void anImplicitMatrixKernelSeesResultsLeftInOneRow() {
        int[][] rows = {new int[100], new int[100]};
        new Increment(rows[1]).explicit().execute(100);
        new IncrementRows(rows).execute(2);
        assertFilled(1, rows[0]);
        assertFilled(2, rows[1]);
    }

    @Test
    void reorderedAndReplacedRowsKeepTheirResults() {
        int[] first = new int[100];
        int[] second = filled(100, 10);
        int[][] rows = {first, second};
        IncrementRows kernel = new IncrementRows(rows);
        kernel.setExplicit(true);
        kernel.execute(2);
        rows[0] = second;
        rows[1] = filled(100, 20);
        kernel.execute(2).get(rows).get(first);
        assertFilled(1, first);
        assertFilled(12, second);
        assertFilled(21, rows[1]);
    }

    @Test
    void aRangeOfRowsMovesAlone() {
        int[][] rows = new int[4][100];
        IncrementRows kernel = new IncrementRows(rows);
        kernel.setExplicit(true);
        kernel.execute(4);
        Arrays.fill(rows[3], 30);
        assertMoved(400, 800, () -> kernel.put(rows, 3, 1).get(rows, 1, 2));
        assertArrayEquals(new int[] {0, 1, 1, 30}, Arrays.stream(rows).mapToInt(row -> row[0]).toArray());
    }

    @Test
    @SuppressWarnings("try")
    void aScopeKeepsACubeAndAJaggedMatrix() {
        int[][][] cube = new int[5][6][7];
        int[][] jagged = {null, {1}};
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                cube[getGlobalId(2)][getGlobalId(1)][getGlobalId(0)] += getGlobalId(2);
            }
        };
        try (DeviceScope scope = DeviceScope.keep(cube, (Object) jagged)) {
            kernel.execute(Range.create3D(7, 6, 5));
            assertMoved(0, 0, () -> kernel.execute(Range.create3D(7, 6, 5)));
            new IncrementRows(jagged).execute(2);
            assertEquals(1, jagged[1][0]);
        }
        assertEquals(2, jagged[1][0]);
        for (int layer = 0; layer < 5; layer++) {
            assertFilled(2 * layer, Arrays.stream(cube[layer]).flatMapToInt(Arrays::stream).toArray());
        }
    }

    @Test
    void manySmallRows() {
        int[][] rows = new int[50_000][];
        Arrays.setAll(rows, row -> filled(row % 60, row));
        new IncrementRows(rows).execute(rows.length);
        for (int row = 0; row < rows.length; row++) {
            assertFilled(row + 1, rows[row]);
        }
    }

    @Test
    @Tag("once")
    void moreThanTwoGibibytesInAll() {
        assumeTrue(Device.getDefault().getMaxMemAllocSize() > Huge.ROWS * (long) Huge.COLUMNS, "needs a larger device");
        new ChildJvm(Huge.class).with("-Xmx3g").run();
    }

    static final class Huge extends Kernel {
        static final int ROWS = 9;
        static final int COLUMNS = 250_000_000;

        private final byte[][] slabs = new byte[ROWS][COLUMNS];

        public static void main(String[] arguments) {
            Huge kernel = new Huge();
            for (int row = 0; row < ROWS; row++) {
                kernel.slabs[row][0] = (byte) row;
            }
            kernel.execute(ROWS);
            for (int row = 0; row < ROWS; row++) {
                assertEquals(row + 1, kernel.slabs[row][COLUMNS - 1]);
            }
        }

        @Override
        public void run() {
            byte[] slab = slabs[getGlobalId()];
            slab[COLUMNS - 1] = (byte) (slab[0] + 1);
        }
    }
}
