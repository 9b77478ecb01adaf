package dev.bytelift.tests.setup;

import static dev.bytelift.tests.setup.Command.JAR;
import static dev.bytelift.tests.setup.Command.JAVA;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.samples.VectorAdd;
import dev.bytelift.tests.host.Jvm;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The jar alone, in each way that a program may meet it. */
class JarTest {
    private static final Path SAMPLES = Command.BUILD.resolveSibling("samples/target/bytelift-samples.jar");
    private static final String CLASS_PATH = JAR + ":" + SAMPLES;
    private static final String SAMPLE = VectorAdd.class.getName();
    private static final String ANSWER = "[21.0, 62.0, 123.0, 204.0]";
    private static final String NO_FALLBACK = "-Dbytelift.fallback=false";
    private static final String STATEMENTS = """
            int[] squares = new int[4];
            dev.bytelift.Parallel.forEach(4, i -> squares[i] = i * i);
            dev.bytelift.Kernel kernel = new dev.bytelift.Kernel() { public void run() { squares[getGlobalId()]++; } };
            kernel.execute(4);
            System.out.println("sum " + (squares[2] + squares[3]));
            """;
    private static final String MAIN = "public class Main { public static void main(String[] a) {" + STATEMENTS + "}}";

    @TempDir
    private Path folder;

    static List<Path> jdks() throws Exception {
        return Jvm.homes();
    }

    private static Path tool(Path jdk, String name) {
        assumeTrue(Files.exists(jdk.resolve("bin/jshell")), "this runtime is not a whole JDK");
        return jdk.resolve("bin").resolve(name);
    }

