package dev.bytelift.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bytelift.DeviceException;
import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the check finds and decides, from the command and from the jar. */
class CheckTest {
    private static final String IMPORTS = "import dev.bytelift.*; import java.util.*; import java.util.function.*; ";

    @TempDir
    static Path home;

    record Program(String name, String verdicts, List<String> texts, String body) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<Program> programs() throws IOException {
        try (InputStream in = CheckTest.class.getResourceAsStream("programs.txt")) {
            String[] parts = new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n=== ");
            return Stream.of(parts).skip(1).map(text -> {
                List<String> heading = List.of(text.substring(0, text.indexOf('\n')).split(" \\| "));
                return new Program(heading.get(0), heading.get(1), heading.subList(2, heading.size()),
                        text.substring(text.indexOf('\n') + 1).replace("BAD", "(int) Math.random()"));
            }).toList();
        }
    }

    @BeforeAll
    static void compilePrograms() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-g", "-proc:none", "-d", home + "/classes", "-cp",
                Run.DIST + "/bytelift.jar"));
        for (Program program : programs()) {
            arguments.add(Files.writeString(Files.createDirectories(home.resolve(program.name())).resolve("App.java"),
                    "package " + program.name() + "; " + IMPORTS + "class App { static int[] a = new int[4]; "
                            + program.body() + "}").toString());
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
    }

    private static Path classesOf(String program) {
        return home.resolve("classes").resolve(program);
    }

    @ParameterizedTest
    @MethodSource("programs")
    void agreesWithALaunch(Program program) throws Exception {
        boolean isRefused = program.verdicts().contains("refused");
        Run run = Run.check(classesOf(program.name()))
                .expect(isRefused ? 1 : 0, program.texts().toArray(String[]::new));
        assertEquals(program.verdicts(), run.verdicts(), run.output());
        if (!program.body().contains("static void run()")) {
            return;
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {home.resolve("classes").toUri().toURL()})) {
            Method launch = loader.loadClass(program.name() + ".App").getDeclaredMethod("run");
            launch.setAccessible(true);
            if (isRefused) {
                assertInstanceOf(DeviceException.class,
                        assertThrows(InvocationTargetException.class, () -> launch.invoke(null)).getCause());
            } else {
                launch.invoke(null);
            }
        }
    }

    @Test
    void jsonKeepsTheUndecidedApart() {
        JsonObject report = JsonParser.parseString(Run.check("--json", classesOf("direct"), classesOf("noCaller"))
                .expect(1).output()).getAsJsonObject();
        assertEquals(List.of(true, false), report.getAsJsonArray("kernels").asList().stream()
                .map(kernel -> kernel.getAsJsonObject().get("ok").getAsBoolean()).toList());
        JsonObject undecided = report.getAsJsonArray("undecided").get(0).getAsJsonObject();
        assertEquals("each", undecided.get("method").getAsString());
        assertEquals(1, undecided.getAsJsonObject("place").get("line").getAsInt());
        assertFalse(undecided.has("ok"));
    }

    @Test
    void aHelperMayLieInALibraryWhoseOwnKernelsAreLeftAlone() throws IOException {
        Path library = Sources.compile(home.resolve("library"), Jvm.classPath(), "Loops", IMPORTS + """
                public class Loops {
                    public static void each(IntConsumer body) { Parallel.forEach(4, body); }
                    public static void odd(IntConsumer body) { Parallel.forEach(4, i -> body.accept(2 * i + 1)); }
                    public static void unused(IntConsumer body) { Parallel.forEach(4, body); }
                    static void own(double[] a) { each(i -> a[i] = Math.random()); odd(i -> a[i] = Math.random()); }
                }""");
        Path good = Sources.compile(home.resolve("good"), library.toString(), "Good",
                "class Good { void f(int[] a) { Loops.each(i -> a[i] = 1); Loops.odd(i -> a[i] = 1); } }");
        Path bad = Sources.compile(home.resolve("bad"), library.toString(), "Bad", """
                class Bad { void f(double[] a) {
                    Loops.each(i -> a[i] = Math.random());
                    Loops.odd(i -> a[i] = Math.random());
                } }""");
        assertEquals("ok ok", Run.check(good, "-cp", library).expect(0).verdicts());
        assertEquals("refused refused",
                Run.check(bad, "-cp", library).expect(1, "Bad.java:2: error", "Bad.java:3: error").verdicts());
    }

    @Test
    void aLambdaThatLaunchesIsFollowedAmongManyCallsOfItsInterface() throws IOException {
        StringBuilder noise = new StringBuilder();
        for (int i = 0; i < 400; i++) {
            noise.append("void m%d(Consumer<Consumer<Object>> c) { c.accept(null); m%d(d -> d.accept(c)); }"
                    .formatted(i, (i + 1) % 400));
        }
        Path classes = Sources.compile(home.resolve("crowded"), Jvm.classPath(), "Crowded", IMPORTS + "class Busy {"
                + noise + """
                }
                class Crowded {
                    void via(Consumer<IntConsumer> loop, double[] a) { loop.accept(i -> a[i] = Math.random()); }
                    void f() { via(body -> Parallel.forEach(4, body), null); }
                }""");
        Run.byCommand(classes).expect(1, "refused Crowded.lambda$via$");
    }

    @Test
    void anyFunctionalParameterOfParallelCounts() throws IOException {
        Path future = Sources.compile(home.resolve("future"), "", "Parallel", """
                package dev.bytelift;
                public class Parallel {
                    public interface Body { long apply(long x, double y, int[] z); boolean equals(Object other); }
                    public static void later(Object data, Comparable<?>[] more, Body body) { }
                }""");
        Path user = Sources.compile(home.resolve("user"), future.toString(), "User", """
                class User { void f(Object data) {
                    dev.bytelift.Parallel.later(data, null, (x, y, z) -> x + z[(int) y]);
                    dev.bytelift.Parallel.later(data, null, (x, y, z) -> (long) Math.random());
                } }""");
        assertEquals("ok refused", Run.check(user, "-cp", future).verdicts());
    }

    @Test
    void annotationsHoldForTheLambdasWrittenUnderThem() throws IOException {
        Path classes = Sources.compile(home.resolve("marked"), Jvm.classPath(), "Marked", IMPORTS + """
                class Marked {
                    static float[] a;
                    static void plain() { Parallel.forEach(4, i -> a[i] /= 3); }
                    @FastMath @Unchecked static void marked() {
                        Parallel.forEach(4, i -> a[i] /= 3);
                        Runnable nested = () -> Parallel.forEach(4, i -> a[i] /= 3);
                        Runnable local = new Runnable() { public void run() { Parallel.forEach(4, i -> a[i] /= 3); } };
                    }
                    @FastMath static class Outer {
                        static class Inner { void f() { Parallel.forEach(4, i -> a[i] /= 3); } }
                    }
                }""");
        List<String> found = new ArrayList<>();
        for (JsonElement kernel : JsonParser.parseString(Run.check("--json", classes).expect(0).output())
                .getAsJsonObject().getAsJsonArray("kernels")) {
            JsonObject written = kernel.getAsJsonObject().getAsJsonObject("interface");
            found.add((written.get("fastMath").getAsBoolean() ? "fast" : "exact")
                    + (written.getAsJsonArray("failureSites").isEmpty() ? " unchecked" : ""));
        }
        assertEquals(List.of("exact", "fast unchecked", "fast unchecked", "fast unchecked", "fast"), found);
    }

    @Test
    void withoutAJdkItsCodeIsUndecidedAndTheRestIsAsBefore() throws IOException {
        Map<String, String> bare = Map.of("JAVA_HOME", "", "PATH", home.toString());
        assertEquals("undecided undecided", Run.of(bare, Run.COMMAND, "check", classesOf("jdkCode"))
                .expect(0, "Set JAVA_HOME").verdicts());
        Path alone = Files.copy(Run.COMMAND, Files.createDirectories(home.resolve("alone/bin")).resolve("bytelift"));
        for (String program : List.of("direct", "classes", "helpers", "wrapperOfBad", "algorithms")) {
            assertEquals(Run.byCommand(classesOf(program)), Run.of(bare, alone, "check", classesOf(program)));
        }
    }

    @Test
    void readsTheClassesOfEachJdk() throws IOException {
        for (Path jdk : Jvm.homes()) {
            assertEquals("ok refused", Run.of(Map.of("JAVA_HOME", jdk.toString()), Run.COMMAND, "check",
                    classesOf("jdkCode")).verdicts());
        }
    }

    @Test
    void findingNoKernelIsSaidAndMayBeAFailure() throws IOException {
        Path empty = Files.createDirectories(home.resolve("empty"));
        assertEquals(new Run(0, "no kernels found\n"), Run.check(empty));
        Run.check(empty, "--require-kernels").expect(1, "at least one is required");
        Run.check(empty, "--require-kernels", "--json").expect(1, "\"ok\": false", "at least one is required");
        Run.check(classesOf("noCaller"), "--require-kernels").expect(0, "only a launch can decide 1");
    }

    @Test
    void theJarNeedsNoOpenCl() throws IOException {
        Path folder = Files.createDirectories(home.resolve("no-opencl"));
        Files.createFile(folder.resolve("libOpenCL.so.1"));
        assertEquals(Run.byCommand(classesOf("direct")), Run.of(Map.of("LD_LIBRARY_PATH", folder.toString()),
                Jvm.current().resolve("bin/java"), "-jar", Run.DIST.resolve("bytelift.jar"), "check",
                classesOf("direct")));
    }

    @Test
    void theJarTakesTheCommandsOptions() throws IOException {
        List<String> options = Run.byCommand("--help").output().lines().flatMap(line -> Stream.of(line.split("[ ,]")))
                .filter(word -> word.startsWith("--") && !word.equals("--help")).toList();
        assertFalse(options.isEmpty());
        Run.byJar("--help").expect(0, options.toArray(String[]::new));
        Path file = home.resolve("report");
        Run.byJar("--class-path=" + classesOf("direct"), "-o", file).expect(1);
        assertEquals(Run.byCommand(classesOf("direct")).output(), Files.readString(file));
        Run.check(home.resolve("absent.jar")).expect(1, "cannot read");
        Run.byJar(classesOf("direct"), "-o", home.resolve("absent/report")).expect(1, "cannot write");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--json", "a --absent", "a -cp", "a --release new", "a --release 0"})
    void wrongUsageExitsWithTwo(String line) {
        Run.byCommand((Object[]) line.split(" ")).expect(2, "--help");
        Run.byJar((Object[]) line.split(" ")).expect(2, "--help");
    }

    @Test
    void damagedClassFilesNeverStopTheCheck() throws IOException {
        byte[] intact = Files.readAllBytes(classesOf("composed").resolve("App.class"));
        Path damaged = Files.createDirectories(home.resolve("damaged"));
        for (int at = 0; at < intact.length; at += 23) {
            byte[] changed = intact.clone();
            changed[at] ^= (byte) (1 + at * 37 % 255);
            Files.write(damaged.resolve("App.class"), changed);
            Run run = Run.byCommand("--json", damaged);
            assertFalse(run.status() > 1 || run.output().contains("\"internal\"")
                    || !run.output().contains("\"kernels\""), at + ": " + run);
        }
    }
}
