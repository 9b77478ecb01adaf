package dev.bytelift.internal.algorithms;

import dev.bytelift.Range;
import dev.bytelift.internal.host.Delegating;

/** A kernel of this package, with its range and passes. The kernel is a record with a method {@code run}. */
record Launch(Delegating kernel, Range range, int passes) {
    static final String ENTRY = "run";

    static Launch ofGroups(Delegating kernel, Group group, int groups, int passes) {
        return new Launch(kernel, Range.create(groups * group.items(), group.items()), passes);
    }

    /** Each chunk is a group of one item, which a core takes whole and which is never put into a vector. */
    static Launch ofChunks(Delegating kernel, int chunks, int passes) {
        return new Launch(kernel, Range.create(chunks, 1), passes);
    }

    static Launch ofItems(Delegating kernel, int items) {
        return new Launch(kernel, Range.create(items), 1);
    }
}
