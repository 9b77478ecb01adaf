package dev.bytelift.tests.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.OpenCL;
import dev.bytelift.Parallel;
import dev.bytelift.Profile;
import dev.bytelift.Profiler;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import dev.bytelift.tests.host.Jvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All with separate device memory, so that there are copies to see. */
class ProfilerTest {
    private static final String ZERO_COPY = "bytelift.zeroCopy";
    private static final int SIZE = 4096;
    private static final long BYTES = SIZE * Float.BYTES;

    static final class Scale extends Kernel {
        final float[] weights = new float[SIZE];
        final float[] results = new float[SIZE];
        int offset;

        @Override
        public void run() {
            results[offset + getGlobalId()] = 2 * weights[offset + getGlobalId()];
        }

        public static void main(String[] arguments) {
            Scale kernel = new Scale();
            IntStream.range(0, 4).forEach(round -> kernel.execute(SIZE));
        }
    }

    private final Scale kernel = new Scale();
    private String zeroCopy;
    @TempDir
    private Path folder;

    @BeforeEach
    void separateTheMemory() {
        zeroCopy = System.setProperty(ZERO_COPY, "false");
    }

    @AfterEach
    void restore() {
        System.setProperty(ZERO_COPY, zeroCopy == null ? "" : zeroCopy);
    }

    private static List<String> hintsAfter(int rounds, IntConsumer round) {
        try (Profiler profiler = Profiler.start()) {
            IntStream.range(0, rounds).forEach(round);
            assertTrue(profiler.launches().size() >= rounds);
            profiler.launches().forEach(launch -> assertNotEquals(Device.jvm(), launch.profile().device()));
            return profiler.hints();
        }
    }

    private static void assertOneHint(String start, List<String> hints) {
        assertTrue(hints.size() == 1 && hints.get(0).startsWith(start), hints::toString);
    }

    @Test
    void aProfileIsOneReadableLine() {
        String time = "\\d+\\.\\d{3} ms";
        kernel.execute(Range.create(SIZE, 2));
        String line = kernel.getLastProfile().toString();
        assertTrue(line.matches(Pattern.quote(kernel.getLastDevice().getName())
                + ": kernel T in groups of 2(, translate T)?(, build T)?".replace("T", time)
                + ", upload \\d+\\.0 KiB( in T)?, download 16.0 KiB( in T)?(, still tuning)?".replace("T", time)),
                line);
        kernel.setDevice(Device.jvm());
        kernel.execute(SIZE);
        line = kernel.getLastProfile().toString();
        assertTrue(line.matches(Pattern.quote(Device.jvm().getName()) + ": kernel " + time), line);
    }

    @Test
    void eachLaunchHasItsStepsAndItsCaller() {
        float[] in = new float[SIZE];
        float[] out = new float[SIZE];
        Profiler profiler = Profiler.start();
        long before = System.nanoTime();
        int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
        Parallel.forEach(SIZE, i -> out[i] = in[i] + 1);
        long after = System.nanoTime();
        kernel.setDevice(Device.jvm());
        kernel.execute(SIZE);
        profiler.close();
        kernel.execute(SIZE);

        assertEquals(List.of("ProfilerTest lambda at ProfilerTest.java:" + line, "ProfilerTest$Scale"),
                profiler.launches().stream().map(Profiler.Launch::kernel).toList());
        Profiler.Launch launch = profiler.launches().get(0);
        Profile steps = launch.profile();
        assertEquals("ProfilerTest.java:" + line, launch.caller());
        assertEquals(new Transfers(BYTES, BYTES), steps.transfers());
        assertTrue(steps.translateNanos() > 0 && steps.buildNanos() > 0 && steps.kernelNanos() > 0, steps::toString);
        assertTrue(before <= launch.startNanos() && launch.startNanos() + launch.durationNanos() <= after);
        assertTrue(steps.translateNanos() + steps.buildNanos() + steps.uploadNanos() + steps.kernelNanos()
                + steps.downloadNanos() <= launch.durationNanos());
        assertSame(Device.jvm(), profiler.launches().get(1).profile().device());
        assertTrue(profiler.summary().contains("16.0 KiB   16.0 KiB  ProfilerTest lambda at " + launch.caller()),
                profiler::summary);
    }

    interface Doubler {
        void twice(int items, float[] values);
    }

    @Test
    void builtInAndHandWrittenKernelsGoByTheMethodThatWasCalled() {
        Doubler doubler = OpenCL.bind(Doubler.class,
                "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }");
        try (Profiler profiler = Profiler.start()) {
            Parallel.sum(kernel.weights);
            doubler.twice(SIZE, kernel.weights);
            assertEquals(List.of("Parallel.sum", "twice"),
                    profiler.launches().stream().map(Profiler.Launch::kernel).distinct().toList());
            profiler.launches().forEach(launch -> assertTrue(launch.caller().startsWith("ProfilerTest.java:")));
        }
    }

    @Test
    void anUnchangedInputIsPointedOut() {
        assertOneHint("weights (float[4096]) went to the device 3 more times unchanged, 48.0 KiB in all",
                hintsAfter(4, round -> kernel.execute(SIZE)));
        Scale other = new Scale();
        assertOneHint("weights", hintsAfter(4, round -> other.executeAsync(SIZE).join()));
    }

    @Test
    void soIsAResultThatGoesStraightBack() {
        float[][] rows = new float[64][64];
        assertOneHint("float[64][64]", hintsAfter(4, round -> Parallel.forEach(64, 64, (x, y) -> rows[y][x]++)));
        FloatBuffer buffer = ByteBuffer.allocateDirect((int) BYTES).order(ByteOrder.nativeOrder()).asFloatBuffer();
        assertOneHint("direct buffer",
                hintsAfter(4, round -> Parallel.forEach(SIZE, i -> buffer.put(i, buffer.get(i) + 1))));
    }

