package dev.bytelift.spark;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.launch.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BinaryOperator;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * The results for one partition. Two batches take turns: while the device has one, the task hands on the other's
 * results and fills it again.
 *
 * @param <T> an element
 */
final class Batches<T> implements Iterator<T> {
    private static final String SIZE_SETTING = "spark.bytelift.batchSize";
    private static final int USUAL_SIZE = 1 << 16;
    private static final int LARGEST_SIZE = 1 << 24;

    private final Iterator<T> partition;
    private final Layout<T> layout;
    private final boolean[] isFloating;
    private final Formula formula;
    private final int size;
    /** Null for the default one, so that a launch warns if there is none. */
    private final Device device = TaskDevice.assigned();
    private Batch finished = new Batch();
    private Batch running = new Batch();
    /** A reader that catches it and reads on must not get results that were never computed. */
    private Throwable failure;

    Batches(Iterator<T> partition, Layout<T> layout, Formula formula, int size) {
        this.partition = partition;
        this.layout = layout;
        isFloating = layout.isFloating();
        this.formula = formula;
        this.size = size;
        // A task may be killed, or want only its first results.
        TaskCompletionListener stop = task -> {
            finished.launch.cancel(false);
            running.launch.cancel(false);
        };
        TaskContext.get().addTaskCompletionListener(stop);
    }

    /** {@code settings} takes a key and its default. */
    static int size(BinaryOperator<String> settings) {
        String text = settings.apply(SIZE_SETTING, String.valueOf(USUAL_SIZE));
        int size = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (size < 1 || size > LARGEST_SIZE) {
            throw new IllegalArgumentException(SIZE_SETTING + " must be from 1 to " + LARGEST_SIZE + ", not " + text);
        }
        return size;
    }

    @Override
    public boolean hasNext() {
        try {
            while (failure == null && !finished.hasNext() && (running.hasNext() || partition.hasNext())) {
                Batch refilled = finished;
                refilled.readAndStart();
                finished = running;
                running = refilled;
                finished.launch.get();
            }
        } catch (ExecutionException e) {
            failure = e.getCause();
        } catch (Throwable thrown) {
            failure = thrown;
        }
        if (failure != null) {
            throw Throwables.rethrow(failure);
        }
        return finished.hasNext();
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return finished.next();
    }

    private final class Batch {
        private final List<T> elements = new ArrayList<>();
        private long[] inputs;
        private long[] results;
        private CompletableFuture<Void> launch = CompletableFuture.completedFuture(null);
        private int nextElement;
        private int nextResult;

        void readAndStart() {
            elements.clear();
            nextElement = 0;
            nextResult = 0;
            int count = 0;
            while (elements.size() < size && partition.hasNext()) {
                T element = partition.next();
                elements.add(element);
                if (layout.hasInputs(element)) {
                    store(element, count++);
                }
            }
            if (count > 0) {
                boolean isOnJvm = (device == null ? Device.getDefault() : device) == Device.jvm();
                Range range = Range.create(isOnJvm ? count : pad(count));
                launch = Engine.CALLS.executeAsync(new BatchKernel(formula, isFloating, inputs, results), "run",
                        device == null ? range : range.on(device), 1);
            }
        }

        /** A device may build a program for each new size. Copies of a real row throw nothing that it would not. */
        private int pad(int count) {
            for (int first = 0; first < inputs.length; first += size) {
                Arrays.fill(inputs, first + count, first + size, inputs[first]);
            }
            return size;
        }

        private void store(T element, int index) {
            if (inputs == null) {
                inputs = new long[isFloating.length * size];
                results = new long[size];
            }
            for (int input = 0; input < isFloating.length; input++) {
                inputs[input * size + index] = layout.input(element, input);
            }
        }

        boolean hasNext() {
            return nextElement < elements.size();
        }

        T next() {
            T element = elements.get(nextElement++);
            return layout.hasInputs(element) ? layout.withResult(element, results[nextResult++])
                    : layout.withoutResult(element);
        }
    }
}
