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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    void everyContenderRunsAndIsChecked(@TempDir Path folder) throws IOException, InterruptedException {
        Path script = Path.of(System.getProperty("bytelift.test.build")).resolveSibling("scripts/bench");
        Path json = folder.resolve("results.json");
        // Aparapi has no native library for other processors.
        boolean withAparapi = System.getProperty("os.arch").equals("amd64");
        Process process = new ProcessBuilder(script.toString(), "--seconds", "0", "--json", json.toString(), "--with",
                withAparapi ? "bytelift,aparapi,streams" : "bytelift,streams", "launch")
                .redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), output);
        assertTrue(output.contains("launch over a bare launch"), output);
        assertEquals(withAparapi ? 3 : 2,
                Files.readAllLines(json).stream().filter(line -> line.contains("\"ms\"")).count());
    }
}
