package dev.bytelift.internal.profile;

import dev.bytelift.Profiler;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one {@link Profiler} has seen. */
public final class Recording {
    private static final int MOST_KEPT = 100_000;

    private final Deque<Span> spans = new ArrayDeque<>();
    private final Summary summary = new Summary();
    private final Map<TransferHistory, Repeat> repeats = new HashMap<>();

    private Recording() {
    }

    public static Recording start() {
        Recording recording = new Recording();
        Profiling.recordings().add(recording);
        return recording;
    }

    public void stop() {
        Profiling.recordings().remove(this);
    }

    public synchronized List<Profiler.Launch> launches() {
        return spans.stream().filter(Span.Launch.class::isInstance).map(Profiler.Launch.class::cast).toList();
    }

    public synchronized List<String> hints() {
        return repeats.values().stream().filter(Repeat::isWasteful)
                .sorted(Comparator.comparingLong(Repeat::bytes).reversed().thenComparing(Repeat::description))
                .map(Repeat::hint).toList();
    }

    public synchronized String summary() {
        StringBuilder text = new StringBuilder(summary.toString());
        hints().forEach(hint -> text.append("Hint: ").append(hint).append(System.lineSeparator()));
        return text.toString();
    }

    public void writeTrace(Path file) throws IOException {
        List<Span> kept;
        synchronized (this) {
            kept = List.copyOf(spans);
        }
        try (Writer out = Files.newBufferedWriter(file)) {
            new TraceWriter(out).write(kept, hints());
        }
    }

    synchronized void add(Span span) {
        if (spans.size() == MOST_KEPT) {
            spans.removeFirst();
        }
        spans.addLast(span);
        summary.add(span);
    }

    synchronized void add(Repeat repeat) {
        if (repeats.size() < MOST_KEPT || repeats.containsKey(repeat.array())) {
            repeats.merge(repeat.array(), repeat, Repeat::plus);
        }
    }
}
