package dev.bytelift.internal.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Totals for each kernel, caller and device. */
final class Summary {
    private static final class Totals {
        private final long[] stepNanos = new long[Step.values().length];
        private long count;
        private long nanos;
        private long uploaded;
        private long downloaded;
    }

    private final Map<String, Totals> rows = new HashMap<>();

    void add(Span span) {
        String device = span instanceof Span.Launch launch ? " on " + launch.profile().device() : "";
        Totals totals = rows.computeIfAbsent(span.name() + calledAt(span) + device, key -> new Totals());
        totals.count++;
        totals.nanos += span.durationNanos();
        totals.uploaded += span.transfers().uploadedBytes();
        totals.downloaded += span.transfers().downloadedBytes();
        for (Step step : Step.values()) {
            totals.stepNanos[step.ordinal()] += step.nanos(span);
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(String.format("%7s %9s", "calls", "total ms"));
        for (Step step : Step.values()) {
            text.append(String.format(" %9s", step.label()));
        }
        text.append(String.format(" %10s %10s%n", "up", "down"));
        rows.entrySet().stream().sorted(Comparator.comparingLong(row -> -row.getValue().nanos)).forEach(row -> {
            Totals totals = row.getValue();
            text.append(String.format(Locale.ROOT, "%7d %9.2f", totals.count, totals.nanos / 1e6));
            for (long nanos : totals.stepNanos) {
                text.append(String.format(Locale.ROOT, " %9.2f", nanos / 1e6));
            }
            text.append(String.format(" %10s %10s  %s%n", Sizes.of(totals.uploaded), Sizes.of(totals.downloaded),
                    row.getKey()));
        });
        return text.toString();
    }

    /** A lambda's name has its own place, which may be the caller's too. */
    private static String calledAt(Span span) {
        String caller = span.origin().caller();
        if (!span.name().contains(" lambda at ")) {
            return " at " + caller;
        }
        return span.name().concat(" ").contains(" at " + caller + " ") ? "" : " from " + caller;
    }
}
