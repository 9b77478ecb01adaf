package checked;

import dev.bytelift.Parallel;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/** Has a kernel that translates, and one that only a launch can decide. */
public final class Cubes {
    private Cubes() {
    }

    static void each(int size, IntConsumer body) {
        Parallel.forEach(size, body);
    }

    public static void map(int[] values, IntUnaryOperator function) {
        each(values.length, i -> values[i] = function.applyAsInt(values[i]));
    }

    public static void main(String[] arguments) {
        int[] cubes = new int[4];
        each(cubes.length, i -> cubes[i] = i * i * i);
        System.out.println(Arrays.toString(cubes));
    }
}
