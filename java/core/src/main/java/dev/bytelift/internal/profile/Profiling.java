package dev.bytelift.internal.profile;

import dev.bytelift.internal.Log;
import dev.bytelift.internal.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.jfr.FlightRecorder;

/** Knows who is listening. While nobody is, a launch reads two flags and loads no other class of this package. */
public final class Profiling {
    private static final List<Recording> RECORDINGS = new CopyOnWriteArrayList<>();
    /** A runtime made by jlink may lack the module. */
    private static final boolean HAS_FLIGHT_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    static {
        if (Settings.profile() != null) {
            recordUntilExit(Settings.profile());
        }
    }

    private Profiling() {
    }

    public static boolean isOn() {
        return !RECORDINGS.isEmpty() || isFlightRecorderUp() && FlightEvents.anyEnabled();
    }

    /** Comparing arrays takes a pass over each, which an ordinary flight recording should not pay for. */
    static boolean watchesArrays() {
        return !RECORDINGS.isEmpty() || isFlightRecorderUp() && FlightEvents.wantsRepeats();
    }

    /** Touching an event class any earlier would start up much of Flight Recorder. */
    static boolean isFlightRecorderUp() {
        return HAS_FLIGHT_RECORDER && FlightRecorder.isInitialized();
    }

    static List<Recording> recordings() {
        return RECORDINGS;
    }

    private static void recordUntilExit(Path file) {
        Recording recording = Recording.start();
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> report(recording, file), "bytelift-profile"));
        } catch (IllegalStateException exiting) {
            recording.stop();
            Log.warn("bytelift.profile has no effect, since the first launch came while the JVM was exiting");
        }
    }

    private static void report(Recording recording, Path file) {
        System.err.print(recording.summary());
        try {
            recording.writeTrace(file);
            System.err.println("The trace is in " + file.toAbsolutePath() + "; open it with Perfetto.");
        } catch (IOException e) {
            Log.warn("cannot write the trace to bytelift.profile: " + e);
        }
    }
}
