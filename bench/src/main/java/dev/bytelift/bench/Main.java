package dev.bytelift.bench;

import dev.bytelift.Device;
import dev.bytelift.bench.workloads.Catalogue;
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
public final class Main {
    private static final int FIRST_RUNS = 3;

    private final Options options;
    private final Set<String> remarks = new HashSet<>();
    private final Device device = Device.getDefault();

    private Main(Options options) {
        this.options = options;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(Options.USAGE);
            return;
        }
        Options options;
        try {
            options = Options.parse(arguments);
        } catch (IllegalArgumentException e) {
            System.err.println("error: " + e.getMessage() + "\n\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        options.jvmOptions().stream().filter(option -> option.startsWith("-Dbytelift.device="))
                .forEach(option -> System.setProperty("bytelift.device", option.split("=", 2)[1]));
        System.exit(new Main(options).run() ? 0 : 1);
    }

    private boolean run() throws IOException, InterruptedException {
        if (device.equals(Device.jvm())) {
            System.err.println("error: the benchmark needs an OpenCL device");
            return false;
        }
        Map<String, Double> floors = measureFloors();
        List<Result> results = new ArrayList<>();
        for (Contender contender : options.contenders()) {
            System.err.println("Running " + contender.label());
            Deque<String> waiting = new ArrayDeque<>(options.workloads());
            boolean timeFirst = waiting.removeIf(Catalogue.FIRST::equals);
            while (!waiting.isEmpty()) {
                results.addAll(runInNewJvm(contender, waiting));
            }
            if (timeFirst && contender != Contender.STREAMS) {
                results.add(measureFirst(contender));
            }
        }
        Report report = new Report(device.getName(), options, floors, results);
        System.out.print(report.table());
        if (options.json().isPresent()) {
            Files.writeString(options.json().get(), report.json());
        }
        // Aparapi's wrong answers are in the report, but they are not this project's failures.
        return results.stream().allMatch(result -> result.error().isEmpty() || result.contender() == Contender.APARAPI);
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
        boolean gpuSizes = options.gpuSizes().orElse(device.getType() == Device.Type.GPU);
        String heap = gpuSizes ? "4g" : "1g";
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xms" + heap,
                "-Xmx" + heap, "--enable-native-access=ALL-UNNAMED", "-Dbytelift.fallback=false",
                "-Dcom.aparapi.logLevel=SEVERE"));
        command.addAll(options.jvmOptions());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Runner.class.getName(), contender.name(),
                device.getName(), String.valueOf(gpuSizes), String.valueOf(options.seconds())));
        command.addAll(waiting);

        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<Result> results = new ArrayList<>();
        for (String line : process.inputReader().lines().toList()) {
            if (line.startsWith(Result.PREFIX)) {
                results.add(Result.decode(line));
                waiting.removeFirst();
            } else if (remarks.add(line)) {
                System.err.println(line);
            }
        }
        int status = process.waitFor();
        if (!waiting.isEmpty()) {
            results.add(Result.failed(waiting.removeFirst(), contender, "the JVM exited with status " + status));
        }
        return results;
    }

    private Map<String, Double> measureFloors() throws IOException, InterruptedException {
        Path program = Path.of(System.getProperty("bytelift.bench.build", "build"), "cmake/bench/bytelift_floors");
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
