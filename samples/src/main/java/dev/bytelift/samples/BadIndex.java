package dev.bytelift.samples;

import dev.bytelift.FailedWorkItem;
import dev.bytelift.Parallel;

/** A bad index on the device comes out of execute as the exception that the JVM would throw. */
public final class BadIndex {
    private BadIndex() {
    }

    public static void main(String[] arguments) {
        int[] squares = {0, 1, 4, 9};
        int[] values = {3, 1, 4, 2};
        try {
            Parallel.forEach(values.length, i -> values[i] = squares[values[i]]);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
            System.out.println("at " + e.getStackTrace()[0]);
            FailedWorkItem.of(e).ifPresent(item -> System.out.println("in work item " + item.getGlobalId()));
        }
    }
}
