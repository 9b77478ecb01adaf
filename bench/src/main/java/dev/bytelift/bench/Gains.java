package dev.bytelift.bench;

import static dev.bytelift.bench.Table.number;

import java.util.Comparator;
import java.util.List;

/** How many times as fast one contender is as a rival, over all workloads for which both have a time. */
record Gains(Run run, Contender ours, Contender rival) {
    /** NaN if either has no time. */
    double on(String workload) {
        return run.millis(workload, rival) / run.millis(workload, ours);
    }

    /** Empty if the two have nothing in common. */
    String text(String heading) {
        List<String> common = run.workloads().stream().filter(name -> Double.isFinite(on(name))).toList();
        if (common.isEmpty()) {
            return "";
        }
        Table table = new Table(List.of("suite", "workloads", "geometric mean", "worst", "on", "best", "on"));
        List<String> suites = common.stream().map(Suites::suiteOf).distinct().toList();
        if (suites.size() > 1) {
            suites.forEach(suite -> table.add(
                    row(suite, common.stream().filter(name -> Suites.suiteOf(name).equals(suite)).toList())));
        }
        table.add(row("all", common));
        return "\n" + heading + "\n\n" + table;
    }

    private List<String> row(String title, List<String> workloads) {
        List<String> sorted = workloads.stream().sorted(Comparator.comparingDouble(this::on)).toList();
        String worst = sorted.get(0);
        String best = sorted.get(sorted.size() - 1);
        double mean = Math.exp(sorted.stream().mapToDouble(name -> Math.log(on(name))).average().orElseThrow());
        return List.of(title, String.valueOf(sorted.size()), number(mean), number(on(worst)), worst, number(on(best)),
                best);
    }
}
