package dev.bytelift.bench;

import dev.bytelift.Device;
import dev.bytelift.bench.workloads.Catalogue;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs each contender in a JVM of its own, so that none meets another's signal handlers, garbage or locked pages. */
final class Contest {
    private static final int FIRST_RUNS = 3;
    private static final Path LAYER = Options.BUILD.resolve("cmake/tests/runtime/libbytelift_test_layer.so");

    private final Options options;
    private final Device device;
    private final Set<String> remarks = new HashSet<>();

    Contest(Options options, Device device) {
        this.options = options;
        this.device = device;
    }

    Run run() throws IOException, InterruptedException {
        Map<String, Double> floors = options.quick() ? Map.of() : measureFloors();
        List<Result> results = new ArrayList<>();
        for (Contender contender : options.contenders()) {
            long start = System.nanoTime();
            Deque<String> waiting = new ArrayDeque<>(options.workloads().stream().filter(contender::enters).toList());
            boolean timeFirst = waiting.removeIf(Catalogue.FIRST::equals);
            while (!waiting.isEmpty()) {
                results.addAll(runInNewJvm(contender, waiting));
            }
            if (timeFirst) {
                results.add(measureFirst(contender));
            }
            System.err.printf("(%s, %.0f s)%n", contender.title, (System.nanoTime() - start) / 1e9);
        }
        results.removeIf(result -> result.figures().isEmpty() && result.error().isEmpty());
        results.sort(Comparator.comparingInt(result -> options.workloads().indexOf(result.workload())));
        return new Run(device.getName(), Runtime.version().toString(), floors, results);
    }

    /** The first run warms the caches on disk and does not count. */
    private Result measureFirst(Contender contender) throws IOException, InterruptedException {
        List<Result> runs = new ArrayList<>();
        for (int run = 0; run <= FIRST_RUNS; run++) {
            runs.addAll(runInNewJvm(contender, new ArrayDeque<>(List.of(Catalogue.FIRST))));
        }
        return runs.stream().filter(run -> !run.error().isEmpty()).findFirst().orElseGet(() -> runs.stream().skip(1)
                .sorted(Comparator.comparingDouble(run -> run.get(Result.Figure.MILLIS))).toList().get(FIRST_RUNS / 2));
    }

    /** Takes workloads from {@code waiting} until it is empty or the JVM has died. */
    private List<Result> runInNewJvm(Contender contender, Deque<String> waiting)
            throws IOException, InterruptedException {
        boolean isGpu = device.getType() == Device.Type.GPU;
        boolean gpuSizes = options.gpuSizes().orElse(isGpu);
        // A driver's compiler runs on the caller's stack.
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java",
                gpuSizes ? "-Xms4g" : "-Xms1g", gpuSizes ? "-Xmx7g" : "-Xmx1g", "-Xss64m",
                "--enable-native-access=ALL-UNNAMED", "-Dbytelift.fallback=false", "-Dcom.aparapi.logLevel=SEVERE"));
        command.addAll(contender.jvmOptions());
        command.addAll(options.jvmOptions());
        command.addAll(List.of("-cp", classPath(contender), Runner.class.getName(), contender.name(),
                device.getName(), String.valueOf(gpuSizes), String.valueOf(options.gpuFloors().orElse(isGpu)),
                String.valueOf(options.secondsOn(isGpu)), String.valueOf(options.warmUpOn(isGpu))));
        command.addAll(waiting);

        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        Path signalChaining = Path.of(System.getProperty("java.home"), "lib", "libjsig.so");
        if (contender.callsTheDriver() && Files.exists(signalChaining)) {
            // Nothing else keeps a driver from taking the JVM's signal handlers there.
            builder.environment().merge("LD_PRELOAD", signalChaining.toString(), (given, own) -> own + ":" + given);
        }
        if (contender.playsWeakDevice()) {
            builder.environment().put("OPENCL_LAYERS", LAYER.toAbsolutePath().toString());
            builder.environment().put("BYTELIFT_TEST_LAYER",
                    "noDenormals=1,inexactDivide=1,noDoubles=1,noLongAtomics=1");
        }
        // A loader ignores a layer that it cannot load.
        boolean lacksLayer = contender.playsWeakDevice();
        Process process = builder.start();
        List<Result> results = new ArrayList<>();
        long start = System.nanoTime();
        for (String line : (Iterable<String>) process.inputReader().lines()::iterator) {
            if (line.startsWith(Result.PREFIX)) {
                Result result = !lacksLayer ? Result.decode(line)
                        : Result.failed(waiting.getFirst(), contender, "the OpenCL loader did not load " + LAYER);
                results.add(result);
                waiting.removeFirst();
                announce(result, System.nanoTime() - start);
                start = System.nanoTime();
            } else if (line.startsWith("layer: ")) {
                lacksLayer = false;
            } else if (remarks.add(line) || !options.jvmOptions().isEmpty()) {
                // A log that was asked for is shown whole.
                System.err.println(line);
            }
        }
        int status = process.waitFor();
        if (!waiting.isEmpty()) {
            results.add(Result.failed(waiting.removeFirst(), contender, "the JVM exited with status " + status));
            announce(results.get(results.size() - 1), System.nanoTime() - start);
        }
        return results;
    }

    /** With the drop-in in front, a kernel that was written for Aparapi is Bytelift's. */
    private static String classPath(Contender contender) {
        return (contender.isBytelift() ? Options.BUILD.resolve("dist/bytelift-aparapi.jar") + File.pathSeparator : "")
                + System.getProperty("java.class.path");
    }

    private static void announce(Result result, long nanos) {
        System.err.printf("%-14s %-12s %9s ms  (%.1f s)%s%n", result.workload(), result.contender().label,
                result.cell(Result.Figure.MILLIS), nanos / 1e9, result.error().isEmpty() ? "" : " " + result.error());
    }

    private Map<String, Double> measureFloors() throws IOException, InterruptedException {
        Path program = Options.BUILD.resolve("cmake/bench/bytelift_floors");
        Process process = new ProcessBuilder(program.toString(), device.getName())
                .redirectError(Redirect.INHERIT).start();
        Map<String, Double> floors = new LinkedHashMap<>();
        process.inputReader().lines().map(line -> line.split(" "))
                .forEach(pair -> floors.put(pair[0], Double.valueOf(pair[1])));
        if (process.waitFor() != 0) {
            throw new IOException(program + " failed");
        }
        return floors;
    }
}
