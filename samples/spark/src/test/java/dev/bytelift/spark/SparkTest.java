package dev.bytelift.spark;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Profile;
import dev.bytelift.Profiler;
import dev.bytelift.samples.spark.Loans;
import dev.bytelift.samples.spark.Orbits;
import java.io.IOException;
import java.io.Serializable;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two executor processes that see two played GPUs each, and this one, which has no driver. See scripts/spark. */
@Timeout(400)
class SparkTest {
    /** Spark assigns GPU 0, which nvidia-smi knows by the UUID of this device. It is never the default. */
    private static final int ASSIGNED = 1;
    private static final int BATCH = 1 << 16;
    /** When the running task asked for the first element of its second batch. An executor has one task at a time. */
    private static long secondReadNanos;

    /** What one task saw, in its executor. */
    private record Task(long process, List<Integer> devices, long translations, long builds, boolean overlapped,
            boolean jarWasShipped, double[] results) implements Serializable {
        static Iterator<Task> watch(Iterator<Double> partition) {
            try (Profiler profiler = Profiler.start()) {
                List<Double> results = new ArrayList<>();
                partition.forEachRemaining(results::add);
                List<Profile> launches = profiler.launches().stream().map(Profiler.Launch::profile).toList();
                Profiler.Launch first = profiler.launches().get(0);
                return List.of(new Task(ProcessHandle.current().pid(),
                        Stream.concat(Stream.of(SparkParallel.taskDevice()), launches.stream().map(Profile::device))
                                .map(Device::getIndex).distinct().toList(),
                        launches.stream().filter(launch -> launch.translateNanos() > 0).count(),
                        launches.stream().filter(launch -> launch.buildNanos() > 0).count(),
                        secondReadNanos > first.startNanos()
                                && secondReadNanos < first.startNanos() + first.durationNanos(),
                        Kernel.class.getClassLoader() != ClassLoader.getSystemClassLoader(),
                        results.stream().mapToDouble(Double::doubleValue).toArray())).iterator();
            }
        }
    }

    private static Iterator<Double> noteSecondRead(Iterator<Double> partition) {
        return new Iterator<>() {
            private int count;

            @Override
            public boolean hasNext() {
                return partition.hasNext();
            }

            @Override
            public Double next() {
                secondReadNanos = count++ == BATCH ? System.nanoTime() : secondReadNanos;
                return partition.next();
            }
        };
    }

