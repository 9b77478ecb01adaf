package consumer;

import dev.bytelift.Kernel;
import java.util.Arrays;

/** Uses both jars. */
public final class Squares extends Kernel {
    private final int[] values = new int[4];

    static int square(int value) {
        return value * value;
    }

    @Override
    public void run() {
        values[getGlobalId()] = square(getGlobalId());
    }

    public static void main(String[] arguments) {
        Squares squares = new Squares();
        int[] values = squares.values;
        squares.execute(values.length);
        com.aparapi.Kernel increment = new com.aparapi.Kernel() {
            @Override
            public void run() {
                values[getGlobalId()]++;
            }
        };
        increment.execute(values.length);
        System.out.println(Arrays.toString(values) + (increment.isRunningCL() ? " on a device" : ""));
    }
}
