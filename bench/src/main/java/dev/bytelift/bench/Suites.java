package dev.bytelift.bench;

import dev.bytelift.bench.applications.Application;
import dev.bytelift.bench.everyday.Everyday;
import dev.bytelift.bench.polybench.PolyBench;
import dev.bytelift.bench.programs.Suite;
import dev.bytelift.bench.workloads.Catalogue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All workloads, by suite. */
public final class Suites {
    private Suites() {
    }

    /** The names of each suite's workloads, in the order of the report. */
    static Map<String, List<String>> names() {
        Map<String, List<String>> names = new LinkedHashMap<>();
        names.put("core", List.copyOf(Catalogue.workloads(false).keySet()));
        names.put("everyday", List.copyOf(Everyday.SUITE.entries().keySet()));
        names.put("polybench", List.copyOf(PolyBench.SUITE.entries().keySet()));
        names.put("applications", List.copyOf(Application.all(false).keySet()));
        return names;
    }

    static List<String> workloads() {
        return names().values().stream().flatMap(List::stream).toList();
    }

    /** Empty for a workload that only a saved run knows. */
    static String suiteOf(String workload) {
        return names().entrySet().stream().filter(suite -> suite.getValue().contains(workload)).map(Map.Entry::getKey)
                .findFirst().orElse("");
    }

    static boolean isApplication(String workload) {
        return Application.all(false).containsKey(workload);
    }

    /** The workloads that are written once for all contenders. */
    public static Map<String, Suite.Entry> programs() {
        Map<String, Suite.Entry> programs = new LinkedHashMap<>(Everyday.SUITE.entries());
        programs.putAll(PolyBench.SUITE.entries());
        return programs;
    }
}
