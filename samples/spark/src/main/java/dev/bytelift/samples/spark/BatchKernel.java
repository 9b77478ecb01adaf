package dev.bytelift.samples.spark;

import dev.bytelift.Kernel;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaDoubleRDD;

/**
 * Maps the numbers of a partition through a function, a batch at a time. Each task makes its own kernel. Compiled code
 * belongs to the classes, so all tasks of an executor share it.
 */
public final class BatchKernel extends Kernel {
    /** Spark sends it to the executors, and Bytelift translates it there. */
    public interface Formula extends DoubleUnaryOperator, Serializable {
    }

    /** Short batches run at full length too, so that an executor needs one program, not one for each size. */
    private static final int BATCH = 1 << 16;

    private final Formula formula;
    private final double[] values = new double[BATCH];

    private BatchKernel(Formula formula) {
        this.formula = formula;
        setDevice(TaskDevice.current());
    }

    /** Like {@code numbers.mapToDouble(formula)}, on each task's device. */
    public static JavaDoubleRDD map(JavaDoubleRDD numbers, Formula formula) {
        return numbers.mapPartitionsToDouble(partition -> {
            BatchKernel kernel = new BatchKernel(formula);
            return Stream.generate(() -> kernel.nextBatch(partition)).takeWhile(Objects::nonNull)
                    .flatMapToDouble(Arrays::stream).iterator();
        });
    }

    @Override
    public void run() {
        values[getGlobalId()] = formula.applyAsDouble(values[getGlobalId()]);
    }

    /** Null at the end of the partition. */
    private double[] nextBatch(Iterator<Double> partition) {
        int count = 0;
        while (count < BATCH && partition.hasNext()) {
            values[count++] = partition.next();
        }
        if (count == 0) {
            return null;
        }
        // A real value, so that the padding throws nothing that the data would not.
        Arrays.fill(values, count, BATCH, values[0]);
        execute(BATCH);
        return Arrays.copyOf(values, count);
    }
}
