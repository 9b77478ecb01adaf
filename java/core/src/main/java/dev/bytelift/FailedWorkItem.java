package dev.bytelift;

import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/**
 * Says which work item threw. It is never thrown itself: it is a suppressed exception of the one that the kernel threw.
 */
public final class FailedWorkItem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int[] globalId;
    private final int pass;

    /**
     * Describes a work item.
     *
     * @param globalId its id in up to three dimensions
     * @param pass the pass that it ran in
     */
    public FailedWorkItem(int[] globalId, int pass) {
        super(null, null, false, false);
        this.globalId = Arrays.copyOf(globalId, 3);
        this.pass = pass;
    }

    /** Returns the work item that threw {@code failure}, or nothing if no kernel did. A future's wrapper will do. */
    public static Optional<FailedWorkItem> of(Throwable failure) {
        for (Throwable suppressed : failure.getSuppressed()) {
            if (suppressed instanceof FailedWorkItem item) {
                return Optional.of(item);
            }
        }
        boolean isWrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        return isWrapper && failure.getCause() != null ? of(failure.getCause()) : Optional.empty();
    }

    /** Returns the work item's id in the first dimension. */
    public int getGlobalId() {
        return globalId[0];
    }

    /** Returns the work item's id in dimension 0, 1 or 2. */
    public int getGlobalId(int dimension) {
        return globalId[dimension];
    }

    /** Returns the pass, counted from 0. */
    public int getPassId() {
        return pass;
    }

    @Override
    public String getMessage() {
        return "work item (" + globalId[0] + ", " + globalId[1] + ", " + globalId[2] + ") in pass " + pass;
    }
}
