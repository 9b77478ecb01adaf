package dev.bytelift.internal.threads;

/** Runs only the items whose bits are set. To a barrier, the others have returned. */
final class MarkedItems extends ItemLoop {
    private final ItemLoop loop;
    private final int[] marks;

    MarkedItems(ItemLoop loop, int[] marks) {
        this.loop = loop;
        this.marks = marks;
    }

    @Override
    void run(Object receiver, Object[] startValues, Position position) throws Throwable {
        long row = (long) position.globalId(2) * position.globalSize(1) + position.globalId(1);
        long first = row * position.globalSize(0);
        long end = first + position.rowEnd();
        for (long item = next(first + position.globalId(0), end); item < end; item = next(item + 1, end)) {
            int column = (int) (item - first);
            position.moveTo(column);
            position.endRowAt(column + 1);
            loop.run(receiver, startValues, position);
            // A barrier has given the rest of the group threads of their own.
            if (position.rowEnd() != column + 1) {
                return;
            }
        }
    }

    /** The first marked item from {@code from} on, or any number from {@code end} on. */
    private long next(long from, long end) {
        long item = from;
        while (item < end) {
            int bit = (int) (item % Integer.SIZE);
            int rest = marks[(int) (item / Integer.SIZE)] >>> bit;
            if (rest != 0) {
                return item + Integer.numberOfTrailingZeros(rest);
            }
            item += Integer.SIZE - bit;
        }
        return item;
    }
}
