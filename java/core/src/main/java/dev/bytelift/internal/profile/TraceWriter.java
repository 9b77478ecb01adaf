package dev.bytelift.internal.profile;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes the Trace Event Format. The jar may depend on no other, so it writes the JSON itself. */
final class TraceWriter {
    /** Slices on one track must nest, so a thread's asynchronous launches spread over several. */
    private static final class Track {
        private final int id;
        private long busyUntil;

        Track(int id) {
            this.id = id;
        }
    }

    private final Writer out;
    private final Map<Long, List<Track>> tracksByThread = new HashMap<>();
    private int tracks;

    TraceWriter(Writer out) {
        this.out = out;
    }

    void write(List<Span> spans, List<String> hints) throws IOException {
        out.write("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
                + "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"Bytelift\"}}");
        long zero = spans.stream().mapToLong(Span::startNanos).min().orElse(0);
        long end = 0;
        for (Span span : spans.stream().sorted(Comparator.comparingLong(Span::startNanos)).toList()) {
            write(span, span.startNanos() - zero);
            end = Math.max(end, span.startNanos() - zero + span.durationNanos());
        }
        for (String hint : hints) {
            event("i", "hint", 0, ",\"s\":\"p\",\"ts\":" + micros(end), "\"text\":" + quote(hint));
        }
        out.write("\n]}\n");
    }

    private void write(Span span, long start) throws IOException {
        long end = start + span.durationNanos();
        int track = claimTrack(span.origin(), start, end);
        String details = "\"caller\":" + quote(span.origin().caller()) + ",\"uploadedBytes\":"
                + span.transfers().uploadedBytes() + ",\"downloadedBytes\":" + span.transfers().downloadedBytes();
        if (!(span instanceof Span.Launch launch)) {
            slice(span.name(), track, start, end, details);
            return;
        }
        slice(span.name(), track, start, end, details + ",\"device\":" + quote(launch.profile().device().getName())
                + ",\"items\":" + launch.items() + ",\"passes\":" + launch.passes());
        // Only the lengths of the steps are known. They are drawn back to back, up to the end.
        long at = end;
        for (Step step : Step.values()) {
            at -= step.nanos(span);
        }
        for (Step step : Step.values()) {
            long next = at + step.nanos(span);
            if (next > Math.max(at, start)) {
                slice(step.label(), track, Math.max(at, start), next, "");
            }
            at = next;
        }
    }

    private int claimTrack(Origin origin, long start, long end) throws IOException {
        List<Track> own = tracksByThread.computeIfAbsent(origin.threadId(), thread -> new ArrayList<>());
        Track track = own.stream().filter(candidate -> candidate.busyUntil <= start).findFirst().orElse(null);
        if (track == null) {
            track = new Track(++tracks);
            own.add(track);
            event("M", "thread_name", track.id, "",
                    "\"name\":" + quote(origin.thread() + (own.size() == 1 ? "" : " (" + own.size() + ")")));
        }
        track.busyUntil = end;
        return track.id;
    }

    private void slice(String name, int track, long start, long end, String details) throws IOException {
        event("X", name, track, ",\"ts\":" + micros(start) + ",\"dur\":" + micros(end - start), details);
    }

    private void event(String phase, String name, int track, String members, String details) throws IOException {
        out.write(",\n{\"ph\":\"" + phase + "\",\"name\":" + quote(name) + ",\"pid\":1,\"tid\":" + track + members
                + ",\"args\":{" + details + "}}");
    }

    private static String micros(long nanos) {
        return String.format(Locale.ROOT, "%d.%03d", nanos / 1000, nanos % 1000);
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            boolean isPlain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
            quoted.append(isPlain ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
        }
        return quoted.append('"').toString();
    }
}
