package dev.bytelift.tests.bench;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.Checks;
import dev.bytelift.bench.Suites;
import dev.bytelift.bench.applications.Agreement;
import dev.bytelift.bench.applications.Application;
import dev.bytelift.bench.applications.Decoder;
import dev.bytelift.bench.programs.InJava;
import dev.bytelift.bench.programs.OnBytelift;
import dev.bytelift.bench.programs.Oracle;
import dev.bytelift.bench.programs.Program;
import dev.bytelift.bench.programs.Suite;
import dev.bytelift.bench.workloads.Catalogue;
import dev.bytelift.tests.language.support.Devices;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** What the benchmark reports, apart from times. */
class BenchmarkTest {
    private static final double WHOLE_LAUNCHES = 1000;
    /** Aparapi has no native library for other processors. */
    private static final String AND_APARAPI = System.getProperty("os.arch").equals("amd64") ? ",aparapi" : "";

    @ParameterizedTest
    @ValueSource(strings = {"saxpy", "options", "mandelbrot", "nbody", "matmul", "blur"})
    void noCheckIsLeftInALoop(String name) {
        var trial = Catalogue.workloads(false).get(name).get().bytelift();
        trial.run().run();
        Devices.assertRanOnDevice(trial.kernel());
        assertEquals(0, Checks.in(trial.kernel().getOpenCLSource()).inLoops(), trial.kernel()::getOpenCLSource);
    }

