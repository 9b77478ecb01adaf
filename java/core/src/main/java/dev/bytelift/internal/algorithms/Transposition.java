package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.WorkItem.getGroupId;
import static dev.bytelift.internal.WorkItem.getLocalId;
import static dev.bytelift.internal.WorkItem.localBarrier;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.Unchecked;

/** Transposes a row-major matrix by square tiles, so that both its reads and its writes use whole cache lines. */
public final class Transposition extends Job<Void> {
    private static final int SERIAL_SIDE = 32;
    private static final int GROUP_SIDE = 64;
    /** Below this many rows or columns, most of a tile would be empty. */
    private static final int LEAST_TILED_SIDE = 16;

    private final Column a;
    private final Column out;
    private final int rows;
    private final int columns;

    public Transposition(Object a, Object out, int rows, int columns) {
        this.a = Column.of(a, "a");
        this.out = Column.of(out, "out");
        this.rows = rows;
        this.columns = columns;
        Sizes.requireCount("rows", rows);
        Sizes.requireCount("columns", columns);
        Sizes.requireShape("a", this.a, rows, columns);
        Sizes.requireShape("out", this.out, columns, rows);
        Sizes.requireDistinct("a", this.a, "out", this.out);
    }

    @Override
    Launch serially(Device device) {
        if (Math.min(rows, columns) < LEAST_TILED_SIDE) {
            return new Loop(new Thin(a, out, rows, columns), a.length()).serially(device);
        }
        Range tiles = Range.create2D(Sizes.parts(columns, SERIAL_SIDE), Sizes.parts(rows, SERIAL_SIDE), 1, 1);
        return new Launch(new Serial(a, out, rows, columns), tiles, 1);
    }

    @Override
    Launch inGroups(Device device) {
        if (Math.min(rows, columns) < LEAST_TILED_SIDE) {
            return null;
        }
        int across = Sizes.parts(columns, GROUP_SIDE);
        return Launch.ofGroups(new InGroups(a, out, rows, columns, across,
                Cells.of(a.isWide(), GROUP_SIDE * (GROUP_SIDE + 1))), across * Sizes.parts(rows, GROUP_SIDE), 1);
    }

    @Unchecked
    record Serial(Column a, Column out, int rows, int columns) implements LibraryKernel {
        void run() {
            int left = getGroupId(0) * SERIAL_SIDE;
            int top = getGroupId(1) * SERIAL_SIDE;
            int width = Math.min(SERIAL_SIDE, columns - left);
            int height = Math.min(SERIAL_SIDE, rows - top);
            // Rows that are a power of two apart would evict each other, so each is walked only once.
            Column tile = a.blank(SERIAL_SIDE * SERIAL_SIDE);
            for (int y = 0; y < height; y++) {
                for (int x = 0; x < width; x++) {
                    tile.set(y * SERIAL_SIDE + x, a.get((top + y) * columns + left + x));
                }
            }
            for (int x = 0; x < width; x++) {
                for (int y = 0; y < height; y++) {
                    out.set((left + x) * rows + top + y, tile.get(y * SERIAL_SIDE + x));
                }
            }
        }

        @Override
        public boolean overwrites(Object candidate) {
            return candidate == out.array();
        }

        @Override
        public Class<?> delegateClass() {
            return a.getClass();
        }
    }

    record Thin(Column a, Column out, int rows, int columns) implements Loop.Step {
        @Override
        public void take(int index) {
            out.set(index, a.get(index % rows * columns + index / rows));
        }

        @Override
        public Class<?> code() {
            return a.getClass();
        }
    }

    /** The rows of the cells are one longer than the tile's, so that a column lies in all memory banks. */
    @Unchecked
    record InGroups(Column a, Column out, int rows, int columns, int across, Cells cells) implements LibraryKernel {
        private static final int LINES = Cells.ITEMS / GROUP_SIDE;
        private static final int STRIDE = GROUP_SIDE + 1;

        void run() {
            int left = getGroupId() % across * GROUP_SIDE;
            int top = getGroupId() / across * GROUP_SIDE;
            int width = Math.min(GROUP_SIDE, columns - left);
            int height = Math.min(GROUP_SIDE, rows - top);
            int x = getLocalId() % GROUP_SIDE;
            int y = getLocalId() / GROUP_SIDE;
            // An edge tile reads its last row and column again, so that no branch holds the loads back.
            int column = left + Math.min(x, width - 1);
            for (int step = 0; step < GROUP_SIDE; step += LINES) {
                cells.set((y + step) * STRIDE + x, a.get((top + Math.min(y + step, height - 1)) * columns + column));
            }
            localBarrier();
            for (int step = 0; step < GROUP_SIDE; step += LINES) {
                long bits = cells.get(x * STRIDE + y + step);
                if (x < height && y + step < width) {
                    out.set((left + y + step) * rows + top + x, bits);
                }
            }
        }

        @Override
        public boolean overwrites(Object candidate) {
            return candidate == out.array();
        }
    }
}