    private static void assertFallsBack(Command command, String... reasons) throws Exception {
        String output = command.expect(0, reasons);
        assertTrue(output.contains("on JVM threads") && output.contains(ANSWER), output);
        assertEquals(1, output.lines().filter(line -> line.contains("[warning]")).count(), output);
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void asASourceFile(Path jdk) throws Exception {
        new Command(tool(jdk, "java"), NO_FALLBACK, "-cp", JAR, Files.writeString(folder.resolve("Main.java"), MAIN))
                .expect(0, "sum 15");
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void inJshell(Path jdk) throws Exception {
        new Command(tool(jdk, "jshell"), "--execution", "jdi:hostname(127.0.0.1),timeout(60000)", "-R" + NO_FALLBACK,
                "-J-XX:TieredStopAtLevel=1", "-J-Djava.util.prefs.userRoot=" + folder, "--class-path", JAR,
                Files.writeString(folder.resolve("session.jsh"), STATEMENTS + "/exit\n")).expect(0, "sum 15");
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void onTheModulePathWithNothingOpened(Path jdk) throws Exception {
        Path classes = folder.resolve("classes");
        new Command(tool(jdk, "javac"), "-p", JAR, "-d", classes,
                Files.writeString(folder.resolve("module-info.java"), "module app { requires dev.bytelift; }"),
                Files.writeString(folder.resolve("Main.java"), "package app; " + MAIN)).expect(0);
        Path flight = folder.resolve("flight.jfr");
        String output = new Command(tool(jdk, "java"), NO_FALLBACK, "--enable-native-access=dev.bytelift", "-p",
                JAR + ":" + classes, "-XX:StartFlightRecording=filename=" + flight, "-m", "app/app.Main")
                .expect(0, "sum 15");
        assertFalse(output.contains("WARNING"), output);
        new Command(tool(jdk, "jfr"), "print", "--events", "dev.bytelift.Launch", flight).expect(0, "\"Main$1\"");
    }

    @Test
    void theNativeLibraryNeedsOnlyLibcAndExportsJniAlone() throws Exception {
        assumeTrue(new Command("readelf", "--version").works(), "binutils are not installed");
        Path library = folder.resolve("library.so");
        try (ZipFile jar = new ZipFile(JAR.toFile())) {
            Files.copy(jar.getInputStream(jar.stream().filter(entry -> entry.getName().endsWith(".so")).findAny()
                    .orElseThrow()), library);
        }
        Set<String> allowed = Set.of("libc", "libm", "libdl", "libpthread", "librt", "ld");
        new Command("readelf", "--dynamic", library).expect(0, "libc.so").lines()
                .filter(line -> line.contains("NEEDED")).map(line -> line.replaceAll(".*\\[(\\w+).*", "$1"))
                .forEach(needed -> assertTrue(allowed.contains(needed), needed));
        assertEquals(List.of(), new Command("nm", "--dynamic", "--defined-only", library).expect(0, " Java_").lines()
                .filter(line -> !line.matches(".* (Java_dev_bytelift_\\w+|JNI_OnLoad)")).toList());
    }

    @Test
    void severalJvmsAndClassLoadersUnpackItAtOnceAndLeaveNothing() throws Exception {
        String tests = Path.of(Loaders.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
        Callable<String> jvm = () -> new Command(JAVA, NO_FALLBACK, "-Djava.io.tmpdir=" + folder, "-cp", tests,
                Loaders.class.getName(), JAR, SAMPLES).expect(0);
        ExecutorService pool = Executors.newCachedThreadPool();
        for (Future<String> output : pool.invokeAll(List.of(jvm, jvm))) {
            assertEquals(Loaders.COUNT, output.get().lines().filter(ANSWER::equals).count(), output.get());
        }
        pool.shutdown();
        try (Stream<Path> left = Files.list(folder)) {
            assertEquals(List.of(), left.toList());
        }
    }

    /** Runs a sample in several class loaders at once, each with its own copy of the jars that are named. */
    static final class Loaders {
        static final int COUNT = 4;

        public static void main(String[] jars) throws Exception {
            URL[] urls = {Path.of(jars[0]).toUri().toURL(), Path.of(jars[1]).toUri().toURL()};
            Callable<Object> run = () -> new URLClassLoader(urls).loadClass("dev.bytelift.samples.VectorAdd")
                    .getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            ExecutorService pool = Executors.newCachedThreadPool();
            List<Future<Object>> results = pool.invokeAll(Stream.generate(() -> run).limit(COUNT).toList());
            pool.shutdown();
            for (Future<Object> result : results) {
                result.get();
            }
        }
    }

    @Test
    void aPreloadedOpenClComesBeforeTheLoader() throws Exception {
        assumeTrue(new Command("oclgrind", "--version").works(), "Oclgrind is not installed");
        new Command("oclgrind", JAVA, NO_FALLBACK, "-Dbytelift.device=oclgrind", "-cp", CLASS_PATH, SAMPLE)
                .expect(0, ANSWER);
    }

    @Test
    void onAnotherPlatformThereIsOneWarning() throws Exception {
        assertFallsBack(new Command(JAVA, "-Dos.arch=riscv64", "-cp", CLASS_PATH, SAMPLE),
                "no native library for linux-riscv64");
    }

    @Test
    void soThereIsWithoutATemporaryFolder() throws Exception {
        assertFallsBack(new Command(JAVA, "-Djava.io.tmpdir=" + folder.resolve("absent"), "-cp", CLASS_PATH, SAMPLE),
                "set java.io.tmpdir");
    }

    @Test
    void aNoexecFolderIsNamed() throws Exception {
        String mount = "mount -t tmpfs -o noexec tmpfs \"$0\" && exec \"$@\"";
        assumeTrue(new Command("unshare", "-rm", "sh", "-c", mount, folder, "true").works(), "no private mounts here");
        assertFallsBack(new Command("unshare", "-rm", "sh", "-c", mount, folder, JAVA, "-Djava.io.tmpdir=" + folder,
                "-cp", CLASS_PATH, SAMPLE), folder + " forbids running code", "noexec");
    }

    @Test
    void deniedNativeAccessNamesTheOption() throws Exception {
        List<Path> jdks = jdks();
        Path newest = jdks.get(jdks.size() - 1).resolve("bin/java");
        assumeTrue(new Command(newest, "--illegal-native-access=deny", "-version").works(), "no JDK 24 or later");
        assertFallsBack(new Command(newest, "--illegal-native-access=deny", "-cp", CLASS_PATH, SAMPLE),
                "--enable-native-access=ALL-UNNAMED");
    }
}