    private static String jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    }

    private static String script(Path file, String... lines) throws IOException {
        Files.writeString(file, "#!/bin/sh\nprintf '%s\\n' '" + String.join("' '", lines) + "'\n");
        assertTrue(file.toFile().setExecutable(true));
        return file.toString();
    }

    private static SparkConf onLoopback(String master, Path folder) {
        return new SparkConf().setAppName("test").setMaster(master)
                .set("spark.driver.host", "127.0.0.1").set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false").set("spark.master.rest.enabled", "false")
                .set("spark.local.dir", folder.toString()).set("spark.task.maxFailures", "1")
                .set("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
    }

    private static SparkConf cluster(Path folder) throws IOException, URISyntaxException {
        String discovery = script(folder.resolve("gpus"), "{\"name\": \"gpu\", \"addresses\": [\"0\"]}");
        script(folder.resolve("nvidia-smi"), "0, GPU-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1, 00000000:80:00.0",
                "1, GPU-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0, 00000000:90:00.0");
        Path layer = Path.of(System.getProperty("bytelift.test.build"), "cmake/tests/runtime",
                "libbytelift_test_layer.so");
        return onLoopback("local-cluster[2,1,1024]", folder)
                .setJars(new String[] {jarOf(Kernel.class), jarOf(SparkParallel.class), jarOf(Orbits.class),
                    jarOf(SparkTest.class)})
                .set("spark.scheduler.minRegisteredResourcesRatio", "1").set("spark.cores.max", "2")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "200s")
                .set("spark.worker.resource.gpu.discoveryScript", discovery)
                .set("spark.worker.resource.gpu.amount", "1").set("spark.executor.resource.gpu.amount", "1")
                .set("spark.task.resource.gpu.amount", "1")
                .setExecutorEnv("PATH", folder + ":" + System.getenv("PATH"))
                .setExecutorEnv("OCL_ICD_VENDORS", "pocl.icd").setExecutorEnv("POCL_DEVICES", "pthread pthread")
                .setExecutorEnv("OPENCL_LAYERS", layer.toString())
                .setExecutorEnv("BYTELIFT_TEST_LAYER", "playGpu=1,cards=1")
                .set("spark.executor.extraJavaOptions",
                        "-Dbytelift.fallback=false -Dbytelift.device=0 -Dbytelift.tuning=false");
    }

    @Test
    void executorsGiveTheAnswerOfPlainSparkOnTheirAssignedDevices(@TempDir Path folder) throws Exception {
        try (JavaSparkContext spark = new JavaSparkContext(cluster(folder))) {
            List<Task> tasks = SparkParallel
                    .mapDoubles(Orbits.rates(spark).mapPartitions(SparkTest::noteSecondRead), Orbits::follow)
                    .mapPartitions(Task::watch).collect();
            double[] expected = Orbits.rates(spark).map(Orbits::follow)
                    .mapPartitions(SparkTest::packed).collect().stream().flatMapToDouble(Arrays::stream).toArray();
            assertEquals(532_000, expected.length);
            assertTrue(Arrays.equals(expected,
                    tasks.stream().flatMapToDouble(task -> Arrays.stream(task.results())).toArray()));

            Map<Long, List<Task>> executors = tasks.stream().collect(Collectors.groupingBy(Task::process));
            assertEquals(2, executors.size());
            assertFalse(executors.containsKey(ProcessHandle.current().pid()));
            for (List<Task> own : executors.values()) {
                assertEquals(1, own.stream().mapToLong(Task::translations).sum(), "translations in one executor");
                assertEquals(1, own.stream().mapToLong(Task::builds).sum(), "builds in one executor");
                assertListensOnLoopbackAlone(own.get(0).process());
            }
            assertListensOnLoopbackAlone(ProcessHandle.current().pid());
            for (Task task : tasks) {
                assertEquals(List.of(ASSIGNED), task.devices());
                assertTrue(task.jarWasShipped(), "Bytelift was on the executor's class path already");
            }
            assertTrue(tasks.stream().anyMatch(Task::overlapped), "no task read while its device worked");
            assertComputesColumns(spark);
        }
    }

    private static Iterator<double[]> packed(Iterator<Double> partition) {
        List<Double> values = new ArrayList<>();
        partition.forEachRemaining(values::add);
        return List.of(values.stream().mapToDouble(Double::doubleValue).toArray()).iterator();
    }

    /** With batches of 8, one of which has only nulls. */
    private static void assertComputesColumns(JavaSparkContext context) {
        SparkSession spark = SparkSession.builder().sparkContext(context.sc()).getOrCreate();
        spark.conf().set("spark.bytelift.batchSize", 8);
        // Compiling the queries would take seconds.
        spark.conf().set("spark.sql.codegen.wholeStage", false);
        spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
        List<Row> rows = IntStream.range(0, 43).mapToObj(i -> RowFactory.create("loan " + i, Long.MAX_VALUE - i,
                i % 5 == 0 || i / 8 == 2 ? null : Integer.valueOf(9000 + i), i / 700f, (short) (3 * i))).toList();
        Dataset<Row> loans = spark.createDataFrame(context.parallelize(rows, 1), new StructType()
                .add("name", DataTypes.StringType).add("id", DataTypes.LongType).add("amount", DataTypes.IntegerType)
                .add("rate", DataTypes.FloatType).add("months", DataTypes.ShortType));
        Dataset<Row> computed =
                SparkParallel.withLongColumn(Loans.withBalances(loans), "id", row -> row.getLong(0) - 1, col("id"));
        assertEquals(List.of("name", "id", "amount", "rate", "months", "balance"), List.of(computed.columns()));
        assertEquals(rows.stream().map(row -> RowFactory.create(row.get(0), row.getLong(1) - 1, row.get(2), row.get(3),
                row.get(4), row.isNullAt(2) ? null : Loans.balance(row.getInt(2), row.getFloat(3), row.getShort(4))))
                .toList(), computed.collectAsList());

        assertFailsWith(ClassCastException.class, "input 0 has floats or doubles",
                SparkParallel.withLongColumn(loans, "wrong", row -> row.getLong(0), col("rate"))::collectAsList);
        assertContains("name has the type string", assertThrows(IllegalArgumentException.class,
                () -> SparkParallel.withLongColumn(loans, "wrong", row -> 0, col("name"))));
        spark.conf().set("spark.bytelift.batchSize", 0);
        assertContains("batchSize must be from 1",
                assertThrows(IllegalArgumentException.class, () -> Loans.withBalances(loans)));
    }

    @Test
    void withoutADriverJvmThreadsGiveTheAnswerOrTheException(@TempDir Path folder) {
        assertEquals(List.of(), Device.all());
        try (JavaSparkContext spark =
                new JavaSparkContext(onLoopback("local", folder).set("spark.bytelift.batchSize", "3"))) {
            // Partitions that are empty, and that end within a batch and with one.
            JavaRDD<Long> numbers = spark.parallelize(List.of(0, 1, 3, 6, 10), 5)
                    .flatMap(count -> LongStream.range(0, count).iterator());
            assertEquals(numbers.map(x -> Long.MAX_VALUE / (x + 1)).collect(),
                    SparkParallel.mapLongs(numbers, x -> Long.MAX_VALUE / (x + 1)).collect());
            JavaRDD<Long> failing = SparkParallel.mapLongs(numbers, x -> 1 / (x - 7));
            assertFailsWith(ArithmeticException.class, "by zero", failing::collect);
            assertFailsWith(ArithmeticException.class, "by zero", failing.mapPartitions(SparkTest::readOn)::collect);
            assertFailsWith(NullPointerException.class, "holds a null",
                    SparkParallel.mapLongs(numbers.map(x -> x == 4 ? null : x), x -> x)::collect);
        }
    }

    private static Iterator<Long> readOn(Iterator<Long> partition) {
        try {
            partition.forEachRemaining(Long::longValue);
        } catch (ArithmeticException e) {
            return List.of(partition.next()).iterator();
        }
        return partition;
    }

    @Test
    void anAssignedGpuWithoutADriverMeansJvmThreadsUnlessFallingBackIsOff() {
        assertSame(Device.jvm(), SparkParallel.taskDevice());
        assertSame(Device.jvm(), TaskDevice.at("7"));
        System.setProperty("bytelift.fallback", "false");
        try {
            assertContains("GPU 7", assertThrows(DeviceException.class, () -> TaskDevice.at("7")));
        } finally {
            System.clearProperty("bytelift.fallback");
        }
    }

    private static void assertFailsWith(Class<? extends Throwable> type, String message, Runnable job) {
        assertContains(message, assertInstanceOf(type, assertThrows(SparkException.class, job::run).getCause()));
    }

    private static void assertContains(String part, Throwable failure) {
        assertTrue(failure.getMessage().contains(part), failure::toString);
    }

    /** The JVM runs with IPv4 alone or maps to it, so a loopback address ends the same way in both tables. */
    private static void assertListensOnLoopbackAlone(long process) throws IOException {
        List<String> sockets = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process + "/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    sockets.add(Files.readSymbolicLink(descriptor).toString());
                } catch (IOException closedMeanwhile) {
                    continue;
                }
            }
        }
        List<String> listening = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            (Files.exists(table) ? Files.readAllLines(table) : List.<String>of()).stream()
                    .map(line -> line.strip().split("\\s+"))
                    .filter(row -> row[3].equals("0A") && sockets.contains("socket:[" + row[9] + "]"))
                    .forEach(row -> listening.add(row[1]));
        }
        assertFalse(listening.isEmpty());
        assertTrue(listening.stream().allMatch(address -> address.contains("0100007F:")), listening::toString);
    }
}
