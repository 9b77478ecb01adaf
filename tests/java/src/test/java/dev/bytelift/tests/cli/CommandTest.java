package dev.bytelift.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.tests.host.Sources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bytelift command as a user runs it. */
class CommandTest {
    private static final Path DIST = Path.of(System.getProperty("bytelift.test.build"), "dist");
    private static final Map<String, String> SOURCES = Map.of(
            "Scale", """
                    package app;
                    public class Scale extends dev.bytelift.Kernel {
                        float[] values;
                        float factor;
                        public void run() {
                            int i = getGlobalId();
                            values[i] = util.Maths.limit(values[i] * factor) + Math.floorMod(i, 3);
                        }
                        public static class Nested extends Scale { }
                    }""",
            "Maths", """
                    package util;
                    public class Maths {
                        public static float limit(float x) { return Float.isNaN(x) ? 0 : Math.signum(x); }
                        public static int twice(int x) { return 2 * x; }
                        public static long twice(long x) { return 2 * x; }
                    }""",
            "Legacy", """
                    package app;
                    abstract class Shared extends com.aparapi.Kernel { float[] values; }
                    public class Legacy extends Shared {
                        public void run() { values[getGlobalId()] = sqrt(values[getGlobalId()]); }
                    }""",
            "Locked", """
                    package bad;
                    public class Locked extends dev.bytelift.Kernel {
                        int[] values;
                        public void run() {
                            bump();
                        }
                        void bump() {
                            synchronized (values) { values[0]++; }
                        }
                    }""");

    @TempDir
    static Path home;

    private record Outcome(int status, String out, String error) {
    }

