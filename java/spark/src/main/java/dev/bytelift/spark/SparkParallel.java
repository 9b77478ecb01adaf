package dev.bytelift.spark;

import dev.bytelift.Device;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.apache.spark.api.java.JavaDoubleRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaRDDLike;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Puts Spark's data through a Java function, on the device of each task.
 *
 * <pre>{@code
 * JavaDoubleRDD roots = SparkParallel.mapDoubles(numbers, x -> Math.sqrt(x * x + 1));
 * Dataset<Row> priced = SparkParallel.withDoubleColumn(orders, "total",
 *         row -> row.getLong(0) * row.getDouble(1), col("count"), col("price"));
 * }</pre>
 *
 * <p>A task reads one batch while the device works on the one before. The results keep their order. If the function
 * throws for any element of a batch, the task fails with that exception. It may be called more than once for an
 * element. Spark's setting {@code spark.bytelift.batchSize} is the number of elements in a batch.
 */
public final class SparkParallel {
    /** A function of a double, which Spark can send to its executors. */
    @FunctionalInterface
    public interface DoubleOperator extends DoubleUnaryOperator, Serializable {
    }

    /** A function of a long, which Spark can send to its executors. */
    @FunctionalInterface
    public interface LongOperator extends LongUnaryOperator, Serializable {
    }

    /** Computes a double from the inputs of one row. */
    @FunctionalInterface
    public interface RowToDouble extends ToDoubleFunction<NumericRow>, Serializable {
    }

    /** Computes a long from the inputs of one row. */
    @FunctionalInterface
    public interface RowToLong extends ToLongFunction<NumericRow>, Serializable {
    }

    private SparkParallel() {
    }

    /** {@return the function of each number; a null among them fails its task} */
    public static JavaDoubleRDD mapDoubles(JavaRDDLike<Double, ?> numbers, DoubleOperator function) {
        Formula formula = new Formula(function,
                row -> Double.doubleToRawLongBits(function.applyAsDouble(Double.longBitsToDouble(row.bits(0)))));
        int size = Batches.size(numbers.context().getConf()::get);
        return numbers.mapPartitionsToDouble(partition -> new Batches<>(partition, Layout.DOUBLES, formula, size));
    }

    /** {@return the function of each number; a null among them fails its task} */
    public static JavaRDD<Long> mapLongs(JavaRDDLike<Long, ?> numbers, LongOperator function) {
        Formula formula = new Formula(function, row -> function.applyAsLong(row.bits(0)));
        int size = Batches.size(numbers.context().getConf()::get);
        return numbers.mapPartitions(partition -> new Batches<>(partition, Layout.LONGS, formula, size));
    }

    /**
     * Adds a column of doubles, or replaces the one of that name, as {@link Dataset#withColumn} does. Where an input is
     * null, so is the result, and the function is not called.
     *
     * @param data the rows
     * @param name the new column's
     * @param function takes the inputs by their position, from 0
     * @param inputs columns or expressions of bytes, shorts, ints, longs, floats or doubles
     * @return the rows with the new column
     * @throws IllegalArgumentException if an input has another type
     */
    public static Dataset<Row> withDoubleColumn(Dataset<?> data, String name, RowToDouble function, Column... inputs) {
        Formula formula = new Formula(function, row -> Double.doubleToRawLongBits(function.applyAsDouble(row)));
        return Rows.withColumn(data, name, true, formula, inputs);
    }

    /** {@return the rows with a column of longs, as in {@link #withDoubleColumn}} */
    public static Dataset<Row> withLongColumn(Dataset<?> data, String name, RowToLong function, Column... inputs) {
        return Rows.withColumn(data, name, false, new Formula(function, function), inputs);
    }

    /**
     * {@return the GPU that Spark has assigned to the calling task, for kernels of your own} Without an assignment it
     * is the default device. If OpenCL does not see that GPU, it is a CPU device or JVM threads, after one warning.
     *
     * @throws dev.bytelift.DeviceException instead of that warning, if {@code bytelift.fallback} is off
     */
    public static Device taskDevice() {
        return Objects.requireNonNullElseGet(TaskDevice.assigned(), Device::getDefault);
    }
}
