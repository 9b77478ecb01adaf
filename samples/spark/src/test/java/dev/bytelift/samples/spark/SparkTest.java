package dev.bytelift.samples.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Profile;
import dev.bytelift.Profiler;
import java.io.IOException;
import java.io.Serializable;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two executor processes that have two OpenCL devices each. scripts/spark sets up the environment. */
class SparkTest {
    /** What one task saw, in its executor. */
    private record Task(long process, int address, List<Integer> devices, long translations, long builds,
            boolean jarWasShipped, ArrayList<Double> results) implements Serializable {
        static Iterator<Task> watch(Iterator<Double> partition) {
            ArrayList<Double> results = new ArrayList<>();
            try (Profiler profiler = Profiler.start()) {
                partition.forEachRemaining(results::add);
                List<Profile> launches = profiler.launches().stream().map(Profiler.Launch::profile).toList();
                return List.of(new Task(ProcessHandle.current().pid(),
                        Integer.parseInt(TaskContext.get().resourcesJMap().get("gpu").addresses()[0]),
                        launches.stream().map(launch -> launch.device().getIndex()).distinct().toList(),
                        launches.stream().filter(launch -> launch.translateNanos() > 0).count(),
                        launches.stream().filter(launch -> launch.buildNanos() > 0).count(),
                        Kernel.class.getClassLoader() != ClassLoader.getSystemClassLoader(), results)).iterator();
            }
        }
    }

    private static String jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    }

    private static SparkConf cluster(Path folder) throws IOException, URISyntaxException {
        // The second device, which is never the default.
        Path discovery = Files.writeString(folder.resolve("gpus"), """
                #!/bin/sh
                echo '{"name": "gpu", "addresses": ["1"]}'
                """);
        assertTrue(discovery.toFile().setExecutable(true));
        return new SparkConf().setAppName("test").setMaster("local-cluster[2,1,1024]")
                .setJars(new String[] {jarOf(Kernel.class), jarOf(Orbits.class), jarOf(SparkTest.class)})
                .set("spark.driver.host", "127.0.0.1").set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false").set("spark.master.rest.enabled", "false")
                .set("spark.local.dir", folder.toString()).set("spark.task.maxFailures", "1")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1").set("spark.cores.max", "2")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "200s")
                .set("spark.worker.resource.gpu.discoveryScript", discovery.toString())
                .set("spark.worker.resource.gpu.amount", "1").set("spark.executor.resource.gpu.amount", "1")
                .set("spark.task.resource.gpu.amount", "1")
                .set("spark.executor.extraJavaOptions", "-Dbytelift.fallback=false -XX:TieredStopAtLevel=1");
    }

    @Test
    @Timeout(400)
    void executorsGiveTheAnswerOfPlainSparkOnTheirAssignedDevices(@TempDir Path folder) throws Exception {
        try (JavaSparkContext spark = new JavaSparkContext(cluster(folder))) {
            List<Task> tasks = Orbits.populations(spark).mapPartitions(Task::watch).collect();
            List<Double> expected = Orbits.rates(spark).map(Orbits::follow).collect();
            assertEquals(532_000, expected.size());
            assertTrue(expected.equals(tasks.stream().flatMap(task -> task.results().stream()).toList()));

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
                assertEquals(List.of(task.address()), task.devices());
                assertTrue(task.jarWasShipped(), "Bytelift was on the executor's class path already");
            }
        }
    }

    @Test
    void outsideATaskThereIsTheDefaultAndABadAddressIsNamed() {
        assertSame(Device.getDefault(), TaskDevice.current());
        assertTrue(assertThrows(IllegalStateException.class, () -> TaskDevice.at("7")).getMessage().contains("GPU 7"));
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
