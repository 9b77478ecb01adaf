package dev.bytelift.spark;

import java.io.Serializable;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** Rows that have {@code kept} columns of their own and then the inputs, which the result replaces. */
record Rows(int kept, boolean[] isFloating, boolean isResultFloating) implements Layout<Row>, Serializable {
    private static final Set<DataType> FLOATING = Set.of(DataTypes.FloatType, DataTypes.DoubleType);
    private static final Set<DataType> INTEGRAL =
            Set.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

    static Dataset<Row> withColumn(Dataset<?> data, String name, boolean isFloating, Formula formula, Column[] inputs) {
        Objects.requireNonNull(name, "name");
        Dataset<Row> withInputs =
                data.select(Stream.concat(Stream.of(functions.col("*")), Stream.of(inputs)).toArray(Column[]::new));
        Rows layout = of(withInputs.schema().fields(), data.schema().length(), isFloating);
        int size = Batches.size(data.sparkSession().conf()::get);
        if ((long) size * layout.isFloating.length > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a batch of " + size + " rows with " + layout.isFloating.length
                    + " inputs is too large for an array; lower spark.bytelift.batchSize");
        }
        MapPartitionsFunction<Row, Row> compute = partition -> new Batches<>(partition, layout, formula, size);
        // Spark's own rules then decide which column the name replaces.
        String temporary = "bytelift-" + UUID.randomUUID();
        DataType type = isFloating ? DataTypes.DoubleType : DataTypes.LongType;
        return withInputs.mapPartitions(compute, Encoders.row(data.schema().add(temporary, type)))
                .withColumn(name, functions.col(temporary)).drop(temporary);
    }

    private static Rows of(StructField[] fields, int kept, boolean isResultFloating) {
        boolean[] isFloating = new boolean[fields.length - kept];
        for (int input = 0; input < isFloating.length; input++) {
            StructField field = fields[kept + input];
            isFloating[input] = FLOATING.contains(field.dataType());
            if (!isFloating[input] && !INTEGRAL.contains(field.dataType())) {
                throw new IllegalArgumentException("the input " + field.name() + " has the type "
                        + field.dataType().simpleString() + "; cast it to long or double");
            }
        }
        return new Rows(kept, isFloating, isResultFloating);
    }

    @Override
    public boolean hasInputs(Row row) {
        for (int input = 0; input < isFloating.length; input++) {
            if (row.isNullAt(kept + input)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long input(Row row, int position) {
        Number number = (Number) row.get(kept + position);
        return isFloating[position] ? Double.doubleToRawLongBits(number.doubleValue()) : number.longValue();
    }

    @Override
    public Row withResult(Row row, long bits) {
        // A conditional expression would widen the long.
        if (isResultFloating) {
            return with(row, Double.longBitsToDouble(bits));
        }
        return with(row, bits);
    }

    @Override
    public Row withoutResult(Row row) {
        return with(row, null);
    }

    private Row with(Row row, Number result) {
        Object[] values = new Object[kept + 1];
        for (int column = 0; column < kept; column++) {
            values[column] = row.get(column);
        }
        values[kept] = result;
        return RowFactory.create(values);
    }
}
