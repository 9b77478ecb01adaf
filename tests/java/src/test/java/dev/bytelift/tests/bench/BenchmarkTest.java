package dev.bytelift.tests.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Kernel;
import dev.bytelift.bench.Checks;
import dev.bytelift.bench.workloads.Catalogue;
import dev.bytelift.tests.language.support.Devices;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** What the benchmark reports, apart from times. */
class BenchmarkTest {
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
    void everyContenderRunsAndIsChecked(@TempDir Path folder) throws Exception {
        // Aparapi has no native library for other processors.
        String contenders = "bytelift,fastmath,streams,opencl"
                + (System.getProperty("os.arch").equals("amd64") ? ",aparapi" : "");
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
