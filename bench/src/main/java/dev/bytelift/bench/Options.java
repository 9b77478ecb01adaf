package dev.bytelift.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line. */
record Options(List<String> workloads, List<Contender> contenders, Optional<Boolean> gpuSizes,
        Optional<Boolean> gpuFloors, Optional<Double> seconds, Optional<Double> warmUp, Path json, Path chart,
        Optional<Path> load, Optional<Path> baseline, double tolerance, List<String> jvmOptions, boolean quick) {
    static final Path BUILD = Path.of(System.getProperty("bytelift.bench.build", "build"));
    static final String USAGE = """
            Usage: ./dev bench [OPTION...] [WORKLOAD | SUITE]...
                   ./dev bench algorithms [OPTION...]

            Times each workload on the default device (see BYTELIFT_DEVICE) and checks its result.

              --with LIST           contenders (default: bytelift,fastmath,aparapi,streams,opencl,opencl-fast,clblast)
                                    and, only when named, Bytelift without tuning or tiling: untuned,untiled
                                    or on a played device with weak floating point: weak,weak-flush
              --quick               short times, no bare launches or copies, and by default only bytelift,aparapi
              --sizes gpu|cpu       the workloads' sizes (default: by the type of the device)
              --floors gpu|cpu      which hand-written kernels to run (default: by the type of the device)
              --seconds N           how long to time each workload (default: 0.2 on a GPU, else 0.5; quick: 0.05, 0.15)
              --warm-up N           the most seconds to warm up and tune each
                                    (default: 4 on a GPU, else 20; quick: 1.5, 5)
              --json FILE           where to save the run (default: build/bench/results.json)
              --chart FILE          where to draw it (default: build/bench/chart.svg)
              --compare FILE        compare with a saved run, and fail if Bytelift has become slower
              --tolerance PERCENT   by how much a time may grow in that comparison (default: 15)
              --load FILE           measure nothing; show, draw and compare this saved run
              -Dname=value, -X...   options for the contenders' JVMs

            Suites and their workloads:
            """ + Suites.names().entrySet().stream()
            .map(suite -> "  " + suite.getKey() + ": " + String.join(" ", suite.getValue()))
            .collect(Collectors.joining("\n"));

    private static final List<String> WITH_VALUES = List.of("--with", "--sizes", "--floors", "--seconds", "--warm-up",
            "--json", "--chart", "--compare", "--tolerance", "--load");

    /** Throws IllegalArgumentException for wrong usage. */
    static Options parse(String[] arguments) {
        List<String> known = Suites.workloads();
        boolean quick = false;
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
            } else if (argument.equals("--quick")) {
                quick = true;
            } else if (Suites.names().containsKey(argument)) {
                workloads.addAll(Suites.names().get(argument));
            } else {
                require(known.contains(argument), "no option, suite or workload is called " + argument);
                workloads.add(argument);
            }
        }
        Stream<Contender> usual = quick ? Stream.of(Contender.BYTELIFT, Contender.APARAPI)
                : Stream.of(Contender.values()).filter(Contender::runsByDefault);
        List<Contender> contenders = !values.containsKey("--with") ? usual.toList()
                : Stream.of(values.get("--with").split(",")).map(Contender::labelled).distinct().sorted().toList();
        List<String> chosen = workloads.isEmpty() ? known : workloads.stream().distinct().toList();
        return new Options(chosen, contenders, isGpu(values, "--sizes"),
                isGpu(values, "--floors"), number(values, "--seconds"), number(values, "--warm-up"),
                path(values, "--json").orElse(BUILD.resolve("bench/results.json")),
                path(values, "--chart").orElse(BUILD.resolve("bench/chart.svg")), path(values, "--load"),
                path(values, "--compare"), number(values, "--tolerance").orElse(15.0) / 100, jvmOptions, quick);
    }

    double secondsOn(boolean gpu) {
        return seconds.orElse(quick ? gpu ? 0.05 : 0.15 : gpu ? 0.2 : 0.5);
    }

    double warmUpOn(boolean gpu) {
        return warmUp.orElse(quick ? gpu ? 1.5 : 5.0 : gpu ? 4.0 : 20.0);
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
