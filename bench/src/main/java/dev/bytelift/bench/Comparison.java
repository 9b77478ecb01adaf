package dev.bytelift.bench;

import static dev.bytelift.bench.Table.number;

import java.util.ArrayList;
import java.util.List;

/**
 * Bytelift's times in two runs.
 *
 * @param tolerance the share by which a time may grow before it counts as a slowdown
 */
record Comparison(Run before, Run after, double tolerance) {
    private record Change(Result before, Result after) {
        double ratio() {
            return after.get(Result.Figure.MILLIS) / before.get(Result.Figure.MILLIS);
        }
    }

    /** False also if the runs have nothing in common, so that a comparison of nothing does not pass. */
    boolean passes() {
        return !changes(true).isEmpty() && changes(true).stream().noneMatch(this::isSlowdown);
    }

    String text() {
        if (changes(true).isEmpty()) {
            return "\nThe saved run has no time of Bytelift's for any of these workloads at these sizes.\n";
        }
        Table table = new Table(List.of("workload", "contender", "saved", "now", "ratio", "verdict"));
        for (Change change : changes(true)) {
            table.add(List.of(change.after().workload(), change.after().contender().title,
                    number(change.before().get(Result.Figure.MILLIS)), number(change.after().get(Result.Figure.MILLIS)),
                    number(change.ratio()),
                    isSlowdown(change) ? "SLOWER" : change.ratio() < 1 / (1 + tolerance) ? "faster" : "same"));
        }
        StringBuilder text = new StringBuilder("\nAgainst the saved run, in ms\n\n" + table);
        text.append("\nGeometric mean of the ratios: " + number(meanRatio(true)) + "\n");
        if (!changes(false).isEmpty()) {
            text.append("The same for the other contenders, which shows how the machine drifted: "
                    + number(meanRatio(false)) + "\n");
        }
        if (!before.device().equals(after.device())) {
            text.append("The saved run is from another device: " + before.device() + "\n");
        }
        return text.toString();
    }

    private boolean isSlowdown(Change change) {
        return change.ratio() > 1 + tolerance;
    }

    private double meanRatio(boolean ofBytelift) {
        return Math.exp(changes(ofBytelift).stream().mapToDouble(change -> Math.log(change.ratio())).average()
                .orElse(Double.NaN));
    }

    private List<Change> changes(boolean ofBytelift) {
        List<Change> changes = new ArrayList<>();
        for (Result now : after.results()) {
            before.find(now.workload(), now.contender())
                    .filter(saved -> saved.size().equals(now.size()) && now.contender().isBytelift() == ofBytelift)
                    .map(saved -> new Change(saved, now)).filter(change -> Double.isFinite(change.ratio()))
                    .ifPresent(changes::add);
        }
        return changes;
    }
}
