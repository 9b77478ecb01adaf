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
    private static final Map<String, Pattern> TRACES = Map.ofEntries(
            trace("launches in vectors", "\\bint(8|16)\\b"),
            trace("launches with checks in vectors", "_pick\\("),
            trace("launches with local tiles", "local \\w+ \\w+Tile"),
            trace("launches with an interior", "if \\(.* >= 0L"),
            trace("launches that divide by multiplying", "mul_hi"),
            trace("launches in windows", "\\blong \\w+Window"),
            trace("launches with a thread for each group", "Schedule: groups=1"),
            trace("launches with a group in vectors", "Schedule: groups=1 lanes=(8|16)"),
            trace("launches with a rendezvous", "meet_group:"),
            trace("launches with votes", "vote_number"),
            trace("launches with plain barriers", "(?s)\\A(?!.*group_failed).*\\bbarrier\\("));
    private static final Pattern SCHEDULE = Pattern.compile("// Schedule: (.*\\((.*)\\))");
    private static final Pattern FORM = Pattern.compile("\\b(splits|hoists|shared|spreads=2)\\b");
    /** A rule's note of a shape, and of the part of a schedule that should meet it. */
    private static final Pattern SHAPE = Pattern.compile("/\\*((\\w+): .*?)\\*/");

    private final Map<String, Integer> counts = new TreeMap<>();

    private static Map.Entry<String, Pattern> trace(String name, String pattern) {
        return Map.entry(name, Pattern.compile(pattern));
    }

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
