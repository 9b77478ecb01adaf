package dev.bytelift.internal.algorithms;

import dev.bytelift.Range;
import dev.bytelift.internal.host.Delegating;
import dev.bytelift.internal.launch.LaunchOptions;

/**
 * A kernel of this package, with its range and passes. The kernel is a record with a method {@code run}.
 *
 * @param before null, or a launch that prepares this one's arrays and may be repeated without harm
 */
record Launch(Delegating kernel, Range range, int passes, LaunchOptions options, Launch before) {
    static final String ENTRY = "run";

    Launch(LibraryKernel kernel, Range range, int passes) {
        this(kernel, range, passes, LaunchOptions.ofBuiltIn(kernel), null);
    }

    /** For a plain loop that should be specialised on its sizes, as the user's own would be. */
    static Launch likeUserCode(Delegating kernel, Range range) {
        return new Launch(kernel, range, 1, LaunchOptions.ofUserCode(true), null);
    }

    Launch withKernel(Delegating copy) {
        return new Launch(copy, range, passes, options, before);
    }

    Launch after(Launch first) {
        return new Launch(kernel, range, passes, options, first);
    }

    static Launch ofGroups(LibraryKernel kernel, Group group, int groups, int passes) {
        return new Launch(kernel, Range.create(groups * group.items(), group.items()), passes);
    }

    /** Each chunk is a group of one item, which a core takes whole and which is never put into a vector. */
    static Launch ofChunks(LibraryKernel kernel, int chunks, int passes) {
        return new Launch(kernel, Range.create(chunks, 1), passes);
    }

    static Launch ofItems(LibraryKernel kernel, int items) {
        return new Launch(kernel, Range.create(items), 1);
    }
}
