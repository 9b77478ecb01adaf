package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGroupId;
import static dev.bytelift.internal.threads.WorkItem.getNumGroups;
import static dev.bytelift.internal.threads.WorkItem.getPassId;

/** A {@link Reduction} in which one item walks each span. It keeps one finished subtree of each height. */
record SerialReduction(int size, int span, long identity, Source source, Operator operator, Values partials,
        long[] total) implements LibraryKernel {
    private static final int HEIGHTS = 32;
    private static final int LEAF_HEIGHT = 3;
    private static final int LEAF = 1 << LEAF_HEIGHT;

    void run() {
        int chunk = getGroupId();
        long[] subtrees = new long[HEIGHTS];
        int count = 0;
        if (getPassId() == 0) {
            count = pushSpan(subtrees, chunk * span);
        } else if (chunk == 0) {
            for (int index = 0; index < partials.length(); index++) {
                push(subtrees, index, 0, partials.get(index));
            }
            count = partials.length();
        }
        if (count > 0) {
            long result = join(subtrees, count);
            if (getPassId() == 0 && getNumGroups() > 1) {
                partials.set(chunk, result);
            } else {
                total[0] = operator.apply(identity, result);
            }
        }
    }

    private int pushSpan(long[] subtrees, int first) {
        int count = Math.min(span, size - first);
        int end = Math.min(first + count, size);
        for (int index = first; index <= end - LEAF; index += LEAF) {
            push(subtrees, index - first, LEAF_HEIGHT, operator.apply(four(index), four(index + 4)));
        }
        for (int index = Math.max(first + (count & -LEAF), 0); index < end; index++) {
            push(subtrees, index - first, 0, source.get(index));
        }
        return count;
    }

    private long four(int first) {
        return operator.apply(operator.apply(source.get(first), source.get(first + 1)),
                operator.apply(source.get(first + 2), source.get(first + 3)));
    }

    /** Like adding one to a binary counter: each carry joins two subtrees. */
    private void push(long[] subtrees, int position, int height, long value) {
        while ((position >> height & 1) != 0) {
            value = operator.apply(subtrees[height & HEIGHTS - 1], value);
            height++;
        }
        subtrees[height & HEIGHTS - 1] = value;
    }

    private long join(long[] subtrees, int count) {
        long result = subtrees[Integer.numberOfTrailingZeros(count) & HEIGHTS - 1];
        for (int rest = count & count - 1; rest != 0; rest &= rest - 1) {
            result = operator.apply(subtrees[Integer.numberOfTrailingZeros(rest) & HEIGHTS - 1], result);
        }
        return result;
    }

    @Override
    public int scratchLength(Object array) {
        return array == partials.array() ? partials.length() : -1;
    }

    @Override
    public boolean overwrites(Object candidate) {
        return candidate == total;
    }

    @Override
    public Class<?> delegateClass() {
        return Reduction.codeOf(source, operator);
    }
}
