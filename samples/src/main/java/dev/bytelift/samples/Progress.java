package dev.bytelift.samples;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs the passes of a kernel and shows how far they have come. */
final class Progress {
    private static final int WIDTH = 40;

    private Progress() {
    }

    static void execute(Kernel kernel, Range range, int passes) {
        CompletableFuture<Boolean> done = kernel.executeAsync(range, passes).thenApply(nothing -> true);
        while (!done.copy().completeOnTimeout(false, 100, TimeUnit.MILLISECONDS).join()) {
            show(Math.min(kernel.getCompletedPasses(), passes - 1), passes);
        }
        show(passes, passes);
    }

    private static void show(int done, int all) {
        int filled = WIDTH * done / all;
        System.err.print("\r[" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + 100 * done / all + "%"
                + (done == all ? System.lineSeparator() : ""));
    }
}
