package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGlobalId;
import static dev.bytelift.internal.threads.WorkItem.getGroupId;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.Unchecked;

/** Transposes a row-major matrix. On a CPU an item takes a square tile, so that it uses whole cache lines. */
public final class Transposition extends Job<Void> {
    private static final int SERIAL_SIDE = 32;
    /** Below this many rows or columns, most of a tile would be empty. */
    private static final int LEAST_TILED_SIDE = 16;

    private final Values a;
    private final Values out;
    private final int rows;
    private final int columns;

    public Transposition(Object a, Object out, int rows, int columns) {
        this.a = Values.of(a, "a");
        this.out = Values.of(out, "out");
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
            return inGroups(device);
        }
        Range tiles = Range.create2D(Sizes.parts(columns, SERIAL_SIDE), Sizes.parts(rows, SERIAL_SIDE), 1, 1);
        return new Launch(new Serial(a, out, rows, columns), tiles, 1);
    }

    @Override
    Launch inGroups(Device device) {
        return new Launch(new Element(a, out, rows, columns), Range.create2D(rows, columns), 1);
    }

    @Unchecked
    record Serial(Values a, Values out, int rows, int columns) implements LibraryKernel {
        void run() {
            int left = getGroupId(0) * SERIAL_SIDE;
            int top = getGroupId(1) * SERIAL_SIDE;
            int width = Math.min(SERIAL_SIDE, columns - left);
            int height = Math.min(SERIAL_SIDE, rows - top);
            // Rows that are a power of two apart would evict each other, so each is walked only once.
            Values tile = a.blank(SERIAL_SIDE * SERIAL_SIDE);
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

    record Element(Values a, Values out, int rows, int columns) implements LibraryKernel {
        void run() {
            int row = getGlobalId(0);
            int column = getGlobalId(1);
            out.set(column * rows + row, a.get(row * columns + column));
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
}
