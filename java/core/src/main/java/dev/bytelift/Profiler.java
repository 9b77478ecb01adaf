package dev.bytelift;

import dev.bytelift.internal.profile.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Records the launches and copies of all threads, from its start until it is closed.
 *
 * <pre>{@code
 * try (Profiler profiler = Profiler.start()) {
 *     work();
 *     System.out.print(profiler.summary());
 *     profiler.writeTrace(Path.of("trace.json"));
 * }
 * }</pre>
 *
 * <p>Several may run at once, and a closed one can still be read. The property {@code bytelift.profile} records a
 * whole program without changing it.
 */
public final class Profiler implements AutoCloseable {
    /** One recorded launch. Only Bytelift implements this interface. */
    public interface Launch {
        /** {@return the kernel's class, the class of a loop's body, or a method such as {@code Parallel.sum}} */
        String kernel();

        /** {@return the file and line that started it, such as {@code Main.java:12}} */
        String caller();

        /** {@return when it started, by {@link System#nanoTime}} */
        long startNanos();

        /** {@return the time from its start to its results, including any wait for other launches} */
        long durationNanos();

        /** {@return its steps and bytes} */
        Profile profile();
    }

    private final Recording recording = Recording.start();

    private Profiler() {
    }

    /** {@return a running profiler} */
    public static Profiler start() {
        return new Profiler();
    }

    /** {@return the launches in the order in which they ended; of more than 100,000 launches and copies, the latest} */
    public List<Launch> launches() {
        return recording.launches();
    }

    /** {@return advice, one sentence for each array that went to a device again and again unchanged} */
    public List<String> hints() {
        return recording.hints();
    }

    /** {@return a table of the totals for each kernel and caller, the slowest first, followed by the hints} */
    public String summary() {
        return recording.summary();
    }

    /**
     * Writes a timeline in the JSON trace format that Perfetto opens.
     *
     * @param file the file to create or replace
     * @throws IOException if it cannot be written
     */
    public void writeTrace(Path file) throws IOException {
        recording.writeTrace(file);
    }

    /** Stops recording. Closing again does nothing. */
    @Override
    public void close() {
        recording.stop();
    }
}
