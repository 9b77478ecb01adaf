package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.WorkItem.getGlobalId;
import static dev.bytelift.internal.WorkItem.getGroupId;
import static dev.bytelift.internal.WorkItem.getLocalId;
import static dev.bytelift.internal.WorkItem.localBarrier;

import dev.bytelift.Device;
import dev.bytelift.Unchecked;

/** Each element is summed from left to right, as by the plain loop. */
public final class MatrixVectorProduct extends Job<Void> {
    private static final int ROWS = 16;
    private static final int COLUMNS = Cells.ITEMS;
    private static final int SERIAL_ROWS = 4;

    private final Column a;
    private final Column x;
    private final Column y;
    private final Operator times;
    private final Operator plus;

    public MatrixVectorProduct(Object a, Object x, Object y, int rows, int columns) {
        this.a = Column.of(a, "a");
        this.x = Column.of(x, "x");
        this.y = Column.of(y, "y");
        Sizes.requireCount("rows", rows);
        Sizes.requireCount("columns", columns);
        Sizes.requireShape("a", this.a, rows, columns);
        Sizes.requireShape("x", this.x, columns, 1);
        Sizes.requireShape("y", this.y, rows, 1);
        Sizes.requireDistinct("y", this.y, "a", this.a);
        Sizes.requireDistinct("y", this.y, "x", this.x);
        boolean isWide = this.a.isWide();
        times = isWide ? Operator.ofDoubles((p, q) -> p * q) : Operator.ofFloats((p, q) -> p * q);
        plus = isWide ? Operator.ofDoubles(Double::sum) : Operator.ofFloats(Float::sum);
    }

    @Override
    Launch serially(Device device) {
        return Launch.ofChunks(new Serial(a, x, y, times, plus), Sizes.parts(y.length(), SERIAL_ROWS), 1);
    }

    @Override
    Launch inGroups(Device device) {
        if (x.length() < COLUMNS / 4) {
            return Launch.ofItems(new ShortRows(a, x, y, times, plus), y.length());
        }
        return Launch.ofGroups(new InGroups(a, x, y, times, plus, Cells.of(a.isWide(), ROWS * (COLUMNS + 1))),
                Sizes.parts(y.length(), ROWS), 1);
    }

    /** Four rows at a time, because each addition of a row waits for the one before. */
    @Unchecked
    record Serial(Column a, Column x, Column y, Operator times, Operator plus) implements LibraryKernel {
        void run() {
            int columns = x.length();
            int first = getGroupId() * SERIAL_ROWS;
            int second = Math.min(first + 1, y.length() - 1);
            int third = Math.min(first + 2, y.length() - 1);
            int fourth = Math.min(first + 3, y.length() - 1);
            long firstSum = 0;
            long secondSum = 0;
            long thirdSum = 0;
            long fourthSum = 0;
            for (int column = 0; column < columns; column++) {
                long factor = x.get(column);
                firstSum = plus.apply(firstSum, times.apply(a.get(first * columns + column), factor));
                secondSum = plus.apply(secondSum, times.apply(a.get(second * columns + column), factor));
                thirdSum = plus.apply(thirdSum, times.apply(a.get(third * columns + column), factor));
                fourthSum = plus.apply(fourthSum, times.apply(a.get(fourth * columns + column), factor));
            }
            y.set(first, firstSum);
            y.set(second, secondSum);
            y.set(third, thirdSum);
            y.set(fourth, fourthSum);
        }

        @Override
        public Class<?> delegateClass() {
            return times.code();
        }
    }

    record ShortRows(Column a, Column x, Column y, Operator times, Operator plus) implements LibraryKernel {
        void run() {
            int row = getGlobalId();
            long sum = 0;
            for (int column = 0; column < x.length(); column++) {
                sum = plus.apply(sum, times.apply(a.get(row * x.length() + column), x.get(column)));
            }
            y.set(row, sum);
        }
    }

    /** The whole group reads and multiplies a stretch of its rows, and then one item for each row adds it up. */
    @Unchecked
    record InGroups(Column a, Column x, Column y, Operator times, Operator plus, Cells cells)
            implements LibraryKernel {
        private static final int STRIDE = COLUMNS + 1;

        void run() {
            int item = getLocalId();
            int top = getGroupId() * ROWS;
            int height = Math.min(ROWS, y.length() - top);
            int columns = x.length();
            long sum = 0;
            for (int left = 0, rest = columns; rest > 0; left += COLUMNS, rest -= COLUMNS) {
                int width = Math.min(rest, COLUMNS);
                int column = left + Math.min(item, width - 1);
                long factor = x.get(column);
                for (int row = 0; row < ROWS; row++) {
                    long element = a.get((top + Math.min(row, height - 1)) * columns + column);
                    cells.set(row * STRIDE + item, times.apply(element, factor));
                }
                localBarrier();
                if (item < height) {
                    for (int step = 0; step < width; step++) {
                        sum = plus.apply(sum, cells.get(item * STRIDE + step));
                    }
                }
                localBarrier();
            }
            if (item < height) {
                y.set(top + item, sum);
            }
        }
    }
}
