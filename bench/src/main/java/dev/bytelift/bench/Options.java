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
record Options(List<String> workloads, List<Contender> contenders, Optional<Boolean> gpuSizes, double seconds,
        Optional<Path> json, List<String> jvmOptions) {
    static final String USAGE = """
            Usage: ./dev bench [OPTION...] [WORKLOAD...]

            Times each workload on the default device (see BYTELIFT_DEVICE) and checks its result.

              --with LIST       contenders, from bytelift,aparapi,streams (default: all)
              --sizes gpu|cpu   the workloads' sizes (default: by the type of the device)
              --seconds N       how long to time each workload (default: 0.5)
              --json FILE       also write the results as JSON
              -Dname=value, -X...   options for the contenders' JVMs

            Workloads:\s""" + String.join(" ", Catalogue.workloads(false).keySet());

    /** Throws IllegalArgumentException for wrong usage. */
    static Options parse(String[] arguments) {
        Set<String> known = Catalogue.workloads(false).keySet();
        List<String> workloads = new ArrayList<>();
        List<String> jvmOptions = new ArrayList<>();
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < arguments.length; i++) {
            String argument = arguments[i];
            if (List.of("--with", "--sizes", "--seconds", "--json").contains(argument)) {
                require(i + 1 < arguments.length, argument + " needs a value");
                values.put(argument, arguments[++i]);
            } else if (argument.startsWith("-D") || argument.startsWith("-X")) {
                jvmOptions.add(argument);
            } else {
                require(known.contains(argument), "no option or workload is called " + argument);
                workloads.add(argument);
            }
        }
        Optional<String> sizes = Optional.ofNullable(values.get("--sizes"));
        require(sizes.orElse("gpu").matches("gpu|cpu"), "--sizes takes gpu or cpu");
        String seconds = values.getOrDefault("--seconds", "0.5");
        require(seconds.matches("\\d+(\\.\\d+)?"), "--seconds takes a number");
        List<Contender> contenders = Stream.of(values.getOrDefault("--with", "bytelift,aparapi,streams").split(","))
                .map(Options::contender).distinct().sorted().toList();
        return new Options(List.copyOf(workloads.isEmpty() ? known : workloads), contenders, sizes.map("gpu"::equals),
                Double.parseDouble(seconds), Optional.ofNullable(values.get("--json")).map(Path::of), jvmOptions);
    }

    private static Contender contender(String label) {
        return Stream.of(Contender.values()).filter(contender -> contender.label().equals(label)).findAny()
                .orElseThrow(() -> new IllegalArgumentException("no contender is called " + label));
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
