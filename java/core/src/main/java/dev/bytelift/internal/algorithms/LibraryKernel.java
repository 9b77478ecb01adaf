package dev.bytelift.internal.algorithms;

import dev.bytelift.internal.host.Delegating;
import dev.bytelift.internal.launch.ArrayRoles;

/**
 * A kernel of this package.
 *
 * <p>Those with barriers keep them out of branches, and choose a phase by the length of a loop. Their indices are
 * written so that intervals prove them. Both let the translator keep the barriers as they are written.
 */
interface LibraryKernel extends Delegating, ArrayRoles {
    @Override
    default int scratchLength(Object array) {
        return -1;
    }

    @Override
    default Class<?> delegateClass() {
        return getClass();
    }
}
