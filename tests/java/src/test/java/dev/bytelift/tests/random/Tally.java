package dev.bytelift.tests.random;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Counts what the programs that agreed have exercised. */
final class Tally {
    /** Traces of optimisations in OpenCL C. */
    private static final Map<String, Pattern> TRACES = Map.of(
            "launches in vectors", Pattern.compile("\\bint(8|16)\\b"),
            "launches with checks in vectors", Pattern.compile("_pick\\("),
            "launches with local tiles", Pattern.compile("local \\w+ \\w+Tile"),
            "launches with an interior", Pattern.compile("if \\(.* >= 0L"),
            "launches that divide by multiplying", Pattern.compile("mul_hi"),
            "launches in windows", Pattern.compile("\\blong \\w+Window"),
            "launches with a rendezvous", Pattern.compile("meet_group:"),
            "launches with plain barriers", Pattern.compile("(?s)\\A(?!.*meet_group:).*\\bbarrier\\("));

    private final Map<String, Integer> counts = new TreeMap<>();

    void add(Program program, List<Trial.Outcome> outcomes) {
        add("programs", 1);
        // An exception hides the kernels after it, so kernels count only once all their values have been compared.
        add("kernels", outcomes.stream().allMatch(Trial.Outcome::failed) ? 0 : program.kernels());
        for (Trial.Outcome outcome : outcomes) {
            add("launches", 1);
            add("launches that threw", outcome.failed() ? 1 : 0);
            TRACES.forEach((name, trace) -> add(name, trace.matcher(outcome.source()).find() ? 1 : 0));
        }
    }

    void add(String name, int count) {
        counts.merge(name, count, Integer::sum);
    }

    int count(String name) {
        return counts.getOrDefault(name, 0);
    }

    @Override
    public String toString() {
        return counts.toString();
    }
}
