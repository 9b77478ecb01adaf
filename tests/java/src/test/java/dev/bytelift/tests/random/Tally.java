package dev.bytelift.tests.random;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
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
    private static final Pattern SCHEDULE = Pattern.compile("// Schedule: (.*\\((.*)\\))");
    private static final Pattern FORM = Pattern.compile("\\b(splits|hoists|shared|spreads=2)\\b");
    /** A rule's note of a shape, and of the part of a schedule that should meet it. */
    private static final Pattern SHAPE = Pattern.compile("/\\*((\\w+): .*?)\\*/");

    private final Map<String, Integer> counts = new TreeMap<>();

    void add(Program program, List<Trial.Outcome> outcomes) {
        add("programs", 1);
        // An exception hides the kernels after it, so kernels count only once all their values have been compared.
        add("kernels", outcomes.stream().allMatch(Trial.Outcome::failed) ? 0 : program.kernels());
        for (Trial.Outcome outcome : outcomes) {
            add("launches", 1);
            add("launches that threw", outcome.failed() ? 1 : 0);
            TRACES.forEach((name, trace) -> add(name, trace.matcher(outcome.source()).find() ? 1 : 0));
            Set<String> parts = partsOf(outcome.source());
            parts.forEach(part -> add(part, 1));
            parts.forEach(part -> add(part + ": threw", outcome.failed() ? 1 : 0));
            SHAPE.matcher(program.source()).results().filter(shape -> parts.contains(shape.group(2)))
                    .map(shape -> shape.group(1)).distinct().forEach(shape -> add(shape, 1));
        }
    }

    static String scheduleIn(String source) {
        Matcher schedule = SCHEDULE.matcher(source);
        return schedule.find() ? schedule.group(1) : "no schedule";
    }

    private static Set<String> partsOf(String source) {
        Set<String> parts = new TreeSet<>();
        Matcher schedule = SCHEDULE.matcher(source);
        if (schedule.find()) {
            parts.addAll(List.of(("scheduled " + schedule.group(2)).split(" ")));
            FORM.matcher(schedule.group(1)).results()
                    .forEach(form -> parts.add(form.group().replace("spreads=2", "spread twice")));
        }
        return parts;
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
