package dev.bytelift.samples.spark;

import static org.apache.spark.sql.functions.col;

import dev.bytelift.spark.SparkParallel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A Spark job over the columns of a Dataset: what is left of each loan after its monthly payments. */
public final class Loans {
    private Loans() {
    }

    /** The interest is rounded to whole cents each month, so no closed formula gives this. */
    public static double balance(double amount, double rate, long months) {
        for (long month = 0; month < months; month++) {
            amount += Math.rint(amount * rate / 12 * 100) / 100 - 50;
        }
        return amount;
    }

    public static Dataset<Row> withBalances(Dataset<Row> loans) {
        Dataset<Row> balances = SparkParallel.withDoubleColumn(loans, "balance",
                row -> balance(row.getDouble(0), row.getDouble(1), row.getLong(2)),
                col("amount"), col("rate"), col("months"));
        return balances;
    }

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().appName("Loans").getOrCreate();
        withBalances(spark.range(1_000_000)
                .selectExpr("20000 + id % 5000 as amount", "id % 90 / 1000 as rate", "id % 360 as months")).show();
        spark.stop();
    }
}
