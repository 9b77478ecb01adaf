package dev.bytelift.samples.spark;

import dev.bytelift.spark.SparkParallel;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaDoubleRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** A Spark job: follows the logistic map at many growth rates. It is chaotic, so one wrong bit would show. */
public final class Orbits {
    private static final int STEPS = 500;
    private static final int PARTITIONS = 8;
    private static final int RATES_PER_PARTITION = 70_000;

    private Orbits() {
    }

    public static double follow(double rate) {
        double population = 0.5;
        for (int step = 0; step < STEPS; step++) {
            population = rate * population * (1 - population);
        }
        return population;
    }

    /** Rates from 3 up to 4, in partitions of different lengths. */
    public static JavaDoubleRDD rates(JavaSparkContext spark) {
        return spark.parallelize(IntStream.range(0, PARTITIONS).boxed().toList(), PARTITIONS)
                .flatMapToDouble(part -> IntStream.range(0, RATES_PER_PARTITION - 1000 * part)
                        .mapToDouble(i -> 3 + (part + (double) i / RATES_PER_PARTITION) / PARTITIONS).iterator());
    }

    public static JavaDoubleRDD populations(JavaSparkContext spark) {
        JavaDoubleRDD populations = SparkParallel.mapDoubles(rates(spark), Orbits::follow);
        return populations;
    }

    public static void main(String[] arguments) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("Orbits"))) {
            System.out.println("Mean population: " + populations(spark).mean());
        }
    }
}
