package dev.bytelift.internal.host;

import dev.bytelift.internal.Throwables;
import java.util.stream.IntStream;

/** Shares a long loop over the host's objects among the cores. */
final class Chunks {
    /** A chunk takes some tens of microseconds, which is what waking a thread costs. */
    private static final int CHUNK = 1 << 15;

    /** Its callers use no lambdas, because linking those would slow a program's first launch. */
    interface Work {
        boolean run(int from, int to) throws Throwable;
    }

    private Chunks() {
    }

    /** Returns whether {@code work} returns true for every chunk. It may stop at the first that does not. */
    static boolean all(int from, int to, Work work) {
        int chunks = (to - from) / CHUNK;
        if (chunks < 2) {
            return run(work, from, to);
        }
        return IntStream.range(0, chunks).parallel().allMatch(
                chunk -> run(work, from + chunk * CHUNK, chunk == chunks - 1 ? to : from + (chunk + 1) * CHUNK));
    }

    private static boolean run(Work work, int from, int to) {
        try {
            return work.run(from, to);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }
}
