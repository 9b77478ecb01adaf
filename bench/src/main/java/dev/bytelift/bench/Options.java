package dev.bytelift.bench;

import dev.bytelift.bench.workloads.Catalogue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The command line. */
record Options(List<String> workloads, List<Contender> contenders, Optional<Boolean> gpuSizes,
        Optional<Boolean> gpuFloors, Optional<Double> seconds, Optional<Double> warmUp, Path json, Path chart,
        Optional<Path> load, Optional<Path> baseline, double tolerance, List<String> jvmOptions) {
    static final Path BUILD = Path.of(System.getProperty("bytelift.bench.build", "build"));
    static final String USAGE = """
            Usage: ./dev bench [OPTION...] [WORKLOAD...]
                   ./dev bench algorithms [OPTION...]

            Times each workload on the default device (see BYTELIFT_DEVICE) and checks its result.

              --with LIST           contenders (default: bytelift,fastmath,aparapi,streams,opencl,opencl-fast,clblast)
              --sizes gpu|cpu       the workloads' sizes (default: by the type of the device)
              --floors gpu|cpu      which hand-written kernels to run (default: by the type of the device)
              --seconds N           how long to time each workload (default: 0.2 on a GPU, else 0.5)
              --warm-up N           the most seconds to warm each up (default: 4 on a GPU, else 20)
              --json FILE           where to save the run (default: build/bench/results.json)
              --chart FILE          where to draw it (default: build/bench/chart.svg)
              --compare FILE        compare with a saved run, and fail if Bytelift has become slower
              --tolerance PERCENT   by how much a time may grow in that comparison (default: 15)
              --load FILE           measure nothing; show, draw and compare this saved run
              -Dname=value, -X...   options for the contenders' JVMs

            Workloads:\s""" + String.join(" ", Catalogue.workloads(false).keySet());

    private static final List<String> WITH_VALUES = List.of("--with", "--sizes", "--floors", "--seconds", "--warm-up",
            "--json", "--chart", "--compare", "--tolerance", "--load");

    /** Throws IllegalArgumentException for wrong usage. */
    static Options parse(String[] arguments) {
        Set<String> known = Catalogue.workloads(false).keySet();
        List<String> workloads = new ArrayList<>();
        List<String> jvmOptions = new ArrayList<>();
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < arguments.length; i++) {
            String argument = arguments[i];
            if (WITH_VALUES.contains(argument)) {
                require(i + 1 < arguments.length, argument + " needs a value");
                values.put(argument, arguments[++i]);
            } else if (argument.startsWith("-D") || argument.startsWith("-X")) {
                jvmOptions.add(argument);
            } else {
                require(known.contains(argument), "no option or workload is called " + argument);
                workloads.add(argument);
            }
        }
        List<Contender> contenders = !values.containsKey("--with") ? List.of(Contender.values())
                : Stream.of(values.get("--with").split(",")).map(Contender::labelled).distinct().sorted().toList();
        return new Options(List.copyOf(workloads.isEmpty() ? known : workloads), contenders, isGpu(values, "--sizes"),
                isGpu(values, "--floors"), number(values, "--seconds"), number(values, "--warm-up"),
                path(values, "--json").orElse(BUILD.resolve("bench/results.json")),
                path(values, "--chart").orElse(BUILD.resolve("bench/chart.svg")), path(values, "--load"),
                path(values, "--compare"), number(values, "--tolerance").orElse(15.0) / 100, jvmOptions);
    }

    private static Optional<Boolean> isGpu(Map<String, String> values, String option) {
        require(values.getOrDefault(option, "gpu").matches("gpu|cpu"), option + " takes gpu or cpu");
        return Optional.ofNullable(values.get(option)).map("gpu"::equals);
    }

    private static Optional<Double> number(Map<String, String> values, String option) {
        require(values.getOrDefault(option, "0").matches("\\d+(\\.\\d+)?"), option + " takes a number");
        return Optional.ofNullable(values.get(option)).map(Double::valueOf);
    }

    private static Optional<Path> path(Map<String, String> values, String option) {
        return Optional.ofNullable(values.get(option)).map(Path::of);
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
