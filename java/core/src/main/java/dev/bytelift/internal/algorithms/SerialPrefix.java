package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGroupId;

/** A {@link Prefix} in which one item walks each chunk. */
record SerialPrefix(Values array, int span, Operator operator, Values totals) implements LibraryKernel {
    void run() {
        int chunk = getGroupId();
        int first = chunk * span;
        int count = Math.min(span, array.length() - first);
        if (Prefix.phase() == Prefix.TOTALLING) {
            totals.set(chunk, sweep(array, first, count, false, false, 0));
        } else if (Prefix.phase() == Prefix.SCANNING) {
            sweep(array, first, count, true, chunk > 0, chunk > 0 ? totals.get(chunk - 1) : 0);
        } else if (chunk == 0) {
            sweep(totals, 0, totals.length(), true, false, 0);
        }
    }

    /** Returns the start of what follows. */
    private long sweep(Values elements, int first, int count, boolean writes, boolean hasStart, long start) {
        for (int block = 0; block < count; block += Prefix.BLOCK) {
            int blockEnd = Math.min(block + Prefix.BLOCK, count);
            long runStart = start;
            long blockTotal = 0;
            for (int run = block; run < blockEnd; run += Cells.RUN) {
                int at = Math.max(first + run, 0);
                long total = at <= elements.length() - Cells.RUN
                        ? run(elements, at, Cells.RUN, writes, hasStart, runStart)
                        : run(elements, at, blockEnd - run, writes, hasStart, runStart);
                if (writes) {
                    runStart = hasStart ? operator.apply(runStart, total) : total;
                }
                blockTotal = run > block ? operator.apply(blockTotal, total) : total;
                hasStart = true;
            }
            start = block > 0 || writes && first > 0 ? operator.apply(start, blockTotal) : blockTotal;
        }
        return start;
    }

    /** Returns the run's total. */
    private long run(Values elements, int first, int count, boolean writes, boolean hasStart, long start) {
        long total = elements.get(first);
        long running = writes && hasStart ? operator.apply(start, total) : total;
        if (writes) {
            elements.set(first, running);
        }
        for (int step = 1; step < count; step++) {
            long next = elements.get(first + step);
            total = operator.apply(total, next);
            if (writes) {
                running = operator.apply(running, next);
                elements.set(first + step, running);
            }
        }
        return total;
    }

    @Override
    public int scratchLength(Object candidate) {
        return candidate == totals.array() ? totals.length() : -1;
    }

    @Override
    public Class<?> delegateClass() {
        return operator.code();
    }
}
