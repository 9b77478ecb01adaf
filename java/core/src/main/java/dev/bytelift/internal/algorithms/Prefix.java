package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getNumGroups;
import static dev.bytelift.internal.threads.WorkItem.getPassId;

import dev.bytelift.Device;

/**
 * An inclusive scan in place. The array is cut into chunks, those into blocks of 256 and those into runs of 16, by its
 * length alone. A part's total is that of its own parts from left to right. A part starts from its left neighbour's
 * start combined with that neighbour's total.
 *
 * <p>The phases find the chunks' totals, scan these as one more chunk, and scan each chunk from its start.
 */
public final class Prefix extends Job<Void> {
    static final int TOTALLING = 0;
    static final int SCANNING_TOTALS = 1;
    static final int SCANNING = 2;
    static final int BLOCK = Cells.RUN * Cells.RUN;

    private static final int MOST_CHUNKS = 4096;

    private final Values array;
    private final Operator operator;
    private final int span;
    private final int chunks;

    public Prefix(Object array, Operator operator) {
        this.array = Values.of(array, "array");
        this.operator = operator;
        span = Sizes.span(this.array.length(), MOST_CHUNKS, Cells.TILE);
        chunks = Sizes.parts(this.array.length(), span);
    }

    /** A lone chunk needs only the last phase. */
    static int phase() {
        return getNumGroups() == 1 ? SCANNING : getPassId();
    }

    @Override
    Launch serially(Device device) {
        return Launch.ofChunks(new SerialPrefix(array, span, operator, array.blank(chunks)), chunks, passes());
    }

    @Override
    Launch inGroups(Device device) {
        Group group = Group.fitting(device, Cells.bytes(array.isWide(), GroupPrefix.cellsOf(Group.FULL)));
        return Launch.ofGroups(new GroupPrefix(array, span, operator, array.blank(chunks), group,
                Cells.of(array.isWide(), GroupPrefix.cellsOf(group))), group, chunks, passes());
    }

    private int passes() {
        return chunks > 1 ? SCANNING + 1 : 1;
    }
}