    @Test
    void checksThatRemainAreCounted() {
        int[] next = {1, 2, 3, 0};
        int[] results = new int[4];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int at = getGlobalId();
                do {
                    at = next[at];
                } while (at > 0);
                results[getGlobalId()] = next[next[1]];
            }
        };
        kernel.execute(4);
        assertEquals(new Checks(2, 1), Checks.in(kernel.getOpenCLSource()), kernel::getOpenCLSource);
    }

    @Test
    void everyProgramStaysInsideItsArrays() {
        Suites.programs().forEach((name, entry) ->
                assertDoesNotThrow(new InJava(entry.create(Suite.Scale.TINY), WHOLE_LAUNCHES)::run, name));
    }

    /** One of each kind, since building them all takes over a minute. */
    @ParameterizedTest
    @ValueSource(strings = {"matvec-q8", "linear", "outer-only", "covariance", "dgemm", "hand-tiled", "transpose",
        "softmax", "histogram", "conv-layer", "grey", "gramschmidt", "mvt", "syrk", "fdtd-2d", "adi", "matvec-mapped"})
    void aProgramIsRightAtATinySize(String name) {
        verify(Suites.programs().get(name).create(Suite.Scale.TINY), WHOLE_LAUNCHES);
    }

    @Test
    void theApplicationsAgreeWithStreams() {
        Agreement.check(Application.all(false).get("cg").get());
        Decoder.Shape tiny = new Decoder.Shape(64, 2, 4, 2, 96, 100, 4);
        Agreement.check(new Decoder(tiny, false));
        Agreement.check(new Decoder(tiny, true));
    }

    /** Writes ones, except that the device writes a two at one index, and that nobody writes at another. */
    private static final class Flawed extends Program {
        private static final int SIZE = 1000;

        private final float[] out = output(SIZE);
        private final int wrong;
        private final int skipped;

        Flawed(int wrong, int skipped) {
            this.wrong = wrong;
            this.skipped = skipped;
            launch(Range.create(SIZE));
        }

        @Override
        public void run() {
            write(getGlobalId() == wrong ? 2 : 1);
        }

        @Override
        protected void runInJava() {
            write(1);
        }

        private void write(float value) {
            if (getGlobalId() != skipped) {
                out[getGlobalId()] = value;
            }
        }
    }

    @Test
    void theOracleFindsWrongAndMissingOutputs() {
        verify(new Flawed(-1, -1), 0);
        assertRefused("element 17 of output 1 is 2.0, not 1.0", new Flawed(17, -1), WHOLE_LAUNCHES);
        assertRefused("element 999 of output 1 is 2.0, not 1.0", new Flawed(999, -1), 0);
        assertRefused("not written", new Flawed(-1, 17), 0);
    }

    private static void assertRefused(String reason, Program program, double secondsPerLaunch) {
        String message = assertThrows(IllegalStateException.class, () -> verify(program, secondsPerLaunch))
                .getMessage();
        assertTrue(message.contains(reason), message);
    }

    private static void verify(Program program, double secondsPerLaunch) {
        try (OnBytelift device = new OnBytelift(program)) {
            new Oracle(device, true, secondsPerLaunch).verify();
        }
    }

    @Test
    void oneProgramOfTwoKernelsServesEveryContender(@TempDir Path folder) throws Exception {
        String contenders = "untuned,streams" + AND_APARAPI;
        String output = bench(0, folder, "--quick", "--seconds", "0", "--warm-up", "0", "--sizes", "cpu", "--with",
                contenders, "atax");
        for (String contender : contenders.split(",")) {
            assertTrue(output.matches("(?s).*atax +" + contender + " +~?[\\d.]+ ms.*"), output);
        }
    }

    @Test
    void meansAreOverAllThatBothRanAndOverEachSuite(@TempDir Path folder) throws Exception {
        String results = Stream.of("spmv bytelift 2", "spmv aparapi 1", "raytracer bytelift 1", "grey bytelift 1",
                "grey aparapi 2", "grey untuned 4", "grey untiled 3", "linear bytelift 1", "linear aparapi 8")
                .map(each -> "{'workload': '%s', 'contender': '%s', 'size': '', 'ms': %s}"
                        .formatted((Object[]) each.split(" "))).collect(Collectors.joining(", "));
        Path saved = Files.writeString(folder.resolve("saved.json"),
                ("{'device': 'some', 'jdk': '17', 'floors': {}, 'results': [" + results + "]}").replace('\'', '"'));
        String output = bench(0, folder, "--load", saved.toString()).replaceAll("[ |]+", " ");
        for (String row : List.of("everyday 2 4 2 grey 8 linear", "all 3 2 0.5 spmv 8 linear",
                "all 1 0.25 0.25 grey", "all 1 3 3 grey")) {
            assertTrue(output.replaceAll("\\.00\\b", "").contains(row), row + " in " + output);
        }
    }

    @Test
    void everyContenderRunsAndIsChecked(@TempDir Path folder) throws Exception {
        String contenders = "bytelift,fastmath,streams,opencl" + AND_APARAPI;
        String output = bench(0, folder, "--seconds", "0", "--with", contenders, "launch");
        assertTrue(output.contains("launch over a bare launch"), output);
        int count = contenders.split(",").length;
        assertEquals(count, Files.readAllLines(folder.resolve("run.json")).stream()
                .filter(line -> line.contains("\"ms\"")).count());
        Document chart = DocumentBuilderFactory.newInstance().newDocumentBuilder()
                .parse(folder.resolve("chart.svg").toFile());
        assertEquals(2 * count, chart.getElementsByTagName("g").getLength(), "a mark in the legend and on the line");
    }

    @Test
    void aFloorThatTravelsInSlicesIsRight(@TempDir Path folder) throws Exception {
        String output = bench(0, folder, "--seconds", "0", "--with", "opencl", "--sizes", "cpu", "--floors", "gpu",
                "blur");
        assertTrue(output.matches("(?s).*\\| blur +\\| +[\\d.]+ \\|.*"), output);
    }

    @Test
    void aSlowdownFailsTheComparison(@TempDir Path folder) throws Exception {
        String saved = save(folder, "512 x 512", 10);
        assertTrue(bench(0, folder, "--compare", saved, "--load", save(folder, "512 x 512", 11)).contains("same"));
        String slower = save(folder, "512 x 512", 12);
        assertTrue(bench(1, folder, "--compare", saved, "--load", slower).contains("SLOWER"));
        bench(0, folder, "--compare", saved, "--load", slower, "--tolerance", "25");
        assertTrue(bench(1, folder, "--compare", saved, "--load", save(folder, "64 x 64", 1)).contains("has no time"));
        String broken = Files.writeString(folder.resolve("broken.json"), "{}").toString();
        assertTrue(bench(2, folder, "--compare", broken, "--load", saved).contains("is not a saved run"));
    }

    private static String save(Path folder, String size, int millis) throws IOException {
        return Files.writeString(folder.resolve(millis + ".json"), """
                {"device": "some", "jdk": "17", "floors": {},
                 "results": [{"workload": "matmul", "contender": "bytelift", "size": "%s", "ms": %d}]}
                """.formatted(size, millis)).toString();
    }

    private static String bench(int status, Path folder, String... arguments) throws Exception {
        Path script = Path.of(System.getProperty("bytelift.test.build")).resolveSibling("scripts/bench");
        List<String> command = new ArrayList<>(List.of(script.toString(), "--json", folder + "/run.json", "--chart",
                folder + "/chart.svg"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(status, process.waitFor(), output);
        return output;
    }
}
