package dev.bytelift.tests.limits;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Kernel;
import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.language.support.Devices;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A class whose names and strings would mean something in C, a format, JSON, a terminal or a path. */
class InertNamesTest {
    /** Legal in any name that the JVM accepts. */
    private static final String ODD = "\"\\\n#error boom\r\0\u001b%s%n{}??=\ud800\u2028*";
    private static final String FILE = "../../escaped*/\\\n#error boom\n??/";
    private static final String TEXT = "%d%n{0}\1" + ODD + FILE;
    private static final String SOURCE = """
            public class KERNEL extends dev.bytelift.Kernel {
                public final int[] ARRAY = new int[5];
                int SCALAR = 3;
                int METHOD(int LOCAL) {
                    if (LOCAL == 4) throw new IllegalStateException("TEXT");
                    if (LOCAL == 1 && getGlobalSize() < 5) System.out.print("TEXT");
                    return "TEXT".charAt(LOCAL) * SCALAR;
                }
                public void run() { ARRAY[getGlobalId()] = METHOD(getGlobalId()); }
            }""";

    @TempDir
    static Path folder;

    /** Runs the kernel in a JVM that dumps and caches it. */
    static final class Launcher {
        public static void main(String[] arguments) throws Exception {
            load(Path.of(System.getProperty("kernel"))).execute(1);
        }
    }

    @BeforeAll
    static void compileAndRename() throws IOException {
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-g", "-proc:none", "-cp",
                Jvm.classPath(), Files.writeString(folder.resolve("KERNEL.java"), SOURCE).toString()));
        String bytes = Files.readString(folder.resolve("KERNEL.class"), StandardCharsets.ISO_8859_1);
        for (Map.Entry<String, String> name : Map.of("KERNEL", "K" + ODD, "ARRAY", "a" + ODD, "SCALAR", "s" + ODD,
                "METHOD", "m" + ODD, "LOCAL", "l" + ODD, "KERNEL.java", FILE, "TEXT", TEXT).entrySet()) {
            assertTrue(bytes.contains(constant(name.getKey())));
            bytes = bytes.replace(constant(name.getKey()), constant(name.getValue()));
        }
        Files.writeString(folder.resolve("KERNEL.class"), bytes, StandardCharsets.ISO_8859_1);
    }

    private static String constant(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new DataOutputStream(bytes).writeUTF(text);
        return bytes.toString(StandardCharsets.ISO_8859_1);
    }

    private static Kernel load(Path file) throws IOException, ReflectiveOperationException {
        byte[] bytes = Files.readAllBytes(file);
        return new ClassLoader(InertNamesTest.class.getClassLoader()) {
            final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
        }.defined.asSubclass(Kernel.class).getConstructor().newInstance();
    }

    @Test
    void theKernelRunsAndItsTextComesBackUnchanged() throws Exception {
        Kernel kernel = load(folder.resolve("KERNEL.class"));
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            kernel.execute(4);
        } finally {
            System.setOut(console);
        }
        Devices.assertRanOnDevice(kernel);
        assertArrayEquals(TEXT.getBytes(StandardCharsets.UTF_8), printed.toByteArray());
        assertArrayEquals(new int[] {3 * '%', 3 * 'd', 3 * '%', 3 * 'n', 0},
                (int[]) kernel.getClass().getField("a" + ODD).get(kernel));
        assertInert(kernel.getOpenCLSource());

        IllegalStateException thrown = assertThrows(IllegalStateException.class, () -> kernel.execute(5));
        assertEquals(TEXT, thrown.getMessage());
        assertEquals(FILE, thrown.getStackTrace()[0].getFileName());
        assertEquals("m" + ODD, thrown.getStackTrace()[0].getMethodName());
    }

    @Test
    void dumpedAndCachedFilesHavePlainNames() throws IOException {
        Path root = folder.resolve("files");
        Jvm.run(Launcher.class, "-Dkernel=" + folder.resolve("KERNEL.class"), "-Dbytelift.fallback=false",
                "-Dbytelift.dump=" + root.resolve("deep/down/dump"), "-Dbytelift.cache=" + root.resolve("cache"));
        try (Stream<Path> files = Files.walk(root)) {
            List<String> names = files.filter(Files::isRegularFile).map(file -> root.relativize(file).toString())
                    .toList();
            assertTrue(names.stream().anyMatch(name -> name.endsWith(".cl")), names::toString);
            assertTrue(names.stream().allMatch(name -> name.matches("(deep/down/dump|cache(/\\w+)*)/\\w[\\w.-]*")),
                    names::toString);
        }
    }

    @Test
    void theCommandPrintsNoControlCharacters() throws IOException, InterruptedException {
        for (String line : List.of("emit", "emit --json", "ir", "ir --json", "check", "check --json")) {
            Command command = Command.run(folder, (line + " KERNEL.class").split(" "));
            assertEquals(0, command.status(), command.output());
            assertFalse(command.output().matches("(?s).*([\\p{Cntrl}&&[^\n]]|\n#error).*"), command.output());
            // Outside its strings, JSON has only punctuation, numbers and keywords.
            String outside = command.output().replaceAll("\"(?:[^\"\\\\\n]++|\\\\[\"\\\\nu])*+\"|true|false|null", "");
            assertTrue(!line.endsWith("--json") || outside.matches("[\\s\\[\\]{}:,\\d.-]*"), outside);
        }
        assertInert(Command.run(folder, "emit", "KERNEL.class").output());
    }

    private static void assertInert(String source) {
        assertTrue(source.matches("[ -~\n&&[^\"\\\\]]*+") && !source.contains("#error") && !source.contains("??"),
                source);
    }
}
