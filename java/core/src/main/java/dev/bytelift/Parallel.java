package dev.bytelift;

import dev.bytelift.internal.ForEach;
import dev.bytelift.internal.launch.Engine;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * Parallel loops on the default device.
 *
 * <pre>{@code
 * Parallel.forEach(n, i -> c[i] = a[i] + b[i]);
 * }</pre>
 *
 * <p>A loop is a {@link Kernel} in implicit mode, with the same transfers, exceptions and fallback. Its iterations are
 * unordered, and it returns when all are done.
 */
public final class Parallel {
    /** The body of a loop over a rectangle. */
    @FunctionalInterface
    public interface Body2D {
        /**
         * Runs one iteration.
         *
         * @param x the column
         * @param y the row
         */
        void accept(int x, int y);
    }

    private Parallel() {
    }

    /**
     * Runs {@code body} for each index from 0 up to {@code size}.
     *
     * @param size the number of iterations, 0 or more
     * @param body takes the index
     */
    public static void forEach(int size, IntConsumer body) {
        launch(new ForEach.Line(Objects.requireNonNull(body, "body")), Range.create(size));
    }

    /**
     * Runs {@code body} for each point of a rectangle. Memory is fastest when neighbours in x touch neighbouring
     * elements.
     *
     * @param width the number of columns, 0 or more
     * @param height the number of rows, 0 or more
     * @param body takes the column and the row
     */
    public static void forEach(int width, int height, Body2D body) {
        launch(new ForEach.Rectangle(Objects.requireNonNull(body, "body")), Range.create2D(width, height));
    }

    private static void launch(ForEach loop, Range range) {
        new Engine().execute(loop, "run", range, 1);
    }
}
