package dev.bytelift.tests.runtime;

import java.util.List;
import java.util.function.Supplier;

/** An array that no kernel refers to. */
final class HiddenArrays {
    static boolean wasRarelyUsedClassInitialized;
    private static List<int[]> arrays;

    private HiddenArrays() {
    }

    static int[] renew(int size) {
        arrays = List.of(new int[size]);
        return arrays.get(0);
    }

    static final class Reader {
        /** Leaves -10 in the element's place. */
        static int take(int index) {
            Supplier<int[]> source = () -> index < 0 ? RarelyUsed.TABLE : arrays.get(0);
            int value = source.get()[index];
            source.get()[index] = -10;
            return value;
        }
    }

    private static final class RarelyUsed {
        static final int[] TABLE = {};

        static {
            wasRarelyUsedClassInitialized = true;
        }
    }
}
