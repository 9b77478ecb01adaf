package dev.bytelift.internal;

import dev.bytelift.FailedWorkItem;

/** Passes a kernel's exception on as it is. */
public final class Throwables {
    private Throwables() {
    }

    /** Throws {@code failure} even if it is checked. Write {@code throw rethrow(failure)}. */
    public static RuntimeException rethrow(Throwable failure) {
        return Throwables.<RuntimeException>throwAs(failure);
    }

    /** Names the work item that threw, unless {@code failure} was thrown before and so names one already. */
    public static void attach(Throwable failure, FailedWorkItem item) {
        if (FailedWorkItem.of(failure).isEmpty()) {
            failure.addSuppressed(item);
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T throwAs(Throwable failure) throws T {
        throw (T) failure;
    }
}