    @BeforeAll
    static void compileFixtures() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-g", "-encoding", "UTF-8", "-d", home + "/classes", "-cp",
                System.getProperty("java.class.path")));
        for (Map.Entry<String, String> source : SOURCES.entrySet()) {
            arguments.add(Files.writeString(home.resolve(source.getKey() + ".java"), source.getValue()).toString());
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
        Sources.compile(home.resolve("scheduled"), System.getProperty("java.class.path"), "Product", """
                public class Product extends dev.bytelift.Kernel {
                    float[] a, b, c;
                    int[] order;
                    int n;
                    public void run() {
                        int row = getGlobalId() / n, column = getGlobalId() % n;
                        for (int k = 0; k < n; k++) c[getGlobalId()] += a[row * n + k] * b[k * n + column];
                    }
                    void gather() { c[getGlobalId()] = a[order[getGlobalId()]]; }
                    void share() { c[getLocalId()] = 1; }
                }""");
        jar("lib/app.jar", "app");
        jar("lib/util.jar", "util");
    }

    private static void jar(String name, String folder) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(home.resolve(name)));
                Stream<Path> files = Files.list(home.resolve("classes/" + folder))) {
            for (Path file : files.toList()) {
                zip.putNextEntry(new ZipEntry(folder + "/" + file.getFileName()));
                Files.copy(file, zip);
            }
        }
    }

    private static Outcome run(Path program, String commandLine) {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(commandLine.isEmpty() ? List.of() : List.of(commandLine.split(" ")));
        try {
            Path errors = home.resolve("errors");
            Process process = new ProcessBuilder(command).directory(home.toFile())
                    .redirectError(errors.toFile()).start();
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Outcome(process.waitFor(), out, Files.readString(errors));
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static Outcome run(int status, String commandLine) {
        Outcome outcome = run(DIST.resolve("bin/bytelift"), commandLine);
        assertEquals(status, outcome.status(), outcome::toString);
        return outcome;
    }

    private static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "no " + part + " in " + text);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-cp classes app/Scale", "app.Scale --class-path classes", "-classpath lib/* app.Scale",
        "-cp lib/app.jar:lib/util.jar app.Scale", "-cp lib/app.jar -cp classes app.Scale", "classes/app/Scale.class"})
    void everyWayToNameAClassGivesTheSameSource(String target) {
        String source = run(0, "emit -cp classes app.Scale").out();
        assertContains(source, "kernel void", "values", "factor", "Scale.java:7");
        assertEquals(source, run(0, "emit " + target).out());
    }

    @Test
    void aClassFileOutsideItsTreeFindsItsSiblings() throws IOException {
        Path folder = Files.createDirectories(home.resolve("loose"));
        Files.copy(home.resolve("classes/app/Legacy.class"), folder.resolve("Renamed.class"));
        Files.copy(home.resolve("classes/app/Shared.class"), folder.resolve("Shared.class"));
        assertContains(run(0, "emit loose/Renamed.class").out(), "sqrt");
    }

    @Test
    void nestedClassesMayBeDotted() {
        assertEquals(run(0, "emit -cp classes app.Scale$Nested").out(),
                run(0, "emit -cp lib/* app.Scale.Nested").out());
    }

    @Test
    void theCommandNeedsNoJarsOfItsOwn() throws IOException {
        Path alone = Files.createDirectories(home.resolve("alone/bin")).resolve("bytelift");
        Files.copy(DIST.resolve("bin/bytelift"), alone);
        assertEquals(run(0, "emit -cp classes app.Scale"), run(alone, "emit -cp classes app.Scale"));
    }

    @Test
    void theEntryMayBeAnyMethod() {
        assertContains(run(0, "emit -cp classes util.Maths --entry limit").out(), "kernel void");
        assertContains(run(0, "emit -cp classes util.Maths --entry twice(J)J").out(), "long");
        assertContains(run(1, "emit -cp classes util.Maths --entry twice").error(), "(I)I", "(J)J");
        assertContains(run(1, "emit -cp classes util.Maths --entry absent").error(), "absent");
    }

    @Test
    void optionsChangeTheSource() {
        String checked = run(0, "emit -cp classes app.Scale").out();
        assertTrue(run(0, "emit -cp classes app.Scale --assume-proved").out().length() < checked.length());
        assertTrue(run(0, "emit -cp classes app.Scale --unchecked").out().length() < checked.length());
        assertContains(checked, "FP_CONTRACT OFF");
        assertFalse(run(0, "emit -cp classes app.Scale --fast-math").out().contains("FP_CONTRACT OFF"));
    }

    @Test
    void poclGetsItsOwnBarriers() throws IOException {
        Sources.compile(home.resolve("waiting"), System.getProperty("java.class.path"), "Waiting", """
                public class Waiting extends dev.bytelift.Kernel {
                    int[] values;
                    int rounds;
                    public void run() {
                        for (int round = 0; round < rounds; round++) {
                            values[getGlobalId()]++;
                            globalBarrier();
                        }
                    }
                }""");
        assertFalse(run(0, "emit -cp waiting Waiting --unchecked").out().contains("skip_to"));
        assertContains(run(0, "emit -cp waiting Waiting --unchecked --pocl 3").out(), "skip_to");
    }

    @Test
    void assumingProofsKeepsTheKernelsOwnGuard() throws IOException {
        Sources.compile(home.resolve("guarded"), System.getProperty("java.class.path"), "Guarded", """
                public class Guarded extends dev.bytelift.Kernel {
                    int[] values;
                    int used;
                    public void run() { if (getGlobalId() < used) values[getGlobalId()] = 1; }
                }""");
        String source = run(0, "emit -cp guarded Guarded --assume-proved").out();
        assertTrue(source.matches("(?s).*(< used|>= used|used [<>]).*"), source);
    }

    @Test
    void explainSaysWhatWasDoneAndWhyNot() {
        String command = "explain -cp scheduled Product";
        assertContains(run(0, command).out(), "On a GPU", "part 0 of id 0", "No check remains",
                "Product.java:7: The group shares this load through local memory",
                "Product.java:7: Each item runs the loop in order", "Tuning also tries", "On a CPU", "in vectors of 8");
        assertContains(run(0, command + " --size 4 --ints 2").out(), "It runs no more, because no schedule");
        assertContains(run(0, command + " --entry gather").out(),
                "Product.java:9: An index check stays, since it depends on the contents of an array");
        assertContains(run(0, command + " --entry share --json").out(), "\"remarks\"", "uses its work group",
                "Each thread runs a work group, in vectors of 8");
        assertContains(run(2, command + " --size 0").error(), "--size");
    }

    @Test
    void eachKindOfDeviceGetsItsOwnSchedule() {
        String command = "emit -cp scheduled Product";
        String plain = run(0, command).out();
        String gpu = run(0, command + " --device gpu").out();
        String cpu = run(0, command + " --device cpu").out();
        assertContains(plain, "record_failure");
        assertContains(gpu, "barrier(", "local float");
        assertContains(cpu, "float8");
        assertFalse(plain.contains("barrier(") || cpu.contains("barrier("));
        assertFalse(gpu.contains("record_failure") || cpu.contains("record_failure"));
    }

    @Test
    void theLaunchDecidesTheSchedule() {
        String command = "emit -cp scheduled Product --device gpu";
        assertEquals(run(0, command).out(), run(0, command + " --size 16777216 --ints 4096").out());
        assertFalse(run(0, command + " --size 4 --ints 2").out().contains("barrier("));
        assertContains(run(0, command + " --ints 0").out(), "record_failure");
    }

    @Test
    void theRankPicksAmongSchedules() {
        String command = "emit -cp scheduled Product --device gpu";
        assertEquals(run(0, command).out(), run(0, command + " --rank 1").out());
        assertNotEquals(run(0, command).out(), run(0, command + " --rank 2").out());
        assertContains(run(1, command + " --rank 99999").error(), "no schedule of rank 99999", "--rank");
        assertContains(run(1, command + " --entry share --rank 2").error(), "this launch has 1");
    }

    @Test
    void irShowsAScheduleAtTheEndOrAfterEachPass() {
        String command = "ir -cp scheduled Product";
        String last = run(0, command + " --device gpu").out();
        String all = run(0, command + " --device gpu --each-pass").out();
        assertContains(last, "staged float[", "barrier");
        assertFalse(last.contains("// after"));
        assertContains(all, "// after lift", "// after map-ids", "// after stage-loads", "// after tile");
        assertTrue(all.endsWith(last + "\n"));
        assertFalse(run(0, command + " --each-pass").out().contains("// after tile"));
        assertContains(run(0, command + " --device cpu --each-pass --json").out(), "\"name\": \"tile\"", "float x8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {"emit A --device fpga|--device", "emit A --rank 2|--device",
        "ir A --size 64|--device", "emit A --ints 9|--device", "ir A --device gpu --rank 0|--rank",
        "emit A --device gpu --size 0|--size", "emit A --device gpu --size 1,2,3,4|--size",
        "ir A --device cpu --ints many|--ints", "emit A --device cpu --assume-proved|--assume-proved",
        "emit A --each-pass|--each-pass", "explain A --device gpu|--device"})
    void aBadScheduleOptionIsNamed(String commandLine, String option) {
        assertContains(run(2, commandLine).error(), option);
    }

    @Test
    void theOutputFileIsWrittenOnlyOnSuccess() throws IOException {
        assertEquals("", run(0, "emit -cp classes app.Scale -o scale.cl").out());
        run(1, "emit -cp classes bad.Locked -o scale.cl");
        assertEquals(run(0, "emit -cp classes app.Scale").out(), Files.readString(home.resolve("scale.cl")));
        assertContains(run(1, "emit -cp classes app.Scale -o absent/scale.cl").error(), "cannot write absent/scale.cl");
    }

    @Test
    void irAtTheEndOrAfterEachPass() {
        String last = run(0, "ir -cp classes app.Scale").out();
        String all = run(0, "ir -cp classes app.Scale --each-pass").out();
        assertContains(last, "values");
        assertContains(all, last);
        assertTrue(all.split("// after ").length > 3, all);
    }

    @Test
    void aRefusalNamesTheLineAndTheCallChain() {
        Outcome outcome = run(1, "emit -cp classes bad.Locked");
        assertEquals("", outcome.out());
        assertContains(outcome.error(), "Locked.java:8: error: ", "synchronized", "bump", "Locked.java:5");
    }

    @Test
    void checkReportsOnEveryConcreteKernel() {
        assertEquals("ok      app.Legacy\nok      app.Scale\nok      app.Scale$Nested\n3 of 3 kernels translate\n",
                run(0, "check lib/app.jar -cp lib/util.jar").out());
        assertContains(run(1, "check classes").out(), "refused bad.Locked\nLocked.java:8", "3 of 4 kernels translate");
        assertContains(run(1, "check -cp lib/app.jar").out(), "refused app.Scale", "Maths", "1 of 3");
        assertContains(run(0, "check classes/app/Legacy.class").out(), "1 of 1");
        assertEquals("no kernels found\n", run(0, "check lib/util.jar").out());
    }

    @Test
    void checkGoesOnPastWhatItCannotRead() throws IOException {
        Path folder = Files.createDirectories(home.resolve("mixed"));
        Files.writeString(folder.resolve("Broken.class"), "not a class");
        Files.copy(home.resolve("classes/app/Legacy.class"), folder.resolve("Legacy.class"));
        Files.copy(home.resolve("classes/app/Scale.class"), folder.resolve("Scale.class"));
        assertContains(run(1, "check mixed -cp lib/util.jar").out(), "cannot read mixed/Broken.class",
                "ok      app.Scale",
                "app.Shared is not on the class path");
    }

    @Test
    void jsonGivesTheInterfaceOrTheDiagnostics() {
        assertContains(run(0, "emit --json -cp classes app.Scale").out(), "\"ok\": true", "\"this.values\"",
                "\"written\": true", "\"source\": \"", "java.lang.ArrayIndexOutOfBoundsException");
        assertContains(run(0, "ir --json -cp classes app.Scale").out(), "\"stages\"");
        assertContains(run(1, "emit --json -cp classes bad.Locked").out(), "\"ok\": false", "\"kind\": \"unsupported\"",
                "\"line\": 8", "\"method\": \"run\"");
        assertContains(run(1, "check --json classes").out(), "\"class\": \"app.Legacy\"", "\"line\": 8");
        assertContains(run(1, "emit --json app.Absent").out(), "\"kind\": \"badInput\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {"emit -cp classes app.Absent|cannot find the class app.Absent",
        "emit -cp absent.jar app.Scale|cannot read absent.jar", "emit Absent.class|cannot read Absent.class",
        "emit -cp Scale.java app.Scale|cannot read Scale.java as a jar", "check absent/*|cannot list absent",
        "emit -cp classes/app Scale|holds the class app.Scale", "emit -cp lib/app.jar app.Scale|Maths",
        "explain -cp classes app.Scale --entry absent|with --entry"})
    void badInputIsNamed(String commandLine, String message) {
        assertContains(run(1, commandLine).error(), message);
    }

    @Test
    void damagedClassFilesNeverCrashTheCommand() throws IOException {
        byte[] intact = Files.readAllBytes(home.resolve("classes/app/Scale.class"));
        Path damaged = Files.createDirectories(home.resolve("damaged")).resolve("Scale.class");
        for (int at = 0; at < intact.length; at += 5) {
            Files.write(damaged, Arrays.copyOf(intact, at));
            assertContains(run(1, "emit damaged/Scale.class -cp classes").error(), "damaged/Scale.class");
            byte[] changed = intact.clone();
            changed[at] ^= (byte) (1 + at * 37 % 255);
            Files.write(damaged, changed);
            Outcome outcome = run(DIST.resolve("bin/bytelift"), "emit --json damaged/Scale.class -cp classes");
            assertTrue(outcome.status() <= 1 && !outcome.out().contains("\"internal\""), at + ": " + outcome);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "translate", "emit", "emit A B", "emit A --absent", "emit A -cp", "check",
        "ir A --assume-proved"})
    void wrongUsageExitsWithTwo(String commandLine) {
        assertContains(run(2, commandLine).error(), "--help");
    }

    @Test
    void helpAndVersion() {
        assertContains(run(0, "--help").out(), "emit", "ir", "check");
        assertContains(run(0, "emit --help").out(), "-cp", "--entry");
        assertTrue(run(0, "--version").out().matches("bytelift \\d+\\.\\d+\\.\\d+\n"));
    }
}