    @Test
    void soIsANeedlessPut() {
        kernel.setExplicit(true);
        assertOneHint("float[4096]", hintsAfter(4, round -> kernel.put(kernel.weights).execute(SIZE)));
    }

    @Test
    @SuppressWarnings("try")
    void neededUploadsAreNot() {
        assertEquals(List.of(), hintsAfter(4, round -> {
            kernel.weights[1000 * round + 1]++;
            kernel.execute(SIZE);
        }), "one element changes");
        Scale parts = new Scale();
        assertEquals(List.of(), hintsAfter(16, round -> {
            parts.weights[0] = round / 4;
            parts.offset = round % 4 * SIZE / 4;
            parts.execute(SIZE / 4);
        }), "each part goes up once after a change");
        Scale resets = new Scale();
        resets.setExplicit(true);
        assertEquals(List.of(), hintsAfter(4, round -> resets.put(resets.results).execute(SIZE)),
                "a put undoes what the kernel wrote");
        try (DeviceScope scope = DeviceScope.keep(kernel.weights)) {
            assertEquals(List.of(), hintsAfter(4, round -> kernel.execute(SIZE)), "the advice was followed");
        }
    }

    @Test
    void theTraceHasNestedSlicesOnEachTrack() throws Exception {
        Path file = folder.resolve("trace.json");
        String name = "a \"quoted\" \\ thread\n\u00e9";
        try (Profiler profiler = Profiler.start()) {
            Thread thread = new Thread(() -> {
                CompletableFuture.allOf(IntStream.range(0, 6).mapToObj(i -> new Scale().executeAsync(SIZE, 50))
                        .toArray(CompletableFuture<?>[]::new)).join();
                kernel.setExplicit(true);
                kernel.put(kernel.weights).execute(SIZE).get(kernel.results);
            }, name);
            thread.start();
            thread.join();
            profiler.writeTrace(file);
        }
        List<JsonObject> events = traceEvents(file);
        assertEquals(name, named(events, "thread_name").get(0).getAsJsonObject("args").get("name").getAsString());
        assertEquals(BYTES, named(events, "put").get(0).getAsJsonObject("args").get("uploadedBytes").getAsLong());
        assertEquals(BYTES, named(events, "get").get(0).getAsJsonObject("args").get("downloadedBytes").getAsLong());
        List<JsonObject> launches = named(events, "ProfilerTest$Scale");
        assertEquals(7, launches.size());
        assertEquals(7, named(events, "kernel").size());
        for (JsonObject step : named(events, "kernel")) {
            assertEquals(1, launches.stream().filter(launch -> launch.get("tid").equals(step.get("tid"))
                    && nanos(launch, "ts") <= nanos(step, "ts")
                    && nanos(step, "ts") + nanos(step, "dur") <= nanos(launch, "ts") + nanos(launch, "dur")).count());
        }
    }

    @Test
    void thePropertyProfilesAWholeProgram() throws IOException {
        Path file = folder.resolve("trace.json");
        String printed = Jvm.run(Scale.class, "-Dbytelift.profile=" + file).err();
        assertTrue(printed.contains("Hint: weights") && printed.contains(file.toString()), printed);
        assertEquals(4, named(traceEvents(file), "kernel").size());
        assertEquals(1, named(traceEvents(file), "hint").size());
    }

    @Test
    void flightRecorderGetsEvents() throws IOException {
        Path file = folder.resolve("flight.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("dev.bytelift.UnchangedUpload");
            recording.start();
            kernel.execute(SIZE, 3).execute(SIZE).setExplicit(true);
            Profile last = kernel.getLastProfile();
            kernel.put(kernel.results);
            recording.dump(file);

            List<RecordedEvent> launches = flightEvents(file, "Launch");
            assertEquals(List.of(3, 1), launches.stream().map(event -> event.getInt("passes")).toList());
            assertEquals(last.kernelNanos(), launches.get(1).getDuration("kernelTime").toNanos());
            assertEquals(BYTES, launches.get(1).getLong("uploadedBytes"));
            assertEquals(Device.getDefault().getName(), launches.get(1).getString("device"));
            assertEquals(BYTES, flightEvents(file, "Copy").get(0).getLong("uploadedBytes"));
            assertEquals("weights (float[4096])", flightEvents(file, "UnchangedUpload").get(0).getString("array"));
        }
    }

    @Test
    void whenOffItLoadsOneClassAndNeedsNoFlightRecorder() {
        String loaded = Jvm.run(Scale.class, "-Xlog:class+load").out();
        assertEquals(1, loaded.lines().filter(line -> line.contains(" dev.bytelift.internal.profile.")).count());
        assertFalse(loaded.contains("jdk.jfr.internal"));
        assertEquals("", Jvm.run(Scale.class, "--limit-modules=java.base").err());
    }

    private static List<RecordedEvent> flightEvents(Path file, String name) throws IOException {
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().equals("dev.bytelift." + name)).toList();
    }

    private static List<JsonObject> traceEvents(Path file) throws IOException {
        return JsonParser.parseString(Files.readString(file)).getAsJsonObject().getAsJsonArray("traceEvents").asList()
                .stream().map(JsonElement::getAsJsonObject).toList();
    }

    private static List<JsonObject> named(List<JsonObject> events, String name) {
        return events.stream().filter(event -> event.get("name").getAsString().equals(name)).toList();
    }

    private static long nanos(JsonObject event, String member) {
        return event.get(member).getAsBigDecimal().movePointRight(3).longValueExact();
    }
}
